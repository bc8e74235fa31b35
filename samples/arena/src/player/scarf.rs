//! A scarf that swings on springs. It is a model of its own, which rides on the chest.

use glam::Vec3;
use skin_runtime::{BoneMatrix, Collider, Joint, Pose, SpringChain, Transform};

use crate::hero::{self, joints};
use crate::scarf::{self, joints::*};
use crate::terrain;

const CHAIN: SpringChain<6> =
    SpringChain::new([SCARF1, SCARF2, SCARF3, SCARF4, SCARF5, SCARF6], [0.0, 0.0, -0.12])
        .with_stiffness(25.0)
        .with_damping(5.0)
        .with_drag(4.0)
        .with_radius(0.02);

/// The helmet, the pack and the hips as the character stands at rest, each with the joint that moves it.
const BODY: [(Joint, Collider); 3] = [
    (joints::HEAD, Collider::sphere([0.0, 1.67, 0.0], 0.14)),
    (joints::SPINE2, Collider::capsule([0.0, 1.35, -0.11], [0.0, 1.24, -0.11], 0.13)),
    (joints::HIPS, Collider::capsule([0.0, 1.1, 0.0], [0.0, 0.9, 0.0], 0.16)),
];
/// The ground near the character is the top of a sphere this large, in metres.
const HILL: f32 = 20.0;

#[derive(Clone)]
pub struct Scarf {
    pub pose: scarf::Pose,
    pub place: BoneMatrix,
    chain: SpringChain<6>,
}

impl Scarf {
    pub fn new() -> Self {
        Self { pose: scarf::rest_pose(), place: BoneMatrix::IDENTITY, chain: CHAIN }
    }

    pub fn update(&mut self, wearer: &Pose, place: &Transform, dt: f32) {
        // What carries a point that was modelled on the resting character along with one of its joints.
        let carried_by = |joint: Joint| {
            place.to_matrix()
                * wearer.model_matrix(joint)
                * hero::SKELETON.inverse_binds()[joint.index()]
        };
        self.place = carried_by(joints::SPINE2);
        let [helmet, pack, hips] =
            BODY.map(|(joint, collider)| collider.transformed(carried_by(joint)));
        let under = terrain::under(Vec3::from(self.place.transform_point([0.0, 1.4, 0.0])));
        let ground = Collider::sphere((under - terrain::normal(under) * HILL).into(), HILL);

        self.pose.reset();
        self.chain.update(&mut self.pose, self.place, &[helmet, pack, hips, ground], dt);
    }
}
