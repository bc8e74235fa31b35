//! GPU times for posing a crowd, for drawing it skinned, and for culling it.
//!
//! ```sh
//! cargo bench -p headerify-tests --bench gpu -- [MODEL [CLIP_FILE...]] [--posed N] [--drawn N] [--culled N] [--only PART]
//! ```

mod culling;
mod drawing;
mod posing;
mod timer;

use std::error::Error;
use std::path::PathBuf;

use clap::Parser;
use headerify::Config;

use timer::Timer;

#[derive(Parser)]
struct Arguments {
    /// A model or manifest, then any clip files. Relative paths start at the workspace's root
    #[arg(default_value = "samples/assets/hero.toml")]
    files: Vec<PathBuf>,
    /// How many characters are posed
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(1..))]
    posed: u32,
    /// How many characters are drawn [default: 10000, or 100 on a software adapter]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    drawn: Option<u32>,
    /// How many characters a culled frame has [default: 100000, or 500 on a software adapter]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    culled: Option<u32>,
    /// Measure only these parts
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
    /// Cargo passes this to a benchmark. Without it, this is a quick run that checks that all works
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Posing,
    Drawing,
    /// A culled frame, on the GPU
    Frame,
    /// A culled frame, on the CPU, for as many characters as are posed
    Cpu,
}

fn main() -> Result<(), Box<dyn Error>> {
    // `cargo test` passes a test harness's options instead.
    let measuring = std::env::args().any(|argument| argument == "--bench");
    let arguments = if measuring {
        Arguments::parse()
    } else {
        Arguments::parse_from(["gpu", "--posed=50", "--drawn=2", "--culled=3"])
    };
    // Cargo runs a benchmark in its package's folder.
    std::env::set_current_dir("..")?;
    let (model, clip_files) = arguments.files.split_first().expect("there is a default");
    let baked =
        clip_files.iter().fold(Config::new(model), Config::clips_from).levels(true).bake()?;

    let timer = Timer::new()?;
    let adapter = timer.device.adapter_info();
    println!(
        "{} ({:?}, {} {})",
        adapter.name, adapter.backend, adapter.driver, adapter.driver_info
    );
    let software = adapter.device_type == wgpu::DeviceType::Cpu;
    if software {
        println!("This adapter is software, so these times say nothing about a GPU.");
    }
    baked.with_model(|model| {
        let (has_clips, has_meshes) = (!model.clips().is_empty(), !model.meshes().is_empty());
        if !has_clips || !has_meshes {
            println!("\nThe model lacks clips or meshes, so what needs them is not measured.");
        }
        let wants = |part| arguments.only.is_empty() || arguments.only.contains(&part);
        if wants(Part::Posing) && has_clips {
            posing::measure(&timer, model, arguments.posed as usize);
        }
        if wants(Part::Drawing) && has_meshes {
            let count = arguments.drawn.unwrap_or(if software { 100 } else { 10_000 });
            drawing::measure(&timer, model, count);
        }
        if wants(Part::Frame) && has_clips && has_meshes {
            let count = arguments.culled.unwrap_or(if software { 500 } else { 100_000 });
            culling::measure_frame(&timer, model, count as usize);
        }
        if wants(Part::Cpu) && has_clips && has_meshes {
            culling::measure_cpu(&timer, model, arguments.posed as usize);
        }
    });
    Ok(())
}
