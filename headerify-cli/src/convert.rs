//! `headerify convert`.

use std::path::{Path, PathBuf};

use headerify::Baked;

use crate::failure::Failure;
use crate::model::{self, ModelArgs};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  headerify convert hero.dae run.dae -o src/hero.rs
  headerify convert hero.toml -o src/hero.rs --check
  headerify convert hero.glb run.fbx -o assets/hero.skin";

/// Write a model as Rust source, or as a .skin file that a game loads
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Convert {
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE.rs|FILE.skin")]
    output: Option<PathBuf>,
    /// Write nothing, and exit 1 if the output file is missing or stale
    #[arg(long, requires = "output")]
    check: bool,
    /// Wrap the items in `pub mod NAME`
    #[arg(long, value_name = "NAME", value_parser = module_name)]
    module: Option<String>,
    #[command(flatten)]
    model: ModelArgs,
}

fn module_name(name: &str) -> Result<String, &'static str> {
    headerify::internal::is_identifier(name)
        .then(|| name.to_owned())
        .ok_or("expected a Rust identifier")
}

impl Convert {
    pub fn run(self) -> Result<(), Failure> {
        let config = self.module.into_iter().fold(self.model.config(), headerify::Config::module);
        let baked = model::bake(&config)?;
        let Some(file) = self.output else { return output::print(baked.to_source().as_bytes()) };
        if self.check {
            return check(&file, &baked);
        }
        output::refuse_to_overwrite_input(&file, baked.inputs())?;
        Ok(output::uninterrupted(&file, || baked.write(&file))?)
    }
}

fn check(file: &Path, baked: &Baked) -> Result<(), Failure> {
    let is_current = if output::has_extension(file, "skin") {
        std::fs::read(file).map(|old| old == baked.as_bytes())
    } else {
        // Line ends do not count, since git changes them on Windows.
        std::fs::read_to_string(file).map(|old| old.lines().eq(baked.to_source().lines()))
    };
    let problem = match is_current {
        Ok(true) => return Ok(()),
        Ok(false) => "is stale".to_owned(),
        Err(error) => format!("cannot be read: {error}"),
    };
    Err(Failure::Input(format!(
        "{}: {problem}\nhelp: run the same command without --check",
        file.display()
    )))
}
