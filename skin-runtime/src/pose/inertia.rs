//! Inertialisation: a cut whose jump is carried over, and decays.

use fearless_simd::{dispatch, f32x8, prelude::*};

use super::mix::{self, load, store};
use super::storage::{Group, Row};
use super::{Pose, Storage, View, ViewMut};
use crate::asset::curve::CurveKind;
use crate::simd::dot4;

/// Smooths a cut from one animation to another, with only the new one sampled.
///
/// It keeps the last two poses that were shown. At a cut, it takes how far each joint and morph is
/// from the new animation, and how fast that is changing, and brings both to nothing. So position
/// and velocity are continuous, also when one cut interrupts another.
///
/// `P` is the character's pose, such as a generated module's `Pose`. It holds four of them, and a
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
#[derive(Clone, Debug)]
pub struct Inertializer<P> {
    /// What was shown in the last frame, and in the one before.
    last: P,
    before: P,
    /// What is added to the animation, and its change in a second. A rotation's is a quaternion in
    /// the parent's space, less the identity.
    offset: P,
    velocity: P,
    clock: Clock,
}

#[derive(Clone, Copy, Debug, Default)]
struct Clock {
    /// Whether a pose has been shown.
    started: bool,
    /// Seconds between the last two poses; 0 if there has been only one.
    last_dt: f32,
    /// The length of a transition that begins in the next frame, or 0.
    requested: f32,
    /// Seconds until the offset is gone.
    remaining: f32,
    /// Whether the velocity still lacks the new animation's own, which takes two frames to see.
    provisional: bool,
}

impl<'a, S: Storage + Clone> Inertializer<Pose<'a, S>> {
    /// For poses of the same skeleton as `pose`, whose values do not matter.
    #[must_use]
    pub fn new(pose: &Pose<'a, S>) -> Self {
        let [last, before, offset, velocity] = core::array::from_fn(|_| pose.clone());
        Self { last, before, offset, velocity, clock: Clock::default() }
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
        self.clock.requested > 0.0 || self.clock.remaining > 0.0
    }

    /// Ends any transition and forgets the last poses, as for a character that respawns.
    pub fn reset(&mut self) {
        self.clock = Clock::default();
    }

    /// Adds what is left of the transition to `pose`, which holds this frame's animation, `dt`
    /// seconds after the last frame's. Call it in every frame, so that it knows how the joints move
    /// when a cut comes. The sign of `dt` is ignored, and one that is not finite is 0.
    ///
    /// # Panics
    /// If `pose` is for another skeleton, or has other morphs.
    #[track_caller]
    pub fn apply(&mut self, pose: &mut Pose<'_>, dt: f32) {
        let Self { last, before, offset, velocity, clock } = self;
        let poses = [last, before, offset, velocity].map(Pose::view_mut);
        clock.apply(poses, pose.view_mut(), if dt.is_finite() { dt.abs() } else { 0.0 });
    }
}

impl Clock {
    #[track_caller]
    fn apply(&mut self, poses: [ViewMut<'_, '_>; 4], mut pose: ViewMut<'_, '_>, dt: f32) {
        let [mut last, mut before, mut offset, mut velocity] = poses;
        assert!(
            pose.state.skeleton.layout.fits(&last.state.skeleton.layout)
                && pose.groups.len() == last.groups.len()
                && pose.values.len() == last.values.len(),
            "the pose is for another model than the inertializer"
        );
        let requested = core::mem::take(&mut self.requested);
        let begins = requested > 0.0 && self.started;
        if begins {
            // For this frame, the new animation is taken to stand still.
            offset.subtract(last.view(), pose.view(), None);
            velocity.subtract(before.view(), pose.view(), Some(offset.view()));
            let rate = if self.last_dt.is_normal() { 1.0 / self.last_dt } else { 0.0 };
            combine(&mut offset, &mut velocity, [[1.0, 0.0], [rate, -rate]]);
            offset.state.sheared |= velocity.state.sheared;
            (self.remaining, self.provisional) = (requested, true);
        } else if self.provisional && dt.is_normal() {
            // The last pose is this much further from the animation than it was, which moved away.
            before.subtract(last.view(), pose.view(), Some(offset.view()));
            combine(&mut offset, &mut before, [[1.0, 0.0], [-1.0, 1.0]]);
            combine(&mut before, &mut velocity, [[1.0, 0.0], [1.0 / dt, 1.0]]);
            self.provisional = false;
        }
        if self.remaining > dt {
            combine(&mut offset, &mut velocity, decay(self.remaining, dt));
            if begins && dt > 0.0 {
                // Adding normalises the rotations, and the next frame compares with what was shown.
                before.copy(pose.view());
                pose.add(offset.view());
                offset.subtract(pose.view(), before.view(), None);
            } else {
                pose.add(offset.view());
            }
            self.remaining -= dt;
        } else {
            (self.remaining, self.provisional) = (0.0, false);
        }
        if dt > 0.0 || !self.started {
            before.copy(last.view());
            self.last_dt = if self.started { dt } else { 0.0 };
            last.copy(pose.view());
            self.started = true;
        }
    }
}

