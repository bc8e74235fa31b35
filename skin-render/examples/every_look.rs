//! Draws two `.skin` files in a web page, with the next look at each press of the space bar.
//! `scripts/web --check` steps through them on both of the browser's back ends.

fn main() {}

/// The page calls this once it has fetched the files.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn play(first: &[u8], second: &[u8]) -> Result<(), wasm_bindgen::JsError> {
    use skin_render::{Camera, Character, Frame, Ground, Look};
    use skin_runtime::{OwnedModel, Pose, Transform};

    let models = [OwnedModel::from_bytes(first)?.leak(), OwnedModel::from_bytes(second)?.leak()];
    skin_render::run_in_page("game", move |gpu| {
        let cast =
            models.map(|model| (Character::new(gpu, model.meshes()), Pose::new(model.skeleton())));
        let mut presses = 0;
        move |input: &skin_render::Input, canvas: &mut skin_render::Canvas| {
            presses += usize::from(input.is_pressed(' '));
            let mut frame = Frame::new(Camera::new([0.0, 1.2, 4.0], [0.0, 0.9, 0.0]));
            (frame.looks, frame.ground, frame.time) =
                (vec![Look::ALL[presses % Look::ALL.len()]], Some(Ground::default()), 1.0);
            for (character, pose) in &cast {
                frame.character(character, pose, Transform::IDENTITY);
            }
            canvas.draw(&frame);
        }
    });
    Ok(())
}
