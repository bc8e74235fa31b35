//! A crowd in which every character plays its own clips, drawn in four ways.

mod actor;
mod cpu_skinning;
mod paint;
mod pipeline;
mod show;
mod stage;

mod hero {
    include!(concat!(env!("OUT_DIR"), "/hero.rs"));
}

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Parser;
use skin_render::{Canvas, Corner, Error, Gpu, Input};

use show::{Mode, Show, Times};

const SLOWEST_FRAME: Duration = Duration::from_secs(15);

/// A crowd in which every character plays its own clips. Keys 1 to 4 choose how it is drawn.
#[derive(Parser)]
struct Arguments {
    /// How many characters there are
    #[arg(short = 'n', long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// How many pixels a level of detail may stray from the whole mesh
    #[arg(long, default_value_t = 1.0, value_name = "PIXELS")]
    max_error: f32,
    /// Open no window: print each way's time and triangles, and write this picture. With no display, it is crowd.png
    #[arg(short, long, value_name = "FILE.png")]
    output: Option<PathBuf>,
}

fn main() -> Result<(), Error> {
    let arguments = Arguments::parse();
    let gpu = Gpu::new()?;
    let show = |count| Show::new(&gpu, count, arguments.max_error);
    let count = arguments.count as usize;
    if let Some(picture) = &arguments.output {
        return measure(&gpu, show, count, picture);
    }
    match play(&gpu, &mut show(count)) {
        Err(error) if error.is_no_display() => measure(&gpu, show, count, Path::new("crowd.png")),
        outcome => outcome,
    }
}

fn play(gpu: &Gpu, show: &mut Show) -> Result<(), Error> {
    let (mut mode, mut shown) = (Mode::GpuCulling, Times::default());
    let (mut recent, mut since, mut triangles) = (Vec::new(), Instant::now(), 0);
    skin_render::run(gpu, "Crowd", |input, canvas| {
        let chosen = ('1'..).zip(Mode::ALL).find(|&(key, _)| input.is_pressed(key));
        if let Some((_, chosen)) = chosen {
            (mode, shown) = (chosen, Times::default());
            recent.clear();
        }
        recent.push(show.frame(input, mode, canvas));
        // Figures that change in every frame cannot be read.
        if shown == Times::default() || since.elapsed() > Duration::from_millis(500) {
            (shown, since) = (Times::median(&mut recent), Instant::now());
            triangles = show.triangles(mode);
            recent.clear();
        }
        let text = format!("{} characters, {triangles} triangles\n{mode}\n{shown}", show.count());
        canvas.text(Corner::TopLeft, &text);
        let keys = ('1'..).zip(Mode::ALL).map(|(key, mode)| format!("{key} {mode}   "));
        canvas.text(Corner::BottomLeft, &(keys.collect::<String>() + "drag and scroll to look"));
    })
}

/// Prints each mode's figures, and draws the picture in the last.
///
/// A software adapter would take an hour to draw a large crowd whole. So those modes start with a
/// small crowd, and stop short of `count` once a frame is too slow. Their line then says so.
fn measure(
    gpu: &Gpu,
    show: impl Fn(usize) -> Show,
    count: usize,
    picture: &Path,
) -> Result<(), Error> {
    let mut canvas = Canvas::new(gpu, [1280, 720])?;
    let mut report = format!("{count} characters on {}", gpu.device().adapter_info().name);
    println!("{report}");
    for mode in Mode::ALL {
        let mut crowd = show(if mode == Mode::GpuCulling { count } else { count.min(100) });
        let mut times = time(&mut crowd, mode, &canvas);
        while crowd.count() < count {
            let affordable = crowd.count() as f64 * SLOWEST_FRAME.div_duration_f64(times.frame);
            if affordable < count.min(crowd.count() * 10) as f64 {
                break;
            }
            crowd = show(count.min(crowd.count() * 10));
            times = time(&mut crowd, mode, &canvas);
        }
        let mut line = format!("{mode:<13} {times}, {} triangles", crowd.triangles(mode));
        if crowd.count() < count {
            line += &format!(" (only {} characters: more are too slow)", crowd.count());
        }
        println!("{line}");
        report = format!("{report}\n{line}");
    }
    canvas.text(Corner::TopLeft, &report);
    canvas.read()?.save(picture)?;
    println!("wrote {}", picture.display());
    Ok(())
}

/// Plays for about a second, or for one frame if that takes longer.
fn time(show: &mut Show, mode: Mode, canvas: &Canvas) -> Times {
    // In the first frame the driver compiles shaders, and buffers grow.
    show.frame(&Input::new(0.0), mode, canvas);
    let (start, mut times) = (Instant::now(), Vec::new());
    while start.elapsed() < Duration::from_secs(1) {
        times.push(show.frame(&Input::new(1.0 / 60.0), mode, canvas));
    }
    Times::median(&mut times)
}
