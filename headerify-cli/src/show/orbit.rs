//! A camera that circles the staged model.

use std::f32::consts::FRAC_PI_2;

use glam::{EulerRot, Quat, Vec2, Vec3, Vec3Swizzles};
use skin_render::Camera;

use super::framing::corners;
use super::within;

/// How much of the picture the model may fill.
const FILL: f32 = 0.88;
/// Radians of orbit for a drag of the window's height.
const DRAG_RADIANS: f32 = 3.5;
const ZOOMS: std::ops::RangeInclusive<f32> = 0.05..=100.0;

#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Camera")]
pub struct Orbit {
    /// How far the camera stands round from +Z towards +X
    #[arg(long, value_name = "DEGREES", default_value_t = 30.0, allow_negative_numbers = true)]
    #[arg(value_parser = within(-360.0..=360.0))]
    yaw: f32,
    /// How far it looks down
    #[arg(long, value_name = "DEGREES", default_value_t = 12.0, allow_negative_numbers = true)]
    #[arg(value_parser = within(-90.0..=90.0))]
    pitch: f32,
    /// How much nearer it stands than it must to see the whole model
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = within(ZOOMS))]
    zoom: f32,
    #[arg(skip)]
    pan: Vec3,
}

impl Orbit {
    /// From the camera's axes to the studio's.
    fn rotation(&self) -> Quat {
        // Straight down would leave the picture's up undefined.
        let pitch = self.pitch.to_radians().clamp(0.02 - FRAC_PI_2, FRAC_PI_2 - 0.02);
        Quat::from_euler(EulerRot::YXZ, self.yaw.to_radians(), -pitch, 0.0)
    }

    pub fn turned(self, degrees: f32) -> Self {
        Self { yaw: self.yaw + degrees, ..self }
    }

    /// The distance from the middle of `hull` at which all of it fits a
    /// [viewport](super::studio::Studio::viewport).
    pub fn distance(&self, hull: &[Vec3], viewport: [f32; 2]) -> f32 {
        let slopes = Vec2::from(viewport) * tan_half_fov() * FILL;
        let (to_camera, middle) = (self.rotation().inverse(), middle(hull));
        let needs = |&point: &Vec3| {
            let seen = to_camera * (point - middle);
            seen.z + (seen.xy().abs() / slopes).max_element()
        };
        hull.iter().map(needs).fold(1.0, f32::max)
    }

    /// `distance` is before the zoom.
    pub fn camera(&self, hull: &[Vec3], distance: f32) -> Camera {
        let target = middle(hull) + self.pan;
        Camera::new(
            (target + self.rotation() * Vec3::Z * distance / self.zoom).into(),
            target.into(),
        )
    }

    /// Follows the mouse.
    pub fn steer(&mut self, input: &skin_render::Input, distance: f32) {
        let [across, down] = input.drag.map(|heights| (heights * DRAG_RADIANS).to_degrees());
        self.yaw = (self.yaw - across) % 360.0;
        self.pitch = (self.pitch + down).clamp(-90.0, 90.0);
        self.zoom = (self.zoom * 1.15_f32.powf(input.scroll)).clamp(*ZOOMS.start(), *ZOOMS.end());
        let slide =
            Vec2::from(input.right_drag) * Vec2::new(-1.0, 1.0) * 2.0 * tan_half_fov() * distance
                / self.zoom;
        self.pan += self.rotation() * slide.extend(0.0);
    }
}

/// The tangent of half the field of view, across the picture's shorter side.
fn tan_half_fov() -> f32 {
    (Camera::new([0.0; 3], [0.0; 3]).field_of_view / 2.0).tan()
}

fn middle(hull: &[Vec3]) -> Vec3 {
    let [low, high] = corners(hull);
    low.midpoint(high)
}
