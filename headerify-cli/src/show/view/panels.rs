//! The viewer's text.

use skin_render::{Canvas, Corner, Look};
use skin_runtime::Model;

use super::{Viewer, keys};
use crate::show::studio::lod_count;

/// Characters in the timeline.
const TIMELINE: usize = 24;
/// In fewer pixels than these, the lists of keys would cover the model and each other.
const MIN_SIZE_FOR_KEYS: [u32; 2] = [560, 400];

impl Viewer {
    pub(super) fn write_panels(&self, model: &Model<'_>, canvas: &mut Canvas) {
        canvas.text(Corner::TopLeft, &self.status(model));
        let is_large_enough =
            canvas.size().into_iter().zip(MIN_SIZE_FOR_KEYS).all(|(has, needs)| has >= needs);
        if let Some(error) = &self.error {
            canvas
                .text(Corner::BottomLeft, &format!("This is the last good model.\nerror: {error}"));
        } else if self.notice.1 > 0.0 {
            canvas.text(Corner::BottomLeft, &self.notice.0);
        } else if is_large_enough {
            canvas.text(Corner::BottomLeft, if self.help { keys::HELP } else { "H  keys" });
        }
        // The UV layout is where the list would be.
        if self.help && is_large_enough && !self.studio.looks.on.contains(&Look::Uv) {
            canvas.text(Corner::TopRight, &self.look_list());
        }
    }

    fn status(&self, model: &Model<'_>) -> String {
        let (stance, clips) = (&self.stance, model.clips());
        let [duration, layer_duration] = stance.durations(model);
        let name =
            |index: usize| format!("{} ({}/{})", clips[index].name(), index + 1, clips.len());
        let mut lines =
            vec![format!("clip   {}", stance.clip.map_or("rest pose".to_owned(), name))];
        if duration > 0.0 {
            let paused = if self.paused { "  paused" } else { "" };
            let played = (stance.time / duration * TIMELINE as f32) as usize;
            lines.push(format!("time   {:.2} / {duration:.2} s{paused}", stance.time));
            lines.push(format!("       {:·<TIMELINE$}", "#".repeat(played.min(TIMELINE))));
        }
        if let Some(layer) = stance.layer {
            lines.push(format!("layer  {}", name(layer)));
            lines.push(format!("time   {:.2} / {layer_duration:.2} s", stance.layer_time));
            lines.push(format!("weight {:.1}", stance.weight));
        }
        if stance.layer.is_some()
            || stance.from.is_some()
            || self.studio.looks.on.contains(&Look::Weights)
        {
            let from =
                stance.from.map_or("every joint", |joint| model.skeleton().joint_name(joint));
            lines.push(format!("from   {from}"));
        }
        if lod_count(model) > 1 {
            let number = self.studio.looks.level.min(lod_count(model) - 1);
            let levels =
                model.meshes().iter().filter_map(|mesh| mesh.levels().take(number + 1).last());
            let triangles: usize = levels.clone().map(|level| level.indices().len() / 3).sum();
            let error = levels.map(|level| level.error()).fold(0.0, f32::max);
            lines.push(format!("level  {number}: {triangles} triangles, error {error:.4}"));
        }
        lines.join("\n")
    }

    fn look_list(&self) -> String {
        let line = |(key, look): (char, Look)| {
            let on = if self.studio.looks.on.contains(&look) { "on" } else { "" };
            format!("{}  {:9}{on:2}", key.to_ascii_uppercase(), look.name())
        };
        keys::LOOKS.map(line).join("\n")
    }
}
