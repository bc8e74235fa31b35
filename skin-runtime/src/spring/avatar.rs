//! The spring bones that a VRM file describes, which move as its specification says.

use glam::{Affine3A, Vec3A};

use super::Collider;
use super::solver::positive;
use crate::asset::block::Section;
use crate::pose::joint::arc;
use crate::{BoneMatrix, Pose, Skeleton, check_len};

/// The maximum number of colliders in a model.
pub const MAX_COLLIDERS: usize = 1024;

/// VRM's parameters are per frame, and are tuned at this many frames a second.
const RATE: f32 = 60.0;

/// The maximum seconds that one update simulates.
const MAX_DT: f32 = 0.1;

/// A joint that moves more than this many bone lengths in an update was teleported.
const TELEPORT_LENGTHS: f32 = 200.0;

/// One swinging joint in a block.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SpringRow {
    /// Its joint's index.
    pub joint: u16,
    /// The joint in whose space it is simulated, or `u16::MAX` for the world.
    pub center: u16,
    /// Its range in the lists of colliders.
    pub colliders: [u32; 2],
    /// Where its bone ends, in its own space.
    pub tail: [f32; 3],
    /// The speed that gravity adds in a frame.
    pub gravity: [f32; 3],
    /// The speed that the pull towards the animation adds in a frame.
    pub stiffness: f32,
    /// The fraction of its speed that it loses in a frame.
    pub drag: f32,
    /// How far its tail stays from a collider, in the model's units.
    pub radius: f32,
}

/// A capsule in a joint's own space.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[allow(missing_docs)]
pub struct ColliderRow {
    pub joint: u32,
    pub ends: [[f32; 3]; 2],
    pub radius: f32,
}

crate::pod!(SpringRow, 48);
crate::pod!(ColliderRow, 32);

const fn rows<'a>(skeleton: &Skeleton<'a>) -> (&'a [SpringRow], &'a [ColliderRow]) {
    (
        skeleton.block.rows::<_, 12>(Section::Springs),
        skeleton.block.rows::<_, 8>(Section::Colliders),
    )
}

/// The `N` of a skeleton's [`Springs`].
#[must_use]
pub const fn slot_count(skeleton: &Skeleton<'_>) -> usize {
    let (springs, colliders) = rows(skeleton);
    springs.len() + colliders.len()
}

#[derive(Clone, Copy, Debug)]
enum Slot {
    AtRest,
    /// In the world, or in the space of the spring's center.
    SpringBone {
        head: Vec3A,
        tail: Vec3A,
        velocity: Vec3A,
    },
    /// In model space.
    Collider(Collider),
}

/// Swings all of a VRM avatar's hair and clothes, around the colliders that its file gives them.
///
/// Each character needs its own. A generated module's `springs()` makes one that needs no allocator.
#[doc(alias("SpringBone", "JiggleBone"))]
#[derive(Clone, Debug)]
pub struct Springs<const N: usize = 0> {
    inline: [Slot; N],
    #[cfg(feature = "alloc")]
    heap: alloc::vec::Vec<Slot>,
}

#[cfg(feature = "alloc")]
impl Springs {
    /// For a skeleton that is known only at run time. If that has no springs, an update does nothing.
    #[must_use]
    pub fn new(skeleton: &Skeleton<'_>) -> Self {
        Self { inline: [], heap: alloc::vec![Slot::AtRest; slot_count(skeleton)] }
    }
}

impl<const N: usize> Springs<N> {
    pub(crate) const AT_REST: Self = Self {
        inline: [Slot::AtRest; N],
        #[cfg(feature = "alloc")]
        heap: alloc::vec::Vec::new(),
    };

    /// Advances the springs by `dt` seconds, and rotates their joints in `pose`, which must hold
    /// this frame's animation. `placement`, a [`Transform`](crate::Transform) or a matrix, takes it
    /// to the world.
    ///
    /// # Panics
    /// If the pose is of a model with other springs.
    #[track_caller]
    pub fn update(&mut self, pose: &mut Pose<'_>, placement: impl Into<BoneMatrix>, dt: f32) {
        update(self.slots(), pose, placement.into().to_affine(), positive(dt).min(MAX_DT));
    }

    /// Clears their motion, as for a character that respawns.
    pub fn reset(&mut self) {
        self.slots().fill(Slot::AtRest);
    }

    fn slots(&mut self) -> &mut [Slot] {
        #[cfg(feature = "alloc")]
        if N == 0 {
            return &mut self.heap;
        }
        &mut self.inline
    }
}

