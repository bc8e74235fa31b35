//! Inertialisation: a cut, whose jump in the pose is kept as an offset that decays.

use fearless_simd::{dispatch, f32x8, prelude::*};

use super::mix::{self, load, store};
use super::storage::Group;
use super::{Pose, PoseView, PoseViewMut, Storage};
use crate::asset::curve::CurveKind;
use crate::simd::dot4;

/// The maximum seconds for which a joint keeps its velocity. It overshoots by a fifth of the
/// distance that it would cover in them.
const MAX_MOMENTUM_SECONDS: f32 = 0.08;

/// The frames that it takes to measure the new animation's velocity twice.
const SETTLING_FRAMES: u8 = 3;

/// Smooths a cut from one animation to another, with only the new one sampled.
///
/// It keeps the last three poses that were shown. At a cut, it measures each joint's and morph's
/// offset from the new animation, and that offset's velocity, and decays both to zero. So position
/// and velocity are continuous, even when one cut interrupts another. A jump in the pose, such as
/// another layer's cut, is not mistaken for a velocity.
///
/// `P` is the character's pose, such as a generated module's `Pose`. It holds six of them, and a
/// clone is all that a rollback needs.
///
/// ```
/// use skin_runtime::{Animator, Clip, Heap, Inertializer, Mask, Pose};
///
/// # fn example<'a>(mut pose: Pose<'a, Heap>, roll: &'a Clip, dt: f32) {
/// let mut animator = Animator::new([Mask::ALL]);
/// animator[0].set_inertial(true);
/// let mut inertializer = Inertializer::new(&pose);
///
/// // Each frame:
/// animator[0].play(roll, 0.2);
/// let step = animator.update(dt);
/// animator.apply(&mut pose);
/// inertializer.begin(step.inertial_fade());
/// inertializer.apply(&mut pose, dt);
/// # }
/// ```
#[doc(alias("inertialization", "inertial_blend"))]
#[derive(Clone, Debug)]
pub struct Inertializer<P> {
    /// The last poses that were shown, in a ring buffer.
    shown: [P; 3],
    /// The offset from the animation when the transition began, and its change in a second. A
    /// rotation's offset is a quaternion in the parent's space, minus the identity.
    offset: P,
    velocity: P,
    /// How fast the new animation's own motion changed the offset, in the frame after the cut.
    drift: P,
    clock: TransitionClock,
}

#[derive(Clone, Copy, Debug, Default)]
struct TransitionClock {
    /// The last pose's index in the ring, and whether any has been shown.
    newest: usize,
    started: bool,
    /// The reciprocals of the seconds between the last two poses, and between the two before; 0 where one is unknown.
    rates: [f32; 2],
    /// The length of a transition that begins in the next frame, or 0.
    requested: f32,
    /// The transition's length, and the seconds of it that have passed.
    length: f32,
    elapsed: f32,
    /// The frames since the cut, up to [`SETTLING_FRAMES`]. Until then, each frame restarts the
    /// transition from the last pose.
    frames: u8,
}

impl<'a, S: Storage + Clone> Inertializer<Pose<'a, S>> {
    /// For poses of the same skeleton as `pose`, whose values do not matter.
    #[must_use]
    pub fn new(pose: &Pose<'a, S>) -> Self {
        let [offset, velocity, drift] = core::array::from_fn(|_| pose.clone());
        Self {
            shown: core::array::from_fn(|_| pose.clone()),
            offset,
            velocity,
            drift,
            clock: TransitionClock::default(),
        }
    }

    /// Says that the next pose comes after a cut, to be smoothed over `seconds`. With 0, or a number
    /// that is not finite, it does nothing, so a game can pass each step's
    /// [`inertial_fade`](crate::Step::inertial_fade).
    pub fn begin(&mut self, seconds: f32) {
        if seconds.is_finite() {
            self.clock.requested = self.clock.requested.max(seconds);
        }
    }

    /// Whether a transition is under way.
    #[must_use]
    pub fn is_active(&self) -> bool {
        self.clock.requested > 0.0 || self.clock.elapsed < self.clock.length
    }

    /// Ends any transition and forgets the last poses, as for a character that respawns.
    pub fn reset(&mut self) {
        self.clock = TransitionClock::default();
    }

