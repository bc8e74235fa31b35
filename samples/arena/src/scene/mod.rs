//! The drawing, which your own engine would do.

mod shapes;

use glam::{Quat, Vec3};
use skin_render::{Camera, Canvas, Character, Corner, Frame, Gpu, Look, Paint, Prop};
use skin_runtime::Transform;

use crate::game::{Game, PRINT_LIFE, Print, SHOT_LIFE};
use crate::hero::{joints, meshes};
use crate::terrain::{self, PERIOD};
use crate::{controls, drone, scarf};

/// How far a shot that misses is drawn, in metres.
const RANGE: f32 = 20.0;

pub struct Scene {
    hero: Character,
    scarf: Character,
    hills: Prop,
    hull: Character,
    /// White, to be tinted.
    light: Prop,
    print: Prop,
    /// The camera's turn, which trails the player's.
    view: Quat,
}

impl Scene {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            hero: Character::new(gpu, &[&meshes::BODY, &meshes::BLASTER]),
            scarf: Character::new(gpu, &[&scarf::meshes::SCARF]),
            hills: Prop::new(gpu, shapes::hills(), &Paint::matte([0.13, 0.17, 0.22])),
            hull: Character::new(gpu, drone::model::MODEL.meshes()),
            light: Prop::new(gpu, shapes::ball(6, 10), &Paint::glowing([1.0; 3])),
            print: Prop::new(gpu, shapes::ball(2, 12), &Paint::matte([0.03, 0.04, 0.06])),
            view: Quat::IDENTITY,
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, game: &Game, dt: f32) {
        let player = &game.player;
        let mut frame = Frame::new(self.follow(&player.place, dt));
        frame.looks = vec![Look::Shadow, Look::Glow];
        frame.fog = Some(7.0..PERIOD - 1.0);
        frame.lights[0].towards = [-0.6, 1.0, 0.3];

        frame.character(&self.hero, &player.pose, player.place);
        frame.character(&self.scarf, &player.scarf.pose, player.scarf.place);
        self.add_hills(&mut frame);
        self.add_drone(&mut frame, game);
        self.add_shot(&mut frame, game);
        for print in &game.prints {
            frame.prop(&self.print, lying(print));
        }
        canvas.draw(&frame);
        canvas.text(
            Corner::TopLeft,
            &format!(
                "Charges: {}   Hits: {}   Blows: {}",
                player.arms.charges, game.hits, game.blows
            ),
        );
        canvas.text(Corner::BottomRight, controls::HELP);
    }

    fn follow(&mut self, place: &Transform, dt: f32) -> Camera {
        self.view = Quat::from_array(place.rotation).slerp(self.view, (-1.5 * dt).exp());
        let target =
            terrain::under(place.translation.into()) + self.view * Vec3::new(0.0, 0.95, 1.1);
        let eye = target + self.view * Vec3::new(-5.8, 1.5, -2.6);
        let above_ground = eye.with_y(eye.y.max(terrain::under(eye).y + 0.8));
        Camera::new(above_ground.into(), target.into())
    }

    /// The periods of the terrain that are around the camera.
    fn add_hills<'a>(&'a self, frame: &mut Frame<'a>) {
        let middle = (Vec3::from(frame.camera.eye) / PERIOD).floor().with_y(0.0);
        for [x, z] in [-1.0, 0.0, 1.0].into_iter().flat_map(|x| [[x, -1.0], [x, 0.0], [x, 1.0]]) {
            let corner = (middle + Vec3::new(x, 0.0, z)) * PERIOD;
            frame.prop(&self.hills, Transform::from_translation(corner.into()));
        }
    }

    fn add_drone<'a>(&'a self, frame: &mut Frame<'a>, game: &'a Game) {
        let drone = &game.drone;
        let ring = Transform { scale: [0.27, 0.036, 0.27], ..drone.place() };
        let heat = 1.0 + 5.0 * (-8.0 * drone.since_hit).exp();
        frame.character(&self.hull, &drone.pose, drone.place());
        frame.prop(&self.light, ring).tint([1.5 * heat, 0.2 * heat, 0.1, 1.0]);
    }

    /// The flash rides on the muzzle's socket as the recoil moves it.
    fn add_shot<'a>(&'a self, frame: &mut Frame<'a>, game: &Game) {
        let Some(shot) = &game.shot else { return };
        let left = 1.0 - shot.age / SHOT_LIFE;
        let size = Vec3::new(0.05, 0.05, 0.15) * left;
        let flash = placed(Vec3::NEG_Z * size.z, Quat::IDENTITY, size);
        let muzzle = game.player.socket(joints::MUZZLE);
        frame
            .prop(&self.light, muzzle * flash.to_matrix())
            .tint([2.0, 4.0, 5.0, 1.0])
            .without(Look::Shadow);

        let start = Vec3::from(muzzle.translation());
        let end = shot.hit.unwrap_or(start + shot.direction * RANGE);
        let (direction, length) = (end - start).normalize_and_length();
        let size = Vec3::new(0.016 * left, length / 2.0, 0.016 * left);
        let beam = placed(start.midpoint(end), Quat::from_rotation_arc(Vec3::Y, direction), size);
        frame.prop(&self.light, beam).tint([0.6, 3.0, 4.0, 1.0]).without(Look::Shadow);
    }
}

/// A disc on the ground, which shrinks away.
fn lying(print: &Print) -> Transform {
    let radius = 0.08 * (PRINT_LIFE - print.age).min(1.0);
    let tilt = Quat::from_rotation_arc(Vec3::Y, terrain::normal(print.position));
    placed(print.position + Vec3::Y * 0.005, tilt, Vec3::new(radius, 0.002, radius))
}

fn placed(position: Vec3, rotation: Quat, scale: Vec3) -> Transform {
    Transform { translation: position.into(), rotation: rotation.into(), scale: scale.into() }
}
