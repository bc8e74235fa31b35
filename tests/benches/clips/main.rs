//! Format 2's clips against format 1's, in the same run: size, error, and time to bake and to pose.
//!
//! `cargo bench --bench clips -- [MODEL [CLIP_FILE...]]` layers the last clip over the one before,
//! from the joint `Spine1` or else from the middle joint. With no files it uses the sample character.

mod accuracy;
mod posing;

use std::path::Path;
use std::time::Instant;

use headerify::{Baked, Config, Error};

/// The reference conversion's budget, as a part of the default one.
const REFERENCE: f64 = 1.0 / 64.0;

fn main() -> Result<(), Error> {
    // Cargo runs a benchmark in its package's folder, and adds `--bench`.
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut files: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with("--")).collect();
    if files.is_empty() {
        files = ["hero", "walk", "reload"].map(|name| format!("samples/assets/{name}.dae")).into();
    }
    let clip_files = files[1..].iter().map(|file| root.join(file));
    let new = clip_files.fold(Config::new(root.join(&files[0])), Config::clips_from);
    let configs = [new.clone().format_1_clips(), new];

    let mut seconds = [f64::MAX; 2];
    for _ in 0..3 {
        for (config, least) in configs.iter().zip(&mut seconds) {
            let start = Instant::now();
            config.bake()?;
            *least = least.min(start.elapsed().as_secs_f64());
        }
    }
    let [old, new] = [configs[0].bake()?, configs[1].bake()?];
    let budget = f64::from(new.error_budget());
    let reference = configs[0].clone().max_error(budget * REFERENCE).bake()?;
    println!("the budget is {:.2} mm; each pair is format 1, then format 2", budget * 1000.0);
    println!("reading and baking: {:.0} and {:.0} ms\n", seconds[0] * 1000.0, seconds[1] * 1000.0);
    sizes([&old, &new], &reference);
    old.with_model(|old| new.with_model(|new| posing::compare([old, new])));
    Ok(())
}

fn sizes(formats: [&Baked; 2], reference: &Baked) {
    println!(
        "{:<32}{:>18}{:>14}{:>14}{:>14}",
        "clip", "bytes", "reported, mm", "worst, mm", "mean, mm"
    );
    let mut totals = [0; 2];
    reference.with_model(|wanted| {
        for (index, clip) in wanted.clips().iter().enumerate() {
            let [old, new] =
                formats.map(|baked| baked.clip_reports().nth(index).expect("the same clips"));
            let [was, is] =
                formats.map(|baked| baked.with_model(|got| accuracy::of(got, wanted, index)));
            let pair = |old: f32, new: f32| format!("{:>7.2}{:>7.2}", old * 1000.0, new * 1000.0);
            let errors = [
                pair(old.max_error, new.max_error),
                pair(was.worst, is.worst),
                pair(was.mean, is.mean),
            ];
            println!("{:<32}{:>9}{:>9}{}", clip.name(), old.bytes, new.bytes, errors.concat());
            totals = [totals[0] + old.bytes, totals[1] + new.bytes];
        }
    });
    println!("{:<32}{:>9}{:>9}", "in all", totals[0], totals[1]);
}
