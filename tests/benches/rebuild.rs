//! A build script's time after one of 20 clip files changes, against its time with no cache.
//!
//! `cargo bench --bench rebuild -- [MODEL CLIP_FILE...]` fills the 20 from the clip files in turn, and
//! changes one by giving it the next one's bytes. With no files it uses the sample character.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

const FILES: usize = 20;
const SAMPLE: [&str; 7] = ["hero", "idle", "walk", "run", "aim", "shoot", "reload"];

fn main() -> std::io::Result<()> {
    // Cargo runs a benchmark in its package's folder, and adds `--bench`.
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut names: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with("--")).collect();
    if names.len() < 3 {
        names = SAMPLE.map(|name| format!("samples/assets/{name}.dae")).into();
    }
    let (model, clips) = (root.join(&names[0]), &names[1..]);
    let clip = |index: usize| root.join(&clips[index % clips.len()]);

    let folder = tempfile::tempdir()?;
    let out = folder.path().join("out");
    let files: Vec<PathBuf> =
        (0..FILES).map(|at| folder.path().join(format!("clip{at}"))).collect();
    for (index, file) in files.iter().enumerate() {
        fs::write(file, fs::read(clip(index))?)?;
    }
    let build = || {
        let mut script = Command::new(env!("CARGO_BIN_EXE_build_script"));
        script.arg(&model).args(&files).env("OUT_DIR", &out).stdout(Stdio::null());
        let start = Instant::now();
        assert!(script.status().is_ok_and(|status| status.success()), "the build script failed");
        start.elapsed().as_secs_f64()
    };

    // Each kind of clip is changed in turn, so that neither the longest nor the shortest decides.
    let (mut full, mut again, rounds) = (0.0, 0.0, clips.len().max(6));
    for (round, file) in files.iter().enumerate().take(rounds) {
        fs::create_dir(&out)?;
        full += build();
        fs::write(file, fs::read(clip(round + 1))?)?;
        again += build();
        fs::write(file, fs::read(clip(round))?)?;
        fs::remove_dir_all(&out)?;
    }
    let [full, again] = [full, again].map(|seconds| seconds * 1e3 / rounds.min(FILES) as f64);
    println!("with no cache          {full:>8.0} ms");
    println!("after one clip changes {again:>8.0} ms");
    println!("It takes {:.2} of the time. Target: at most 0.20.", again / full);
    Ok(())
}
