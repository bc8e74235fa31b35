//! The `headerify` program: arguments and output.

mod convert;
mod failure;
mod inspect;
mod model;
mod options;
mod output;
mod pose;
#[cfg(feature = "render")]
mod show;
mod skinning;
mod stance;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use failure::Failure;

const EXAMPLES: &str = "\
Examples:
  headerify view hero.dae run.dae                      look at a character and a clip
  headerify inspect hero.dae run.dae                   list its joints, meshes and clips
  headerify convert hero.dae run.dae -o src/hero.rs    write it as Rust
  headerify convert hero.toml -o src/hero.rs --check   fail if that file is stale
  headerify render hero.toml --clip run -o run.gif     draw a clip

Exit status: 0 on success, 1 for bad input, 2 for bad arguments.";

/// Turns glTF, FBX and Collada characters into static Rust source.
#[derive(Parser)]
#[command(name = "headerify", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Convert(convert::Convert),
    Inspect(inspect::Inspect),
    Pose(pose::WritePose),
    #[cfg(feature = "render")]
    Render(show::Render),
    #[cfg(feature = "render")]
    View(show::View),
    #[cfg(not(feature = "render"))]
    #[command(hide = true, alias = "view")]
    Render {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<std::ffi::OsString>,
    },
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  headerify completions bash > ~/.local/share/bash-completion/completions/headerify"
    )]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Convert(command) => command.run(),
        Command::Inspect(command) => command.run(),
        Command::Pose(command) => command.run(),
        #[cfg(feature = "render")]
        Command::Render(command) => command.run(),
        #[cfg(feature = "render")]
        Command::View(command) => command.run(),
        #[cfg(not(feature = "render"))]
        Command::Render { .. } => Err(Failure::without_render("`render` and `view` need")),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "headerify", &mut script);
            output::print(&script)
        }
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