    /// Adds what is left of the transition to `pose`, which holds this frame's animation, `dt`
    /// seconds after the last frame's. Call it in every frame, so that it knows how the joints move
    /// when a cut comes. The sign of `dt` is ignored, and one that is not finite is 0.
    ///
    /// # Panics
    /// If `pose` is for another skeleton, or has other morphs.
    #[track_caller]
    pub fn apply(&mut self, pose: &mut Pose<'_>, dt: f32) {
        let Self { shown, offset, velocity, drift, clock } = self;
        let transition = [offset, velocity, drift].map(Pose::view_mut);
        clock.apply(
            shown.each_mut().map(Pose::view_mut),
            transition,
            pose.view_mut(),
            if dt.is_finite() { dt.abs() } else { 0.0 },
        );
    }
}

impl TransitionClock {
    #[track_caller]
    fn apply(
        &mut self,
        mut shown: [PoseViewMut<'_, '_>; 3],
        mut transition: [PoseViewMut<'_, '_>; 3],
        mut pose: PoseViewMut<'_, '_>,
        dt: f32,
    ) {
        let any = &shown[0];
        assert!(
            pose.state.skeleton.layout.fits(&any.state.skeleton.layout)
                && pose.groups.len() == any.groups.len()
                && pose.values.len() == any.values.len(),
            "the pose is for another model than the inertializer"
        );
        let requested = core::mem::take(&mut self.requested);
        if requested > 0.0 && self.started {
            (self.length, self.elapsed, self.frames) = (requested, 0.0, 0);
        }
        let is_running = dt.is_normal();
        if self.length - self.elapsed > dt {
            pose.normalize_rotations();
            if self.frames == 0 || self.frames < SETTLING_FRAMES && is_running {
                let history = [0, 2, 1].map(|back| shown[(self.newest + back) % 3].view());
                let rate = if is_running { dt.recip() } else { 0.0 };
                TransitionStart { frames: self.frames, rates: self.rates, rate, dt }.measure(
                    history,
                    pose.view(),
                    &mut transition,
                );
                (self.length, self.elapsed, self.frames) =
                    (self.length - self.elapsed, 0.0, self.frames + u8::from(is_running));
            }
            self.elapsed += dt;
            pose.add_transition(transition[0].view(), transition[1].view(), self.factors());
        } else {
            (self.length, self.elapsed) = (0.0, 0.0);
        }
        if is_running || !self.started {
            self.newest = (self.newest + 1) % 3;
            shown[self.newest].copy(pose.view());
            self.rates = [if self.started { dt.recip() } else { 0.0 }, self.rates[0]];
            self.started = true;
        }
    }

    /// The factors for the offset and for the velocity. The second starts with no acceleration, and
    /// returns to 0.
    fn factors(&self) -> [f32; 2] {
        let (t, s) = (
            self.elapsed / self.length,
            (self.elapsed / self.length.min(MAX_MOMENTUM_SECONDS)).min(1.0),
        );
        [
            (1.0 - t) * (1.0 - t) * (1.0 + 2.0 * t),
            self.elapsed * (1.0 - s) * (1.0 - s) * (1.0 - s) * (1.0 + 3.0 * s),
        ]
    }
}

/// Begins a transition from the last pose that was shown.
#[derive(Clone, Copy)]
struct TransitionStart {
    frames: u8,
    rates: [f32; 2],
    rate: f32,
    dt: f32,
}

impl TransitionStart {
    /// `history` has the newest pose first.
    fn measure(
        self,
        history: [PoseView<'_, '_>; 3],
        animated: PoseView<'_, '_>,
        [offset, velocity, drift]: &mut [PoseViewMut<'_, '_>; 3],
    ) {
        dispatch!(animated.state.level, simd => {
            for (index, from) in animated.groups.iter().enumerate() {
                let near = if self.frames > 0 { &offset.groups[index] } else { &Group::ZERO };
                let last = difference(simd, &history[0].groups[index], from, near);
                let before = difference(simd, &history[1].groups[index], from, &last);
                let earlier = difference(simd, &history[2].groups[index], from, &before);
                let shown = [numbers(&last), numbers(&before), numbers(&earlier)];
                let outs = [&mut *offset, &mut *velocity, &mut *drift].map(|out| out.groups[index].rows_mut().as_flattened_mut());
                self.each(|at| [shown[0][at], shown[1][at], shown[2][at]], outs);
            }
        });
        let curves = animated.state.skeleton.curves;
        // A mesh shows or hides at the cut. With a velocity, it could flicker.
        let offsets = |at: usize| {
            history.map(|shown| {
                if curves[at].kind == CurveKind::Visibility {
                    0.0
                } else {
                    shown.values[at] - animated.values[at]
                }
            })
        };
        self.each(offsets, [offset.values, velocity.values, drift.values]);
        offset.state.sheared =
            history.iter().any(|shown| shown.state.sheared) || animated.state.sheared;
        offset.state.scaled = animated.state.scaled;
        history.iter().for_each(|shown| offset.state.scaled.extend(shown.state.scaled));
    }

