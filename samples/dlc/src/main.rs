//! The ranger is compiled in, and his visor blinks by a curve. His punches and the troll are loaded
//! from `.skin` files.
//!
//! `cargo run -p dlc` opens a window, and `-- --record FILE.gif` writes a GIF instead.
//! `scripts/web` runs it in a browser, at `/dlc`.

mod hero {
    include!(concat!(env!("OUT_DIR"), "/hero.rs"));
}

use skin_render::{Camera, Canvas, Character, Corner, Frame, Gpu, Ground, Input, Look};
use skin_runtime::{Animator, LoadError, Mask, Model, OwnedModel, Pose, Transform};

/// What a game would download. Neither file needs the converter.
#[derive(Clone, Copy)]
struct Content {
    troll: Model<'static>,
    moves: Model<'static>,
}

impl Content {
    fn load(troll: &[u8], moves: &[u8]) -> Result<Self, LoadError> {
        Ok(Self {
            troll: OwnedModel::from_bytes(troll)?.leak(),
            moves: OwnedModel::from_bytes(moves)?.leak(),
        })
    }
}

/// Returns what plays one frame.
fn game(gpu: &Gpu, Content { troll, moves }: Content) -> impl FnMut(&Input, &mut Canvas) + use<> {
    let characters = [&hero::MODEL, &troll].map(|model| Character::new(gpu, model.meshes()));
    let mut poses = (hero::rest_pose(), Pose::new(troll.skeleton()));
    let (mut ranger, mut walker) =
        (Animator::new([Mask::ALL, Mask::NONE]), Animator::new([Mask::ALL]));
    ranger[0].play(&hero::clips::IDLE, 0.0);
    // This layer moves no joint, and only changes the visor's material.
    ranger[1].play(&hero::clips::BLINK, 0.0);
    if let Some(walk) = troll.clip("walk") {
        walker[0].play(walk, 0.0);
    }
    // A file may have been made for another character.
    let mut punches =
        moves.clips().iter().copied().filter(|clip| clip.fits(&hero::SKELETON)).cycle();

    move |input, canvas| {
        if input.is_pressed(' ')
            && let Some(punch) = punches.next()
        {
            ranger[0].play_once(punch, 0.1, 0.2);
        }
        ranger.update(input.dt);
        ranger.apply(&mut poses.0);
        walker.update(input.dt);
        walker.apply(&mut poses.1);

        let mut frame = Frame::new(Camera::new([-1.2, 1.6, 4.6], [0.0, 1.05, 0.0]));
        (frame.looks, frame.ground) = (vec![Look::Shadow, Look::Glow], Some(Ground::default()));
        frame.character(&characters[0], &poses.0, Transform::from_translation([0.7, 0.0, 0.0]));
        frame.character(&characters[1], &poses.1, Transform::from_translation([-0.7, 0.0, 0.0]));
        canvas.draw(&frame);
        canvas.text(Corner::BottomRight, "Space: punch");
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let read = |name| std::fs::read(std::path::Path::new(env!("OUT_DIR")).join(name));
    let (content, gpu) = (Content::load(&read("troll.skin")?, &read("moves.skin")?)?, Gpu::new()?);
    let script = (0..60).map(|frame| {
        let mut input = Input::new(0.04);
        input.pressed.extend([5, 28].contains(&frame).then_some(skin_render::Key::Char(' ')));
        input
    });
    match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => Ok(skin_render::run(&gpu, "Loaded content", game(&gpu, content))?),
        [flag, file] if flag == "--record" => {
            Ok(skin_render::record(&gpu, file, [540, 340], script, game(&gpu, content))?)
        }
        _ => Err("usage: dlc [--record FILE.gif]".into()),
    }
}

#[cfg(target_arch = "wasm32")]
fn main() {
    console_error_panic_hook::set_once();
}

/// The page calls this once it has fetched the files.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn play(troll: &[u8], moves: &[u8]) -> Result<(), wasm_bindgen::JsError> {
    let content = Content::load(troll, moves)?;
    skin_render::run_in_page("game", move |gpu| game(gpu, content));
    Ok(())
}
