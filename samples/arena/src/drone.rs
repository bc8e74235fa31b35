//! The target.

use glam::{Quat, Vec3};
use skin_runtime::Transform;

use crate::terrain;

pub mod model {
    include!(concat!(env!("OUT_DIR"), "/drone.rs"));
}

/// It weaves about in front of the player, and darts in when the player strikes.
#[derive(Clone)]
pub struct Drone {
    pub position: Vec3,
    pub pose: model::Pose,
    /// Seconds.
    pub age: f32,
    pub since_hit: f32,
}

impl Drone {
    pub fn new(player: &Transform) -> Self {
        Self {
            position: station(player, 0.0),
            pose: model::rest_pose(),
            age: 0.0,
            since_hit: f32::INFINITY,
        }
    }

    pub fn update(&mut self, player: &Transform, taunted: bool, dt: f32) {
        self.age += dt;
        self.since_hit += dt;
        let close = Vec3::from(player.transform_point([-0.05, 1.3, 0.98]));
        let (goal, rate) = if taunted { (close, 14.0) } else { (station(player, self.age), 5.0) };
        self.position = goal.lerp(self.position, (-rate * dt).exp());
    }

    pub fn place(&self) -> Transform {
        let spin = Quat::from_rotation_z(0.25) * Quat::from_rotation_y(self.age * 3.0);
        Transform { translation: self.position.into(), rotation: spin.into(), scale: [1.0; 3] }
    }
}

/// Where it wants to be.
fn station(player: &Transform, time: f32) -> Vec3 {
    let ahead = player.transform_point([1.6 * (time * 1.3).sin(), 0.0, 3.1]);
    terrain::under(ahead.into()) + Vec3::Y * (1.4 + 0.3 * (time * 1.9).sin())
}
