//! The spaces that feet are placed in, whatever a model's size and axes.
//!
//! *Body space* has X to the character's left, Y up and Z ahead, and its origin on the floor. The
//! *world* here has Y up too. Both are scaled so that the character is an ordinary person's size in
//! metres.

use glam::{Affine3A, Quat, Vec3};

use super::GroundHit;
use crate::pose::joint::arc;
use crate::{Bounds, Joint, Pose, Skeleton, Transform};

/// The length from hip to ankle, in body space.
const LEG_LENGTH: f32 = 0.85;

/// The sine of the steepest slope that a foot tilts to.
const MAX_SLOPE: f32 = 0.7;

#[derive(Clone, Copy, Debug)]
pub struct BodySpace {
    /// The rotation from body space to model space.
    rotation: Quat,
    scale: f32,
    floor: f32,
}

impl BodySpace {
    #[track_caller]
    pub fn new(skeleton: &Skeleton<'_>, legs: &[[Joint; 4]]) -> Self {
        let rest =
            |joint: Joint| Vec3::from(skeleton.rest_matrix(skeleton.index_of(joint)).translation);
        let upright = Self { rotation: upright(skeleton.up().into()), scale: 1.0, floor: 0.0 };
        let (mut length, mut ahead, mut floor) = (0.0, Vec3::ZERO, f32::INFINITY);
        for leg in legs {
            let ([hip, knee, ankle, _], foot) = (leg.map(rest), upright.foot_bounds(skeleton, leg));
            length += (hip.distance(knee) + knee.distance(ankle)) / legs.len() as f32;
            ahead += Vec3::from(foot.min).midpoint(foot.max.into()) - upright.point(ankle);
            floor = floor.min(foot.min[1]);
        }
        // Models face along an axis, and feet splay a little.
        let quarters = libm::roundf(libm::atan2f(ahead.x, ahead.z) / core::f32::consts::FRAC_PI_2);
        let facing = Quat::from_rotation_y(quarters * core::f32::consts::FRAC_PI_2);
        Self {
            rotation: upright.rotation * facing,
            scale: length / LEG_LENGTH,
            floor: if floor.abs() < 0.15 * length { 0.0 } else { floor },
        }
    }

    /// The box around a foot's vertices at rest, or around its joints if it has none.
    pub fn foot_bounds(&self, skeleton: &Skeleton<'_>, leg: &[Joint; 4]) -> Bounds {
        let boxes: &[[[f32; 3]; 2]] = bytemuck::cast_slice(skeleton.boxes);
        let to_body = Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.scale.recip()),
            self.rotation.inverse(),
            Vec3::NEG_Y * self.floor / self.scale,
        );
        leg[2..].iter().map(|&joint| skeleton.index_of(joint)).fold(
            Bounds::EMPTY,
            |bounds, joint| {
                let (rest, [centre, half]) = (to_body * skeleton.rest_matrix(joint), boxes[joint]);
                let bone = crate::BoneMatrix::from_affine(rest) * skeleton.inverse_binds()[joint];
                let own = Bounds { min: rest.translation.into(), max: rest.translation.into() };
                bounds.union(own).union(Bounds::around(&[bone], &[[centre, half]]))
            },
        )
    }

    pub fn point(&self, in_model: Vec3) -> Vec3 {
        (self.rotation.inverse() * in_model - Vec3::Y * self.floor) / self.scale
    }

    pub fn direction(&self, in_model: Vec3) -> Vec3 {
        self.rotation.inverse() * in_model
    }

    pub fn position(&self, pose: &Pose<'_>, joint: Joint) -> Vec3 {
        self.point(pose.model_matrix(joint).translation().into())
    }

    pub fn point_to_model(&self, point: Vec3) -> [f32; 3] {
        (self.rotation * (point * self.scale + Vec3::Y * self.floor)).into()
    }

    pub fn vector_to_model(&self, vector: Vec3) -> [f32; 3] {
        (self.rotation * vector * self.scale).into()
    }

    pub fn rotation_to_model(&self, rotation: Quat) -> [f32; 4] {
        (self.rotation * rotation * self.rotation.inverse()).into()
    }
}

/// The rotation from Y to an up axis.
fn upright(up: Vec3) -> Quat {
    arc(Vec3::Y.into(), up.into())
}

#[derive(Clone, Copy, Debug)]
pub struct Ground {
    pub point: Vec3,
    pub normal: Vec3,
}

/// Where a character stands in one frame.
pub struct Stance<'g> {
    pub body: BodySpace,
    /// The rotation from body space to the world.
    pub facing: Quat,
    origin: Vec3,
    pub jump_height: f32,
    /// The rotation and scale from this module's world to the game's.
    to_game: (Quat, f32),
    ground: &'g mut dyn FnMut([f32; 3]) -> Option<GroundHit>,
}

impl<'g> Stance<'g> {
    pub fn new(
        body: BodySpace,
        placement: &Transform,
        jump_height: f32,
        ground: &'g mut dyn FnMut([f32; 3]) -> Option<GroundHit>,
    ) -> Self {
        let (rotation, scale) =
            (upright(body.rotation * Vec3::Y), body.scale * placement.scale[1].abs());
        let origin = rotation.inverse()
            * Vec3::from(placement.transform_point(body.point_to_model(Vec3::ZERO)));
        Self {
            body,
            facing: rotation.inverse() * Quat::from_array(placement.rotation) * body.rotation,
            origin: (origin - Vec3::Y * jump_height) / scale,
            jump_height: jump_height / scale,
            to_game: (rotation, scale),
            ground,
        }
    }

    pub fn to_world(&self, point: Vec3) -> Vec3 {
        self.facing * point + self.origin
    }

    pub fn to_body(&self, point: Vec3) -> Vec3 {
        self.facing.inverse() * (point - self.origin)
    }

    /// The ground that a foot at `point` can stand on.
    pub fn ground(&mut self, point: Vec3) -> Ground {
        let ((rotation, scale), level) = (self.to_game, point.with_y(self.origin.y));
        let found = (self.ground)((rotation * level * scale).into()).map(|hit| {
            let normal = (rotation.inverse() * Vec3::from(hit.normal)).normalize_or(Vec3::Y);
            let slope = normal.with_y(0.0).clamp_length_max(MAX_SLOPE);
            let height = (rotation.inverse() * Vec3::from(hit.point)).y / scale;
            Ground {
                point: point.with_y(height),
                normal: slope.with_y(libm::sqrtf(1.0 - slope.length_squared())),
            }
        });
        found
            .filter(|ground| (ground.point.y - level.y).abs() <= LEG_LENGTH / 2.0)
            .unwrap_or(Ground { point: level, normal: Vec3::Y })
    }
}
