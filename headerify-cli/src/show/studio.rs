//! One picture of a model, for `render` and `view` alike.

use skin_render::{Camera, Canvas, Character, Frame, Gpu, Look};
use skin_runtime::{Heap, Mask, Model, Pose, Springs};

use super::framing::{Framing, Staging};
use super::looks::Looks;
use crate::stance::Stance;

/// A model on the GPU, and how it is shown.
pub struct Studio {
    character: Character,
    springs: Springs,
    pub looks: Looks,
    pub framing: Framing,
}

/// The most LODs that any mesh has, counting the full mesh.
pub fn lod_count(model: &Model<'_>) -> usize {
    model.meshes().iter().map(|mesh| mesh.levels().len()).fold(1, usize::max)
}

impl Studio {
    /// Warns of the textures that cannot be shown.
    pub fn new(gpu: &Gpu, model: &Model<'_>, mut looks: Looks, framing: Framing) -> Self {
        let character = Character::new(gpu, model.meshes());
        for warning in character.warnings() {
            eprintln!("warning: {}", headerify::internal::one_line(&warning.to_string()));
        }
        if model.meshes().is_empty() {
            looks.on.push(Look::Bones);
        }
        Self { character, springs: Springs::new(model.skeleton()), looks, framing }
    }

    /// The width and height left for the model beside the UV layout, as multiples of the picture's
    /// shorter side.
    pub fn viewport(&self, [width, height]: [u32; 2]) -> [f32; 2] {
        let panel = if self.looks.on.contains(&Look::Uv) { height.min(width * 3 / 5) } else { 0 };
        [width - panel, height].map(|side| side as f32 / width.min(height) as f32)
    }

    /// Warms up spring bones by simulating the seconds before a stance.
    pub fn settle(&mut self, model: &Model<'_>, stance: &Stance) {
        const STEP: f32 = 1.0 / 60.0;
        for frame in
            (0..120_u8).rev().filter(|_| skin_runtime::internal::spring_slots(model.skeleton()) > 0)
        {
            let before = -STEP * f32::from(frame);
            self.pose(model, &stance.later(model, before, before), STEP);
        }
    }

    fn pose<'a>(
        &mut self,
        model: &Model<'a>,
        stance: &Stance,
        dt: f32,
    ) -> (Pose<'a, Heap>, Staging) {
        let mut pose = Pose::new(model.skeleton());
        stance.apply(model, &mut pose);
        let staging = self.framing.stage(model, stance, &pose);
        self.springs.update(&mut pose, staging.placement, dt);
        (pose, staging)
    }

    /// `time` is for the looks that move, and `dt` for spring bones.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        model: &Model<'_>,
        stance: &Stance,
        camera: Camera,
        [time, dt]: [f32; 2],
    ) {
        let (pose, Staging { placement, ground }) = self.pose(model, stance, dt);

        let mut frame = Frame::new(camera);
        frame.ground = self.looks.on.contains(&Look::Shadow).then_some(ground);
        frame.looks.clone_from(&self.looks.on);
        frame.style = self.looks.style;
        frame.sky = self.looks.sky;
        if self.looks.on.contains(&Look::Sky) {
            // At full strength the lights would drown the sky's colours.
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
