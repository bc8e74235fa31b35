//! The arguments that say which model to read, and how.

use std::path::PathBuf;

use headerify::{Baked, Config, Warning};

use crate::failure::Failure;
use crate::options::OptionFlags;

#[derive(clap::Args)]
#[command(next_help_heading = "Conversion")]
pub struct ModelArgs {
    /// A glTF, FBX or Collada file, a zip that holds one, a .toml manifest, or a .skin file
    #[arg(help_heading = "Arguments", value_hint = clap::ValueHint::FilePath)]
    pub model: PathBuf,
    /// More files with clips for it, of its own rig or of any other
    #[arg(help_heading = "Arguments", value_name = "CLIP_FILE", value_hint = clap::ValueHint::FilePath)]
    clips_from: Vec<PathBuf>,
    #[command(flatten)]
    options: OptionFlags,
}

impl ModelArgs {
    pub fn config(&self) -> Config {
        self.options
            .apply(self.clips_from.iter().fold(Config::new(&self.model), Config::clips_from))
    }
}

/// Converts, and prints the warnings.
pub fn bake(config: &Config) -> Result<Baked, Failure> {
    let baked = config.bake()?;
    warn(baked.warnings());
    Ok(baked)
}

pub fn warn(warnings: &[Warning]) {
    for warning in warnings {
        eprintln!("warning: {warning}");
    }
}
