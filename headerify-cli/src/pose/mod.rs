//! `headerify pose`.

mod json;
mod obj;

use std::path::PathBuf;

use skin_runtime::Pose;

use crate::failure::Failure;
use crate::model::{self, ModelArgs};
use crate::output::{self, has_extension};
#[cfg(feature = "render")]
use crate::show::skin_on_gpu;
use crate::skinning::skin;
use crate::stance::StanceArgs;

const EXAMPLES: &str = "\
Examples:
  headerify pose hero.dae run.dae --clip run --time 0.25 -o run.obj
  headerify pose hero.toml --clip run --layer shoot --from Spine1 -o joints.json";

/// Write one pose: the skinned meshes as OBJ, or the joints as JSON
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct WritePose {
    /// The file to write
    #[arg(short, long, value_name = "FILE.obj|FILE.json")]
    output: PathBuf,
    /// Skin with the shader that games use
    #[arg(long)]
    gpu: bool,
    #[command(flatten)]
    stance: StanceArgs,
    #[command(flatten)]
    model: ModelArgs,
}

impl WritePose {
    pub fn run(self) -> Result<(), Failure> {
        let as_json = has_extension(&self.output, "json");
        if !as_json && !has_extension(&self.output, "obj") {
            return Err(Failure::Arguments(format!(
                "{}: the output must end in .obj or .json",
                self.output.display()
            )));
        }
        let baked = model::bake(&self.model.config())?;
        output::refuse_to_overwrite_input(&self.output, baked.inputs())?;
        let text = baked.with_model(|model| {
            let mut pose = Pose::new(model.skeleton());
            self.stance.resolve(model)?.apply(model, &mut pose);
            if as_json {
                return Ok::<_, Failure>(json::report(model, &pose));
            }
            let skinned = if self.gpu { skin_on_gpu(model, &pose)? } else { skin(model, &pose) };
            Ok(obj::Obj { model, pose: &pose, skinned: &skinned }.to_string())
        })?;
        output::save(&self.output, text.as_bytes())
    }
}

#[cfg(not(feature = "render"))]
fn skin_on_gpu(
    _: &skin_runtime::Model<'_>,
    _: &Pose<'_>,
) -> Result<Vec<Vec<skin_runtime::SkinnedVertex>>, Failure> {
    Err(Failure::without_render("--gpu needs"))
}
