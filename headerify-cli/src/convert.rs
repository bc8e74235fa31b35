//! `headerify convert`.

use std::path::{Path, PathBuf};

use crate::failure::Failure;
use crate::model::{self, ModelArgs};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  headerify convert hero.dae run.dae -o src/hero.rs
  headerify convert hero.toml -o src/hero.rs --check";

/// Write a model as Rust source
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Convert {
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE.rs")]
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
            return check(&file, &baked.to_source());
        }
        output::spare(&file, baked.inputs())?;
        Ok(output::uninterrupted(&file, || baked.write(&file))?)
    }
}

/// Line ends do not count, since git changes them on Windows.
fn check(file: &Path, source: &str) -> Result<(), Failure> {
    let fault = match std::fs::read_to_string(file) {
        Ok(old) if old.lines().eq(source.lines()) => return Ok(()),
        Ok(_) => "is stale".to_owned(),
        Err(error) => format!("cannot be read: {error}"),
    };
    Err(Failure::Input(format!(
        "{}: {fault}\nhelp: run the same command without --check",
        file.display()
    )))
}
