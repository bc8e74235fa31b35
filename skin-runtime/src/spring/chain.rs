//! A spring chain and its settings.

use glam::Vec3A;

use super::Collider;
use super::solver::{ChainBone, Solver, positive};
use crate::{BoneMatrix, Joint, Pose};

/// Swings a chain of `N` joints, such as a ponytail, a tail or one strip of a cape.
///
/// Each bone keeps its length, and a spring pulls it towards the direction that it is animated in.
/// It is simulated in the world, so it trails when the character runs or turns. It is plain data:
/// copy it to roll it back.
///
/// ```
/// use skin_runtime::{Collider, Joint, Pose, SpringChain, Transform};
///
/// # fn example(pose: &mut Pose, joints: [Joint; 3], head: Joint, placement: Transform, dt: f32) {
/// let mut ponytail = SpringChain::new(joints, [0.0, 0.1, 0.0]).with_stiffness(30.0);
///
/// // Each frame, after the animator and IK:
/// let skull = Collider::sphere([0.0, 0.1, 0.0], 0.12);
/// let skull = skull.transformed(placement.to_matrix() * pose.model_matrix(head));
/// ponytail.update(pose, placement, &[skull], dt);
/// # }
/// ```
#[doc(alias("SpringBone", "JiggleBone", "DynamicBone"))]
#[derive(Clone, Copy, Debug)]
pub struct SpringChain<const N: usize> {
    joints: [Joint; N],
    bones: [ChainBone; N],
    solver: Solver,
}

impl<const N: usize> SpringChain<N> {
    /// Takes joints from the root of the chain downwards, and where the last one's bone ends, in that
    /// joint's own space.
    ///
    /// # Panics
    /// If there is no joint, or one is not below the one before it.
    #[must_use]
    #[track_caller]
    pub const fn new(joints: [Joint; N], tip: [f32; 3]) -> Self {
        assert!(N > 0, "a spring chain needs at least one joint");
        let mut rest = joints.as_slice();
        while let [upper, tail @ ..] = rest {
            if let [lower, ..] = tail {
                let below = upper.contains(*lower) && upper.index() != lower.index();
                assert!(below, "each joint of a spring chain must be below the one before it");
            }
            rest = tail;
        }
        let solver = Solver {
            tip: Vec3A::from_array(tip),
            stiffness: 100.0,
            damping: 8.0,
            drag: 1.0,
            gravity: None,
            radius: 0.0,
            teleport_speed: 20.0,
            anchor: None,
        };
        Self { joints, bones: [ChainBone::ZERO; N], solver }
    }

    /// How hard a bone is pulled towards its animated direction: the acceleration of its end for each
    /// unit that it is away. It starts at 100; hair takes about 20, and an antenna 1,000.
    #[must_use]
    pub const fn with_stiffness(mut self, stiffness: f32) -> Self {
        self.solver.stiffness = positive(stiffness);
        self
    }

    /// How quickly a bone stops swinging about its own joint, as a rate a second. It starts at 8.
    #[must_use]
    pub const fn with_damping(mut self, damping: f32) -> Self {
        self.solver.damping = positive(damping);
        self
    }

    /// How quickly still air slows a bone, as a rate a second. It starts at 1. With more, a cape
    /// streams out behind a runner.
    #[must_use]
    pub const fn with_drag(mut self, drag: f32) -> Self {
        self.solver.drag = positive(drag);
        self
    }

    /// A constant acceleration in the world, to which wind can be added. It starts at 9.81 units a
    /// second squared, down the skeleton's up axis.
    #[must_use]
    pub const fn with_gravity(mut self, gravity: [f32; 3]) -> Self {
        self.solver.gravity = Some(Vec3A::from_array(gravity));
        self
    }

    /// How far each bone's end stays from a collider, in the model's units. It starts at 0.
    #[must_use]
    pub const fn with_radius(mut self, radius: f32) -> Self {
        self.solver.radius = positive(radius);
        self
    }

    /// The speed, in the world's units a second, above which a move is taken for a teleport. The chain
    /// is then carried along as it is. It starts at 20.
    #[must_use]
    pub const fn with_teleport_speed(mut self, speed: f32) -> Self {
        self.solver.teleport_speed = if speed.is_nan() { f32::INFINITY } else { speed };
        self
    }

    /// Clears its motion. The next update starts at rest, from the animated pose.
    pub const fn reset(&mut self) {
        self.solver.anchor = None;
    }

    /// Advances the simulation by `dt` seconds, and rotates the chain's joints in `pose` to show
    /// it. `pose` must hold this frame's animation, and not the last frame's result.
    ///
    /// `placement`, a [`Transform`](crate::Transform) or a matrix, takes the pose from model space to
    /// the world, where `colliders` are. A `dt` that is negative or not finite is 0, and at most a
    /// quarter of a second is simulated. If anything else is not finite, the chain starts again.
    ///
    /// # Panics
    /// If its joints are from another skeleton.
    #[track_caller]
    pub fn update(
        &mut self,
        pose: &mut Pose<'_>,
        placement: impl Into<BoneMatrix>,
        colliders: &[Collider],
        dt: f32,
    ) {
        self.solver.update(&self.joints, &mut self.bones, pose, placement.into(), colliders, dt);
    }
}
