//! `headerify render`.

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use skin_render::{Canvas, Gpu, Input, Look};
use skin_runtime::Model;

use super::framing::Framing;
use super::looks::{LookArgs, Looks};
use super::orbit::Orbit;
use super::studio::{Studio, lod_count};
use super::within;
use crate::failure::Failure;
use crate::model::{self, ModelArgs};
use crate::output::{self, has_extension};
use crate::stance::{Stance, StanceArgs};

const EXAMPLES: &str = "\
Examples:
  headerify render hero.dae -o rest.png
  headerify render hero.dae run.dae -o run.gif
  headerify render hero.toml --clip run --layer shoot --from Spine1 --look shadow -o shoot.gif
  headerify render hero.toml --clip run --time 0.2 --look toon --look outline --size 800x600 -o toon.png

It shows --clip, or else a clip file that was named. Failing both, a PNG shows the rest pose, and a GIF plays the first clip that moves
or turns the model once around.";

/// Seconds that a GIF of a still model takes to turn.
const TURNTABLE: f32 = 4.0;
/// A longer clip is cut, unless `--duration` asks for more.
const MAX_SECONDS: f32 = 60.0;

/// Draw one pose as a PNG, or a clip as a looping GIF
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Render {
    /// The file to write
    #[arg(short, long, value_name = "FILE.png|FILE.gif")]
    output: PathBuf,
    /// In pixels [default: 800x800, or 480x480 for a GIF]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// A GIF's frames a second
    #[arg(long, value_name = "RATE", default_value_t = 25.0, value_parser = within(1.0..=50.0))]
    fps: f32,
    /// A GIF's length [default: as long as it takes to loop]
    #[arg(long, value_name = "SECONDS", value_parser = within(0.02..=3600.0))]
    duration: Option<f32>,
    #[command(flatten)]
    stance: StanceArgs,
    #[command(flatten)]
    looks: LookArgs,
    #[command(flatten)]
    orbit: Orbit,
    #[command(flatten)]
    model: ModelArgs,
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |side: &str| side.parse().ok().filter(|side| (1..=8192).contains(side));
    let sides =
        text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("expected a width and a height from 1 to 8192, such as 800x600")
}

impl Render {
    pub fn run(self) -> Result<(), Failure> {
        let as_gif = has_extension(&self.output, "gif");
        if !as_gif && !has_extension(&self.output, "png") {
            let file = self.output.display();
            return Err(Failure::Arguments(format!("{file}: the output must end in .png or .gif")));
        }
        let baked = model::bake(&self.model.config())?;
        // `-o hero.png` is an easy way to lose a texture.
        output::refuse_to_overwrite_input(
            &self.output,
            baked.inputs().iter().cloned().chain(self.looks.files()),
        )?;
        baked.with_model(|model| {
            let stance = self.stance.resolve(model)?.or_named_clip(model, baked.clip_origins());
            let gpu = Gpu::new()?;
            let looks = self.looks.load(&gpu)?;
            if looks.on.contains(&Look::Weights) && stance.from.is_none() {
                return Err(Failure::Arguments("--look weights needs --from JOINT".to_owned()));
            }
            if looks.level > 0 && lod_count(model) == 1 {
                let message = "--level needs --levels, and a mesh that can be simplified";
                return Err(Failure::Arguments(message.to_owned()));
            }
            if as_gif {
                self.gif(&gpu, model, stance.or_first_clip(model), looks)
            } else {
                self.png(&gpu, model, &stance, looks)
            }
        })
    }

    fn png(
        &self,
        gpu: &Gpu,
        model: &Model<'_>,
        stance: &Stance,
        looks: Looks,
    ) -> Result<(), Failure> {
        let mut studio = Studio::new(gpu, model, looks, Framing::of_still(model, stance));
        studio.settle(model, stance);
        let mut canvas = Canvas::new(gpu, self.size.unwrap_or([800; 2]))?;
        let hull = &studio.framing.hull;
        let camera =
            self.orbit.camera(hull, self.orbit.distance(hull, studio.viewport(canvas.size())));
        studio.draw(&mut canvas, model, stance, camera, [stance.time, 0.0]);
        Ok(canvas.read()?.save(&self.output)?)
    }

    fn gif(
        &self,
        gpu: &Gpu,
        model: &Model<'_>,
        stance: Stance,
        mut looks: Looks,
    ) -> Result<(), Failure> {
        let [clip, layer] = stance.durations(model);
        let whole = loop_length(clip, layer, &looks.on);
        if whole > MAX_SECONDS && self.duration.is_none() {
            eprintln!(
                "warning: the GIF shows {MAX_SECONDS} of the clip's {whole} seconds; --duration sets that"
            );
        }
        let length = self.duration.unwrap_or(whole.min(MAX_SECONDS));
        looks.style.period = length / (length / looks.style.period).round().max(1.0);
        let mut studio = Studio::new(gpu, model, looks, Framing::of_clip(model, &stance));
        studio.settle(model, &stance);

        let frames = (length * self.fps).round().max(1.0) as u32;
        let dt = length / frames as f32;
        let turn = if clip + layer > 0.0 { 0.0 } else { 360.0 / frames as f32 };
        let orbit = |frame: u32| self.orbit.turned(turn * frame as f32);
        let (size, hull) = (self.size.unwrap_or([480; 2]), &studio.framing.hull);
        let distance = (0..frames)
            .map(|frame| orbit(frame).distance(hull, studio.viewport(size)))
            .fold(0.0, f32::max);
        // The layer plays a whole number of times and then waits, so that it too loops.
        let layer_end = if layer > 0.0 && layer < length {
            (length / layer + 1e-3).floor() * layer
        } else {
            length
        };

        let progress = ProgressBar::new(frames.into()).with_finish(ProgressFinish::AndClear);
        let style =
            ProgressStyle::with_template("drawing {wide_bar} {pos}/{len} frames, {eta} left");
        progress.set_style(style.expect("the template is valid"));
        let script = (0..frames).map(|_| Input::new(dt));
        Ok(skin_render::record(gpu, &self.output, size, script, |_, canvas| {
            let frame = progress.position() as u32;
            let time = frame as f32 * dt;
            let now = stance.later(model, time, time.min(layer_end));
            let camera = orbit(frame).camera(&studio.framing.hull, distance);
            studio.draw(canvas, model, &now, camera, [stance.time + time, dt]);
            progress.inc(1);
        })?)
    }
}

/// Seconds in a whole number of plays of the clip: enough for the layer, and for looks that would
/// flash if they were hurried.
fn loop_length(clip: f32, layer: f32, looks: &[Look]) -> f32 {
    let play = [clip, layer].into_iter().find(|&duration| duration > 0.0).unwrap_or(TURNTABLE);
    let needs = |look: &Look| match look {
        Look::Hue => 3.0,
        Look::Wobble => 1.5,
        _ => 0.0,
    };
    let min_seconds = looks.iter().map(needs).fold(layer, f32::max);
    play * (min_seconds / play - 1e-3).ceil().max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_is_whole_plays_of_the_clip() {
        assert_eq!(loop_length(0.75, 0.5, &[]), 0.75);
        assert_eq!(loop_length(0.75, 2.0, &[]), 2.25);
        assert_eq!(loop_length(0.0, 2.0, &[]), 2.0);
        assert_eq!(loop_length(2.0, 0.0, &[Look::Hue]), 4.0);
    }
}
