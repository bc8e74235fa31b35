//! The drawing: three characters side by side, each on a belt that moves at its own speed.

use std::f32::consts::FRAC_1_SQRT_2;

use skin_render::{Camera, Canvas, Character, Frame, Gpu, Ground, Look, Paint, Prop};
use skin_runtime::{Pose, Transform};

use crate::{ranger, strider, troll};

/// Where each character stands along X.
const LANES: [f32; 3] = [0.0, -1.3, 1.2];
/// Metres between a belt's stripes.
const PITCH: f32 = 0.5;

pub struct Stage {
    characters: [Character; 3],
    stripe: Prop,
}

impl Stage {
    pub fn new(gpu: &Gpu) -> Self {
        let models = [&ranger::MODEL, &troll::MODEL, &strider::MODEL];
        let [a, b, c, d] =
            [[-0.4, 0.02], [0.4, 0.02], [0.4, -0.02], [-0.4, -0.02]].map(|[x, z]| [x, 0.002, z]);
        Self {
            characters: models.map(|model| Character::new(gpu, model.meshes())),
            stripe: Prop::new(gpu, [[a, b, c], [a, c, d]], &Paint::glowing([0.1, 0.3, 0.4])),
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, poses: [&Pose; 3], places: &[Transform; 3]) {
        let mut frame = Frame::new(Camera::new([-2.6, 1.7, 4.6], [0.0, 1.05, 0.0]));
        frame.looks = vec![Look::Shadow];
        let mut ground = Ground::default();
        ground.tile = 1000.0;
        ground.origin = [500.0, 0.0, 500.0];
        frame.ground = Some(ground);
        for (who, lane) in LANES.into_iter().enumerate() {
            let mut spot = Transform::from_translation([lane, 0.0, 0.0]);
            let [x, _, mut travelled] = places[who].translation;
            // The strider was modelled facing +X, and its clips play that way.
            if who == 2 {
                (spot.rotation, travelled) = ([0.0, -FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2], x);
            }
            frame.character(&self.characters[who], poses[who], spot);
            for stripe in -3..=4_i8 {
                let z = f32::from(stripe) * PITCH - travelled.rem_euclid(PITCH);
                frame.prop(&self.stripe, Transform::from_translation([lane, 0.0, z]));
            }
        }
        canvas.draw(&frame);
    }
}
