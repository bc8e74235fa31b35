//! What `build.rs` keeps in `OUT_DIR`: a cache that never changes the output, and bulk data.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use skin_runtime::internal::{Block, Section};

use crate::workspace;

/// Each file's bytes, by its path from `OUT_DIR`.
type Files = BTreeMap<PathBuf, Vec<u8>>;

const MANIFEST: &str = r#"
model = "hero.dae"
clips.walk = { file = "walk.dae", root_motion = "travel" }
clips.run = { file = "run.dae" }
clips.shoot = { file = "shoot.dae", events = { fire = 0.1 } }
clips.recoil = { file = "recoil.dae", additive = { clip = "shoot", time = 0.2 } }
"#;

/// A copy of the sample character, and an `OUT_DIR` that has been built in once.
struct Project {
    assets: TempDir,
    out: TempDir,
}

/// What one run of the build script left.
#[derive(PartialEq)]
struct Build {
    directives: String,
    output: Files,
}

impl Project {
    fn new() -> Self {
        let project = Self { assets: TempDir::new().unwrap(), out: TempDir::new().unwrap() };
        for name in ["hero.dae", "hero.png", "walk.dae", "run.dae", "shoot.dae", "recoil.dae"] {
            project.copy(name, name);
        }
        fs::write(project.assets.path().join("hero.toml"), MANIFEST).unwrap();
        project.build();
        project
    }

    fn copy(&self, sample: &str, name: &str) {
        let sample = workspace().join("samples/assets").join(sample);
        fs::copy(sample, self.assets.path().join(name)).unwrap();
    }

    fn edit(&self, name: &str, old: &str, new: &str) {
        let file = self.assets.path().join(name);
        let text = fs::read_to_string(&file).unwrap();
        assert!(text.contains(old), "{name} lacks {old}");
        fs::write(file, text.replace(old, new)).unwrap();
    }

    fn build(&self) -> Build {
        self.build_in(self.out.path(), 2)
    }

    fn build_afresh(&self, jobs: usize) -> Build {
        self.build_in(TempDir::new().unwrap().path(), jobs)
    }

    fn build_in(&self, out: &Path, jobs: usize) -> Build {
        let run = Command::new(env!("CARGO_BIN_EXE_build_script"))
            .arg("hero.toml")
            .current_dir(&self.assets)
            .env("OUT_DIR", out)
            .env("NUM_JOBS", jobs.to_string())
            .output()
            .unwrap();
        assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
        let mut output = files_in(out, out);
        output.retain(|path, _| !is_in_cache(path));
        Build { directives: String::from_utf8(run.stdout).unwrap(), output }
    }

    fn cache(&self) -> Files {
        let mut files = files_in(self.out.path(), self.out.path());
        files.retain(|path, _| is_in_cache(path));
        files
    }
}

fn is_in_cache(path: &Path) -> bool {
    path.parent().unwrap().ends_with("cache")
}

fn files_in(folder: &Path, out: &Path) -> Files {
    let of_entry = |path: PathBuf| match path.is_dir() {
        true => files_in(&path, out),
        false => [(path.strip_prefix(out).unwrap().into(), fs::read(&path).unwrap())].into(),
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| of_entry(entry.unwrap().path())).collect()
}

#[test]
fn the_output_is_the_same_from_the_cache_and_on_any_number_of_threads() {
    let project = Project::new();
    let cached = project.build();
    assert!([1, 3, 16].into_iter().all(|jobs| project.build_afresh(jobs) == cached));
}