/// What `dt` makes of an offset and its velocity, on the cubic that brings both to 0 in `remaining`.
fn decay(remaining: f32, dt: f32) -> [[f32; 2]; 2] {
    let (t, left) = (dt / remaining, 1.0 - dt / remaining);
    [
        [left * left * (1.0 + 2.0 * t), left * left * dt],
        [-6.0 * t * left / remaining, left * (1.0 - 3.0 * t)],
    ]
}

/// Multiplies each pair of numbers from `a` and `b` by a matrix.
fn combine(a: &mut ViewMut<'_, '_>, b: &mut ViewMut<'_, '_>, [top, bottom]: [[f32; 2]; 2]) {
    #[inline(always)]
    fn pairs(a: &mut [f32], b: &mut [f32], top: [f32; 2], bottom: [f32; 2]) {
        for (a, b) in a.iter_mut().zip(b) {
            (*a, *b) = (top[0] * *a + top[1] * *b, bottom[0] * *a + bottom[1] * *b);
        }
    }
    let (x, y) = (bytemuck::cast_slice_mut(a.groups), bytemuck::cast_slice_mut(b.groups));
    dispatch!(a.state.level, _ => pairs(x, y, top, bottom));
    pairs(a.values, b.values, top, bottom);
}

impl ViewMut<'_, '_> {
    fn copy(&mut self, other: View<'_, '_>) {
        self.groups.copy_from_slice(other.groups);
        self.values.copy_from_slice(other.values);
        self.state.sheared = other.state.sheared;
    }

    /// Becomes the offset that takes `from` to `to`. Of a rotation's two signs, it takes the one that
    /// is nearer to the offset `near`, or to no turn.
    fn subtract(&mut self, to: View<'_, '_>, from: View<'_, '_>, near: Option<View<'_, '_>>) {
        dispatch!(self.state.level, simd => {
            for (index, out) in self.groups.iter_mut().enumerate() {
                let near = near.map_or(&Group::ZERO, |near| &near.groups[index]);
                subtract_group(simd, out, &to.groups[index], &from.groups[index], &near.rotation);
            }
        });
        let curves = self.values.iter_mut().zip(self.state.skeleton.curves);
        for (((out, curve), to), from) in curves.zip(to.values).zip(from.values) {
            // A mesh shows or hides at the cut. With a velocity, it could flicker.
            *out = if curve.kind == CurveKind::Visibility { 0.0 } else { to - from };
        }
        self.state.sheared = to.state.sheared || from.state.sheared;
    }

    fn add(&mut self, offset: View<'_, '_>) {
        dispatch!(self.state.level, simd => {
            for (group, offset) in self.groups.iter_mut().zip(offset.groups) {
                add_group(simd, group, offset);
            }
            mix::normalize_rotations(simd, self.groups);
        });
        self.values.iter_mut().zip(offset.values).for_each(|(weight, offset)| *weight += offset);
        self.state.sheared |= offset.state.sheared;
    }
}

#[inline(always)]
fn subtract_group<S: Simd>(simd: S, out: &mut Group, to: &Group, from: &Group, near: &[Row; 4]) {
    let [x, y, z, w] = load(simd, &from.rotation);
    let turn = mix::product(load(simd, &to.rotation), [-x, -y, -z, w]);
    let [x, y, z, w] = load(simd, near);
    let sign = f32x8::splat(simd, 1.0).copysign(dot4(&turn, &[x, y, z, w + 1.0]));
    store(
        &mut out.rotation,
        [turn[0] * sign, turn[1] * sign, turn[2] * sign, turn[3] * sign - 1.0],
    );
    for ((out, to), from) in out.rows_mut().iter_mut().zip(to.rows()).zip(from.rows()).skip(4) {
        (f32x8::load_array_ref(simd, to) - f32x8::load_array_ref(simd, from)).store_array(out);
    }
}

#[inline(always)]
fn add_group<S: Simd>(simd: S, group: &mut Group, offset: &Group) {
    let [x, y, z, w] = load(simd, &offset.rotation);
    let turned = mix::product([x, y, z, w + 1.0], load(simd, &group.rotation));
    store(&mut group.rotation, turned);
    for (row, offset) in group.rows_mut().iter_mut().zip(offset.rows()).skip(4) {
        (f32x8::load_array_ref(simd, row) + f32x8::load_array_ref(simd, offset)).store_array(row);
    }
}
