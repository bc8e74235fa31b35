//! One picture of a model, for `render` and `view` alike.

use skin_render::{Camera, Canvas, Character, Frame, Gpu, Look};
use skin_runtime::{Mask, Model, Pose};

use super::framing::{Framing, Staging};
use super::looks::Looks;
use crate::stance::Stance;

/// A model on the GPU, and how it is shown.
pub struct Studio {
    character: Character,
    pub looks: Looks,
    pub framing: Framing,
}

/// The most levels of detail that any mesh has, with the whole one.
pub fn level_count(model: &Model<'_>) -> usize {
    model.meshes().iter().map(|mesh| mesh.levels().len()).fold(1, usize::max)
}

impl Studio {
    /// Says which textures cannot be shown.
    pub fn new(gpu: &Gpu, model: &Model<'_>, mut looks: Looks, framing: Framing) -> Self {
        let character = Character::new(gpu, model.meshes());
        for warning in character.warnings() {
            eprintln!("warning: {}", headerify::internal::one_line(&warning.to_string()));
        }
        if model.meshes().is_empty() {
            looks.on.push(Look::Bones);
        }
        Self { character, looks, framing }
    }

    /// The width and height that the model has, in shorter sides of the picture: all that the UV
    /// layout leaves.
    pub fn room(&self, [width, height]: [u32; 2]) -> [f32; 2] {
        let panel = if self.looks.on.contains(&Look::Uv) { height.min(width * 3 / 5) } else { 0 };
        [width - panel, height].map(|side| side as f32 / width.min(height) as f32)
    }

    /// `time` is for the looks that move.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        model: &Model<'_>,
        stance: &Stance,
        camera: Camera,
        time: f32,
    ) {
        let mut pose = Pose::new(model.skeleton());
        stance.apply(model, &mut pose);
        let Staging { placement, ground } = self.framing.stage(model, stance, &pose);

        let mut frame = Frame::new(camera);
        frame.ground = self.looks.on.contains(&Look::Shadow).then_some(ground);
        frame.looks.clone_from(&self.looks.on);
        frame.style = self.looks.style;
        frame.sky = self.looks.sky;
        if self.looks.on.contains(&Look::Sky) {
            // At full strength they would drown its colours.
            frame
                .lights
                .iter_mut()
                .flat_map(|light| &mut light.color)
                .for_each(|part| *part /= 2.0);
        }
        frame.lightmap = self.looks.lightmap.as_ref();
        frame.mask = stance.from.map_or(Mask::ALL, Mask::subtree);
        frame.time = time;
        frame.character(&self.character, &pose, placement).level(self.looks.level);
        canvas.draw(&frame);
    }
}