    /// `offsets` gives one component's offset from this frame's animation, in each of the last
    /// three poses.
    #[inline(always)]
    fn each(self, offsets: impl Fn(usize) -> [f32; 3], [offset, velocity, drift]: [&mut [f32]; 3]) {
        for (at, ((offset, velocity), drift)) in
            offset.iter_mut().zip(velocity).zip(drift).enumerate()
        {
            let [last, before, earlier] = offsets(at);
            let own = (before - *offset) * self.rate;
            // Until its velocity is measured twice, the new animation is assumed to be still.
            let known = if self.frames == SETTLING_FRAMES - 1 { agreed(*drift, own) } else { 0.0 };
            *velocity =
                agreed((last - before) * self.rates[0], (before - earlier) * self.rates[1]) + known;
            (*offset, *drift) = (last - known * self.dt, own);
        }
    }
}

/// The slower of two frames' velocities, or 0 if they differ in sign. This rejects a jump, which
/// shows in only one.
#[inline(always)]
fn agreed(a: f32, b: f32) -> f32 {
    a.min(b).max(0.0) + a.max(b).min(0.0)
}

#[inline(always)]
fn numbers(group: &Group) -> &[f32] {
    group.rows().as_flattened()
}

impl PoseViewMut<'_, '_> {
    fn normalize_rotations(&mut self) {
        dispatch!(self.state.level, simd => mix::normalize_rotations(simd, self.groups));
    }

    fn copy(&mut self, other: PoseView<'_, '_>) {
        self.groups.copy_from_slice(other.groups);
        self.normalize_rotations();
        self.values.copy_from_slice(other.values);
        (self.state.sheared, self.state.scaled) = (other.state.sheared, other.state.scaled);
    }

    fn add_transition(
        &mut self,
        offset: PoseView<'_, '_>,
        velocity: PoseView<'_, '_>,
        [kept, carried]: [f32; 2],
    ) {
        dispatch!(self.state.level, simd => {
            for ((group, offset), velocity) in self.groups.iter_mut().zip(offset.groups).zip(velocity.groups) {
                let mut sum = load(simd, offset.rows());
                for (sum, velocity) in sum.iter_mut().zip(velocity.rows()) {
                    *sum = f32x8::load_array_ref(simd, velocity).mul_add(carried, *sum * kept);
                }
                let rotated = mix::product([sum[0], sum[1], sum[2], sum[3] + 1.0], load(simd, &group.rotation));
                store(&mut group.rotation, rotated);
                for (row, sum) in group.rows_mut().iter_mut().zip(sum).skip(4) {
                    (f32x8::load_array_ref(simd, row) + sum).store_array(row);
                }
            }
        });
        for ((value, offset), velocity) in
            self.values.iter_mut().zip(offset.values).zip(velocity.values)
        {
            *value += offset * kept + velocity * carried;
        }
        self.state.sheared |= offset.state.sheared;
        self.state.scaled.extend(offset.state.scaled);
    }
}

/// The offset that takes `from` to `to`. Of a quaternion's two signs, it picks the one nearer to
/// the offset `near`.
#[inline(always)]
fn difference<S: Simd>(simd: S, to: &Group, from: &Group, near: &Group) -> Group {
    let ([x, y, z, w], mut out) = (load(simd, &from.rotation), Group::ZERO);
    let rotation = mix::product(load(simd, &to.rotation), [-x, -y, -z, w]);
    let [x, y, z, w] = load(simd, &near.rotation);
    let sign = f32x8::splat(simd, 1.0).copysign(dot4(&rotation, &[x, y, z, w + 1.0]));
    store(
        &mut out.rotation,
        [rotation[0] * sign, rotation[1] * sign, rotation[2] * sign, rotation[3] * sign - 1.0],
    );
    for ((out, to), from) in out.rows_mut().iter_mut().zip(to.rows()).zip(from.rows()).skip(4) {
        (f32x8::load_array_ref(simd, to) - f32x8::load_array_ref(simd, from)).store_array(out);
    }
    out
}