#[track_caller]
fn update(slots: &mut [Slot], pose: &mut Pose<'_>, placement: Affine3A, dt: f32) {
    let (skeleton, mut pose) = (pose.state.skeleton, pose.view_mut());
    check_len("springs and colliders", slots.len(), slot_count(skeleton));
    let ((springs, colliders), lists) =
        (rows(skeleton), skeleton.block.words(Section::ColliderLists));
    let (bones, placed) = slots.split_at_mut(springs.len());
    let mut last = (usize::MAX, Affine3A::IDENTITY);
    for (slot, &ColliderRow { joint, ends: [start, end], radius }) in
        placed.iter_mut().zip(colliders)
    {
        if last.0 != joint as usize {
            last = (joint as usize, pose.view().model(Some(joint as usize)));
        }
        *slot = Slot::Collider(Collider::capsule(start, end, radius).moved_by(&last.1));
    }

    let from_world = placement.inverse();
    let mut space = (u16::MAX, from_world, placement);
    for (slot, spring) in bones.iter_mut().zip(springs) {
        if space.0 != spring.center {
            let to_model = if spring.center == u16::MAX {
                from_world
            } else {
                pose.view().model(Some(spring.center.into()))
            };
            space = (spring.center, to_model, to_model.inverse());
        }
        let (joint, above) = (usize::from(spring.joint), skeleton.parent_of(spring.joint.into()));
        let parent = if above == Some(last.0) { last.1 } else { pose.view().model(above) };
        let model = parent * pose.view().local(joint);
        let (head, animated) = (model.translation, model.transform_vector3a(spring.tail.into()));
        let resting = SpringBone { head, tail: head + animated, velocity: Vec3A::ZERO };
        let was = SpringBone::of(*slot, &space.1)
            .filter(|was| was.head.distance(head) < TELEPORT_LENGTHS * animated.length());
        let gravity = (from_world.matrix3 * Vec3A::from(spring.gravity)).normalize_or_zero()
            * Vec3A::from(spring.gravity).length();
        let near = lists[spring.colliders[0] as usize..spring.colliders[1] as usize]
            .iter()
            .map(|&index| &placed[index as usize]);
        let bone = was.unwrap_or(resting).swung(spring, [head, animated, gravity], near, dt);
        pose.rotate_under(parent.matrix3, joint, arc(animated, bone.tail - head));
        *slot = bone.into_slot(&space.2);
        last = (joint, parent * pose.view().local(joint));
    }
}

/// In model space.
#[derive(Clone, Copy)]
struct SpringBone {
    head: Vec3A,
    tail: Vec3A,
    velocity: Vec3A,
}

impl SpringBone {
    fn of(slot: Slot, to_model: &Affine3A) -> Option<Self> {
        let Slot::SpringBone { head, tail, velocity } = slot else { return None };
        let [head, tail] = [head, tail].map(|point| to_model.transform_point3a(point));
        (tail + velocity).is_finite().then(|| Self {
            head,
            tail,
            velocity: to_model.matrix3 * velocity,
        })
    }

    fn into_slot(self, from_model: &Affine3A) -> Slot {
        let [head, tail] = [self.head, self.tail].map(|point| from_model.transform_point3a(point));
        Slot::SpringBone { head, tail, velocity: from_model.matrix3 * self.velocity }
    }

    /// The bone after `dt` seconds, in which its joint has moved to `head`.
    fn swung<'s>(
        self,
        spring: &SpringRow,
        [head, animated, gravity]: [Vec3A; 3],
        colliders: impl Iterator<Item = &'s Slot> + Clone,
        dt: f32,
    ) -> Self {
        if dt == 0.0 {
            return Self { head, tail: self.tail + head - self.head, ..self };
        }
        let (direction, length) = animated.normalize_and_length();
        let steps = libm::ceilf(dt * RATE - 0.2).max(1.0);
        let (step, Self { mut tail, mut velocity, .. }) = (dt / steps, self);
        let kept = libm::powf(1.0 - spring.drag, step * RATE);
        let push = (direction * spring.stiffness + gravity) * (step * RATE);
        for done in 1..=steps as u32 {
            let head = self.head.lerp(head, done as f32 / steps);
            let at_length = |point: Vec3A| head + (point - head).normalize_or(direction) * length;
            let mut next = at_length(tail + (velocity * kept + push) * step);
            for slot in colliders.clone() {
                if let Slot::Collider(collider) = slot
                    && let Some(outside) = collider.push_out(next, spring.radius)
                {
                    next = at_length(outside);
                }
            }
            (tail, velocity) = (next, (next - tail) / step);
        }
        Self { head, tail, velocity }
    }
}
