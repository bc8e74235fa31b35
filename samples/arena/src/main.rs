//! A character runs over hills, strafes, jumps, rolls, and shoots and strikes at a drone.
//!
//! Start at `player/`, which animates. Only `controls.rs`, `script.rs` and `scene/` know of the
//! window and the renderer.

mod controls;
mod drone;
mod game;
mod player;
mod scene;
mod script;
mod terrain;
#[cfg(test)]
mod tests;

mod hero {
    include!(concat!(env!("OUT_DIR"), "/hero.rs"));
}

mod moves {
    include!(concat!(env!("OUT_DIR"), "/moves.rs"));
}

mod scarf {
    include!(concat!(env!("OUT_DIR"), "/scarf.rs"));
}

use std::path::PathBuf;

use clap::Parser;
use skin_render::{Canvas, Error, Gpu, Input};

/// Run over hills, and fight a drone.
#[derive(Parser)]
#[command(after_help = controls::HELP)]
struct Arguments {
    /// Open no window: play a fixed script, and write it as this GIF
    #[arg(long, value_name = "FILE.gif")]
    record: Option<PathBuf>,
}

fn main() -> Result<(), Error> {
    let arguments = Arguments::parse();
    let gpu = Gpu::new()?;
    let mut game = game::Game::new();
    let mut scene = scene::Scene::new(&gpu);

    let frame = |input: &Input, canvas: &mut Canvas| {
        game.update(&controls::read(input), input.dt);
        scene.draw(canvas, &game, input.dt);
    };
    match arguments.record {
        Some(file) => skin_render::record(&gpu, file, [640, 400], script::inputs(0.04), frame),
        None => skin_render::run(&gpu, "Arena", frame),
    }
}