#[test]
fn every_kind_of_edit_reaches_the_output_through_the_cache() {
    let project = Project::new();
    let edits: [(&str, &dyn Fn()); 10] = [
        ("a clip", &|| project.copy("aim.dae", "run.dae")),
        ("an additive clip's reference", &|| project.copy("reload.dae", "shoot.dae")),
        ("an event", &|| project.edit("hero.toml", "fire = 0.1", "fire = 0.2")),
        ("root motion", &|| project.edit("hero.toml", r#", root_motion = "travel""#, "")),
        ("the budget", &|| project.edit("hero.toml", "model =", "max_error = 0.01\nmodel =")),
        ("the axes", &|| project.edit("hero.toml", "model =", "up = 'z'\nmodel =")),
        ("tangents", &|| project.edit("hero.toml", "model =", "tangents = true\nmodel =")),
        ("levels", &|| project.edit("hero.toml", "model =", "levels = true\nmodel =")),
        ("a clip with a warning", &|| project.edit("walk.dae", "LeftToeBase", "Spur")),
        ("the model", &|| project.edit("hero.dae", r#"meter="1""#, r#"meter="2""#)),
    ];
    let mut before = project.build();
    for (what, edit) in edits {
        edit();
        let after = project.build();
        assert!(after.output != before.output, "{what} changed nothing");
        assert!(after == project.build_afresh(2), "{what} was missed");
        assert!(after == project.build(), "{what} did not last");
        before = after;
    }
    assert!(before.directives.contains("[unmatched-joint]"), "{}", before.directives);
}

#[test]
fn a_texture_that_changes_moves_or_is_outranked_reaches_the_output() {
    let project = Project::new();
    let path = |name| project.assets.path().join(name);
    let texture = fs::read(path("hero.png")).unwrap();
    fs::create_dir(path("textures")).unwrap();
    fs::remove_file(path("hero.png")).unwrap();
    project.build();
    for (name, extra) in [("textures/hero.png", 1), ("textures/hero.png", 2), ("HERO.png", 3)] {
        let texture = [&texture[..], &vec![0; extra]].concat();
        fs::write(path(name), &texture).unwrap();
        assert!(project.build().output.values().any(|bytes| holds(bytes, &texture)), "{name}");
    }
}

#[test]
fn a_changed_clip_file_replaces_only_its_own_results() {
    let project = Project::new();
    let before = project.cache();
    let saved = |path: &PathBuf| project.out.path().join(path).metadata().ok()?.modified().ok();
    let times: BTreeMap<_, _> = before.keys().map(|path| (path, saved(path))).collect();
    project.copy("aim.dae", "run.dae");
    project.build();

    let after = project.cache();
    let written = after.keys().filter(|path| times.get(path) != Some(&saved(path)));
    // One result is the file as it was read, and the other is its clip as it was baked.
    assert_eq!((written.count(), after.len()), (2, before.len()));
    assert!(after.len() >= 10);
}

#[test]
fn levels_come_from_the_cache_while_no_mesh_or_clip_changes() {
    let project = Project::new();
    let without = project.cache();
    project.edit("hero.toml", "model =", "levels = true\nmodel =");
    project.build();
    let saved =
        |path: &PathBuf| project.out.path().join(path).metadata().unwrap().modified().unwrap();
    let with = project.cache();
    let levels: Vec<_> = with
        .iter()
        .filter(|(path, bytes)| !without.contains_key(*path) && bytes.len() > 100_000)
        .map(|(path, _)| (path, saved(path)))
        .collect();
    project.build();
    assert!(!levels.is_empty() && levels.iter().all(|(path, time)| saved(path) == *time));
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    type Damage<'a> = &'a dyn Fn(&mut Vec<u8>);
    let project = Project::new();
    let (build, cache) = (project.build(), project.cache());
    let first = cache.values().next().unwrap();
    let damages: [Damage<'_>; 4] = [
        &Vec::clear,
        &|bytes| bytes.truncate(bytes.len() / 2),
        &|bytes| *bytes.iter_mut().rev().nth(40).unwrap() ^= 1,
        &|bytes| bytes.clone_from(first),
    ];
    for damage in damages {
        for (path, mut bytes) in cache.clone() {
            damage(&mut bytes);
            fs::write(project.out.path().join(path), bytes).unwrap();
        }
        assert!(project.build() == build && project.cache() == cache);
    }
}

#[test]
fn textures_and_bulk_data_are_files_and_the_source_names_no_folder_of_this_build() {
    let project = Project::new();
    let mut output = project.build().output;
    let source = String::from_utf8(output.remove(Path::new("model.rs")).unwrap()).unwrap();
    let texture = fs::read(project.assets.path().join("hero.png")).unwrap();
    assert!(output.values().any(|bytes| holds(bytes, &texture)));
    assert!(output.keys().all(|path| source.contains(path.file_name().unwrap().to_str().unwrap())));
    assert!(source.len() < 60_000, "{}", source.len());
    assert!(!source.contains(project.out.path().to_str().unwrap()));
}

/// Whether a texture's block has exactly this image.
fn holds(block: &[u8], image: &[u8]) -> bool {
    let words: Vec<u32> = bytemuck::pod_collect_to_vec(block);
    words.first() == Some(&3) && Block(&words).bytes(Section::Image) == image
}
