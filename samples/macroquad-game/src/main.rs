//! A character runs with its legs and shoots with its arms, in macroquad.
//!
//! `cargo run -p macroquad-game` opens a window. With `-- --screenshot FILE.png`, it saves the
//! moment after a shot and ends.

mod screenshot;
mod skinned;
mod hero {
    include!(concat!(env!("OUT_DIR"), "/hero.rs"));
}

use hero::{clips, events, joints};
use macroquad::prelude::*;
use screenshot::Screenshot;
use skin_runtime::{Animator, Mask, Transform};
use skinned::Skinned;

const UPPER_BODY: Mask = Mask::subtree(joints::SPINE1);
const LEGS: usize = 0;
const ARMS: usize = 1;
/// Metres a second, beyond the runner's own speed.
const BOLT_SPEED: f32 = 7.0;

struct Bolt {
    /// In the model's space, as its direction is.
    position: Vec3,
    direction: Vec3,
}

fn main() {
    let screenshot = Screenshot::from_arguments();
    let window = Conf { window_title: "Headerify".into(), sample_count: 4, ..Default::default() };
    macroquad::Window::from_config(window, play(screenshot));
}

async fn play(mut screenshot: Option<Screenshot>) {
    let mut hero = Skinned::new(&hero::MODEL).expect("the skinning shader compiles");
    let mut pose = hero::rest_pose();
    let mut place = Transform::IDENTITY;
    let mut bolts = Vec::new();

    let mut animator = Animator::new([Mask::ALL, UPPER_BODY]);
    animator[LEGS].play(&clips::RUN, 0.0);
    // The aim stays straight while the hips swing.
    animator[ARMS].set_model_space(true);

    loop {
        let (dt, shoots) = match &screenshot {
            Some(screenshot) => (Screenshot::STEP, screenshot.shoots()),
            None => (get_frame_time(), is_key_pressed(KeyCode::Space)),
        };
        if shoots {
            animator[ARMS].play_once(&clips::SHOOT, 0.1, 0.2);
        }
        if is_key_pressed(KeyCode::R) {
            animator[ARMS].play_once(&clips::RELOAD, 0.15, 0.25);
        }
        let step = animator.update(dt);
        animator.apply(&mut pose);
        place.advance(step.root_motion());

        if step.events().any(|event| event == events::FIRE) {
            let muzzle = pose.model_matrix(joints::MUZZLE);
            let direction = muzzle.transform_vector([0.0, 0.0, -1.0]).into();
            bolts.push(Bolt { position: muzzle.translation().into(), direction });
        }
        bolts.iter_mut().for_each(|bolt| bolt.position += bolt.direction * BOLT_SPEED * dt);
        bolts.retain(|bolt| bolt.position.length() < 20.0);

        let here = Vec3::from(place.translation);
        clear_background(Color::from_hex(0x2b3140));
        set_camera(&Camera3D {
            position: here + vec3(-2.8, 1.5, 2.4),
            target: here + vec3(0.0, 0.9, 0.4),
            up: Vec3::Y,
            ..Default::default()
        });
        draw_grid_ex(40, 1.0, GRAY, GRAY, here.round().with_y(0.0), Quat::IDENTITY);
        hero.draw(&pose, Mat4::from_cols_array_2d(&place.to_matrix().to_cols()));
        for Bolt { position, .. } in &bolts {
            draw_sphere(here + *position, 0.04, None, SKYBLUE);
        }
        set_default_camera();
        draw_text("Space: shoot   R: reload", 16.0, 28.0, 24.0, WHITE);

        if screenshot.as_mut().is_some_and(Screenshot::end_frame) || is_key_pressed(KeyCode::Escape)
        {
            return;
        }
        next_frame().await;
    }
}
