//! The size and the error of packed clips, and how long a model's `.skin` file takes to load.
//!
//! `cargo bench --bench clips -- [MODEL [CLIP_FILE...]]`. With no files it uses the sample character.

mod accuracy;

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use headerify::{Baked, Config, Error};
use skin_runtime::OwnedModel;

/// The reference conversion's budget, as a fraction of the default one.
const REFERENCE: f64 = 1.0 / 64.0;

fn main() -> Result<(), Error> {
    // Cargo runs a benchmark in its package's folder, and adds `--bench`.
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut files: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with("--")).collect();
    if files.is_empty() {
        files = ["hero", "walk", "reload"].map(|name| format!("samples/assets/{name}.dae")).into();
    }
    let clip_files = files[1..].iter().map(|file| root.join(file));
    let config = clip_files.fold(Config::new(root.join(&files[0])), Config::clips_from);

    let start = Instant::now();
    let baked = config.bake()?;
    let budget = f64::from(baked.error_budget());
    println!("converted in {:.0?}, with a budget of {:.2} mm\n", start.elapsed(), budget * 1000.0);
    loading(baked.as_bytes());
    sizes(&baked, &config.max_error(budget * REFERENCE).bake()?);
    Ok(())
}

fn loading(file: &[u8]) {
    let (start, mut least) = (Instant::now(), [Duration::MAX; 2]);
    while start.elapsed() < Duration::from_secs(2) {
        least[0] = least[0].min(timed(|| black_box(file).to_vec()));
        least[1] = least[1]
            .min(timed(|| OwnedModel::from_bytes(black_box(file)).expect("it was just written")));
    }
    let ([copy, load], bytes) = (least, file.len());
    let ratio = load.div_duration_f64(copy);
    println!(
        "its .skin file of {bytes} bytes loads in {load:.1?}, which is {ratio:.2} times a copy's {copy:.1?}\n"
    );
}

/// Dropping the result does not count.
fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let _result = black_box(work());
    start.elapsed()
}

fn sizes(baked: &Baked, reference: &Baked) {
    println!(
        "{:<32}{:>9}{:>14}{:>14}{:>14}",
        "clip", "bytes", "reported, mm", "worst, mm", "mean, mm"
    );
    reference.with_model(|wanted| {
        for (index, (clip, report)) in wanted.clips().iter().zip(baked.clip_reports()).enumerate() {
            let measured = baked.with_model(|got| accuracy::of(got, wanted, index));
            let errors = [report.max_error, measured.worst, measured.mean]
                .map(|error| format!("{:>14.2}", error * 1000.0));
            println!("{:<32}{:>9}{}", clip.name(), report.bytes, errors.concat());
        }
    });
    println!(
        "{:<32}{:>9}",
        "in all",
        baked.clip_reports().map(|report| report.bytes).sum::<usize>()
    );
}
