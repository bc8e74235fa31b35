//! How the time and peak memory of a conversion grow with its input, and how soon a bomb is refused.
//!
//! `cargo bench -p headerify-tests --bench scaling [-- WORD]` runs the cases whose name holds the
//! word. Each conversion is a process of its own, and the quickest of three counts. Processor time and
//! peak memory come from `/proc`, so other systems show the time on the clock and no memory.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/reading/support/dae.rs"]
mod dae;
mod fbx;
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../../tests/reading/fbx/writer/mod.rs"]
mod fbx_writer;
mod glb;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/reading/support/gltf.rs"]
mod gltf;
mod inputs;
#[path = "../../tests/reading/support/zip.rs"]
mod zip;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use dae::{Dae, TRIANGLE};
use inputs::Shape;

/// Names the file that a child process converts.
const CHILD: &str = "HEADERIFY_BENCH_FILE";

type Case = (&'static str, fn() -> Vec<u8>);

const CASES: &[Case] = &[
    ("skinned mesh, 100,000 vertices", || inputs::grid(100_000, Shape::Skinned).into()),
    ("skinned mesh, 1,000,000 vertices", || inputs::grid(1_000_000, Shape::Skinned).into()),
    ("smooth scan, 1,000,000 positions", || inputs::grid(1_000_000, Shape::Smooth).into()),
    ("jagged scan, 250,000 positions", || inputs::grid(250_000, Shape::Jagged).into()),
    ("50 morphs of 10,000 vertices", || inputs::morphs(10_000, 50).into()),
    ("10,000 small meshes", || inputs::props(10_000).into()),
    ("chain of 100 joints, 100 frames", || inputs::chain(100, 100).into()),
    ("chain of 1,000 joints, 100 frames", || inputs::chain(1000, 100).into()),
    ("chain of 10 joints, 10,000 frames", || inputs::chain(10, 10_000).into()),
    ("six weights on 100,000 vertices, 3,000 frames", || {
        inputs::faint_weights(100_000, 3000).into()
    }),
    ("400 turns of 1,000 joints", || inputs::turn(3600.0, 144_000.0, 1000).into()),
    ("glTF: skinned mesh, 100,000 vertices", || glb::skinned(100_000)),
    ("glTF: skinned mesh, 1,000,000 vertices", || glb::skinned(1_000_000)),
    ("glTF: 50 morphs of 10,000 vertices", || glb::morphs(10_000, 50)),
    ("glTF: 50 morphs of 100,000 vertices", || glb::morphs(100_000, 50)),
    ("glTF: chain of 50 joints, 1,000 frames", || glb::chain(50, 1000)),
    ("glTF: chain of 50 joints, 10,000 frames", || glb::chain(50, 10_000)),
    ("glTF: the longest clip, 100 joints for 20 minutes", || glb::chain(100, 36_000)),
    ("FBX: skinned mesh, 100,000 vertices", || fbx::skinned(100_000)),
    ("FBX: skinned mesh, 1,000,000 vertices", || fbx::skinned(1_000_000)),
    ("FBX: chain of 50 joints, 1,000 frames", || fbx::chain(50, 1000)),
    ("FBX: chain of 50 joints, 10,000 frames", || fbx::chain(50, 10_000)),
    ("bomb: 1,000,000 nested nodes", || inputs::nested(1_000_000).into()),
    ("bomb: 10^30 instances of a triangle", || Dae::triangle("").multiplied(30).text().into()),
    ("bomb: 10,000 instances of a large mesh", || inputs::scan(10_000).multiplied(4).text().into()),
    ("bomb: a count of 10^20", || inputs::huge_count().into()),
    ("bomb: 1 GB of spaces, zipped", || zip::zip(&[("a.dae", &vec![b' '; 1_000_000_000])])),
    ("bomb: a key at 10^30 seconds", || inputs::turn(1e30, 1.0, 0).into()),
    ("bomb: a turn of 10^9 degrees", || inputs::turn(1.0, 1e9, 0).into()),
    ("bomb: 100,000 turns in an hour", || inputs::turn(3600.0, 3.6e7, 0).into()),
    ("bomb: 4,000 turns of 1,000 joints", || inputs::turn(3600.0, 1_440_000.0, 1000).into()),
    ("bomb: 500,000,000 numbers", || inputs::zeros(500_000_000).into()),
];

fn main() {
    if let Some(file) = std::env::var_os(CHILD) {
        return convert(file.as_ref());
    }
    let word = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("model.dae");
    println!("| input | file, MB | seconds | ms a MB | peak, MB | peak / file | result |");
    for (name, make) in CASES.iter().filter(|(name, _)| name.contains(&word)) {
        std::fs::write(&file, make()).unwrap();
        let size = file.metadata().unwrap().len() as f64 / 1e6;
        let runs = (0..3).map(|_| run(&file));
        let (seconds, peak, result) = runs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let (pace, ratio) = (seconds * 1e3 / size, peak / size);
        println!(
            "| {name} | {size:.1} | {seconds:.2} | {pace:.0} | {peak:.0} | {ratio:.1} | {result} |"
        );
    }
}

/// Seconds, peak megabytes, and the result.
fn run(file: &Path) -> (f64, f64, String) {
    let start = Instant::now();
    let output = Command::new(std::env::current_exe().unwrap()).env(CHILD, file).output().unwrap();
    let seconds = start.elapsed().as_secs_f64();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let said = String::from_utf8(output.stdout).unwrap();
    let [busy, peak, result] = said.split_whitespace().collect::<Vec<_>>().try_into().unwrap();
    (seconds.min(busy.parse().unwrap()), peak.parse().unwrap(), result.to_owned())
}

fn convert(file: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let converted = headerify::Config::new(file).bake();
    let result = converted.map_or("refused", |baked| {
        baked.write(folder.path().join("model.rs")).unwrap();
        baked.warnings().first().map_or("converted", |warning| warning.kind().name())
    });
    let read = |name| std::fs::read_to_string(format!("/proc/self/{name}")).unwrap_or_default();
    let number = |word: Option<&str>| word.map_or(f64::NAN, |word| word.parse().unwrap());
    let nanoseconds = number(read("schedstat").split_whitespace().next());
    let kibibytes =
        number(read("status").split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1));
    println!("{} {} {result}", nanoseconds / 1e9, kibibytes * 1024.0 / 1e6);
}
