//! A character runs with its legs, and shoots or reloads with its arms.
//!
//! `cargo run -p game` opens a window. With no display, it writes `game.gif` instead, and
//! `cargo run -p game -- --record FILE.gif` does so anywhere. `scripts/web` runs it in a browser.

mod scene;
#[cfg(not(target_arch = "wasm32"))]
mod start;
mod hero {
    include!(concat!(env!("OUT_DIR"), "/hero.rs"));
}

use hero::{clips, events, joints};
use skin_render::{Canvas, Corner, Gpu, Input};
use skin_runtime::{Animator, Mask, Transform};

const UPPER_BODY: Mask = Mask::subtree(joints::SPINE1);
const LEGS: usize = 0;
const ARMS: usize = 1;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> Result<(), skin_render::Error> {
    let gpu = Gpu::new()?;
    start::play(&gpu, game(&gpu))
}

#[cfg(target_arch = "wasm32")]
fn main() {
    console_error_panic_hook::set_once();
    skin_render::run_in_page("game", game);
}

/// Returns what plays one frame.
fn game(gpu: &Gpu) -> impl FnMut(&Input, &mut Canvas) + use<> {
    let mut scene = scene::Scene::new(gpu);
    let mut pose = hero::rest_pose();
    let mut place = Transform::IDENTITY;

    let mut animator = Animator::new([Mask::ALL, UPPER_BODY]);
    animator[LEGS].play(&clips::RUN, 0.0);
    // The aim stays straight while the hips swing.
    animator[ARMS].set_model_space(true);

    move |input, canvas| {
        // The numbers are the seconds to fade in and out.
        if input.is_pressed(' ') {
            animator[ARMS].play_once(&clips::SHOOT, 0.1, 0.2);
        }
        if input.is_pressed('r') {
            animator[ARMS].play_once(&clips::RELOAD, 0.15, 0.25);
        }
        let step = animator.update(input.dt);
        animator.apply(&mut pose);
        place.advance(step.root_motion());

        if step.events().any(|event| event == events::FIRE) {
            scene.fire(pose.model_matrix(joints::MUZZLE));
        }
        scene.draw(canvas, &pose, place, input.dt);
        canvas.text(Corner::BottomRight, "Space: shoot   R: reload");
    }
}
