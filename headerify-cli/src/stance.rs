//! The arguments that choose a pose.

use headerify::internal::{JointNames, nearest, one_line};
use skin_runtime::{Clip, Joint, Mask, Model, Pose};

use crate::failure::Failure;

#[derive(clap::Args)]
#[command(next_help_heading = "Pose")]
pub struct StanceArgs {
    /// The clip to play [default: the rest pose]
    #[arg(long, value_name = "NAME|INDEX")]
    clip: Option<String>,
    /// The time in that clip; times outside it clamp
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = finite, allow_negative_numbers = true)]
    time: f32,
    /// A clip to lay over it
    #[arg(long, value_name = "NAME|INDEX")]
    layer: Option<String>,
    /// The joint whose subtree the layer moves [default: every joint]
    #[arg(long, value_name = "JOINT")]
    from: Option<String>,
    /// The time in the layer [default: --time]
    #[arg(long, value_name = "SECONDS", requires = "layer", value_parser = finite, allow_negative_numbers = true)]
    layer_time: Option<f32>,
    /// How strongly the layer shows, from 0 to 1
    #[arg(long, value_name = "W", default_value_t = 1.0, requires = "layer", value_parser = weight)]
    weight: f32,
}

fn finite(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or("expected a number")
}

fn weight(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|weight| (0.0..=1.0).contains(weight))
        .ok_or("expected a number from 0 to 1")
}

/// A pose of one model. Clips are indices into the model's.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    pub clip: Option<usize>,
    pub time: f32,
    pub layer: Option<usize>,
    pub from: Option<Joint>,
    pub layer_time: f32,
    pub weight: f32,
}

impl StanceArgs {
    pub fn resolve(&self, model: &Model<'_>) -> Result<Stance, Failure> {
        let skeleton = model.skeleton();
        let joint = |name: &str| {
            let names = skeleton.joints().map(|joint| skeleton.joint_name(joint));
            let index =
                JointNames::new(names).find(name).map_err(|help| missing("joint", name, help))?;
            Ok::<_, Failure>(skeleton.joints().nth(index).expect("the index is that of a name"))
        };
        Ok(Stance {
            clip: self.clip.as_deref().map(|name| find_clip(model.clips(), name)).transpose()?,
            time: self.time,
            layer: self.layer.as_deref().map(|name| find_clip(model.clips(), name)).transpose()?,
            from: self.from.as_deref().map(joint).transpose()?,
            layer_time: self.layer_time.unwrap_or(self.time),
            weight: self.weight,
        })
    }
}

impl Stance {
    pub fn apply(&self, model: &Model<'_>, pose: &mut Pose<'_>) {
        match self.clip {
            Some(clip) => pose.sample(model.clips()[clip], self.time),
            None => pose.reset(),
        }
        if let Some(layer) = self.layer {
            pose.layer(
                model.clips()[layer],
                self.layer_time,
                &self.from.map_or(Mask::ALL, Mask::subtree),
                self.weight,
            );
        }
    }
}

/// By name, or else by index.
fn find_clip(clips: &[&Clip<'_>], name: &str) -> Result<usize, Failure> {
    let by_index = || name.parse().ok().filter(|&index: &usize| index < clips.len());
    clips.iter().position(|clip| clip.name() == name).or_else(by_index).ok_or_else(|| {
        let help = nearest(name, clips.iter().map(|clip| clip.name()));
        missing(
            "clip",
            name,
            help.or_else(|| {
                clips.is_empty().then(|| "the model has no clips; add a clip file".to_owned())
            }),
        )
    })
}

fn missing(what: &str, name: &str, help: Option<String>) -> Failure {
    let help = help.unwrap_or_else(|| format!("`headerify inspect` lists the {what}s"));
    Failure::Input(format!("the model has no {what} `{name}`\nhelp: {}", one_line(&help)))
}
