//! `convert`, `inspect`, `pose` and `completions`, run as a user runs them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A folder that holds the worm's files, to run the program in.
struct Desk(TempDir);

struct Outcome {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Desk {
    fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/format-1");
        for name in ["worm.dae", "worm.toml", "scales.png"] {
            fs::copy(fixtures.join(name), desk.path(name)).unwrap();
        }
        desk
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn edit(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "{file} lacks {old}");
        fs::write(self.path(file), text.replace(old, new)).unwrap();
    }

    fn run(&self, arguments: &str) -> Outcome {
        let mut command = Command::new(env!("CARGO_BIN_EXE_headerify"));
        let output = command.args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { code: output.status.code().unwrap(), stdout, stderr }
    }

    #[track_caller]
    fn succeeds(&self, arguments: &str) -> String {
        let Outcome { code, stdout, stderr } = self.run(arguments);
        assert_eq!(code, 0, "{stderr}");
        stdout
    }

    #[track_caller]
    fn fails(&self, arguments: &str, expected: i32, words: &str) {
        let Outcome { code, stdout, stderr } = self.run(arguments);
        assert_eq!((code, &*stdout), (expected, ""), "{arguments}: {stderr}");
        assert!(stderr.contains(words), "no `{words}` in: {stderr}");
    }

    fn joint(&self, arguments: &str, name: &str) -> Value {
        self.succeeds(format!("pose worm.toml -o joints.json {arguments}").trim_end());
        let pose: Value = serde_json::from_str(&self.read("joints.json")).unwrap();
        let joints = pose["joints"].as_array().unwrap();
        joints.iter().find(|joint| joint["name"] == name).unwrap().clone()
    }
}

#[track_caller]
fn assert_near<const N: usize>(found: &Value, expected: [f64; N], tolerance: f64) {
    let near = (0..N).all(|i| (found[i].as_f64().unwrap() - expected[i]).abs() <= tolerance);
    assert!(near, "{found} is not {expected:?}");
}

#[test]
fn convert_gives_the_librarys_source_to_a_file_or_standard_output() {
    let desk = Desk::new();
    let source = headerify::Config::new(desk.path("worm.toml")).bake().unwrap().to_source();
    assert!(desk.succeeds("convert worm.toml") == source);
    assert_eq!(desk.succeeds("convert worm.toml -o worm.rs"), "");
    assert!(desk.read("worm.rs") == source);
}

#[test]
fn each_option_changes_the_source() {
    let desk = Desk::new();
    let plain = desk.succeeds("convert worm.dae");
    let options = [
        "--up z",
        "--scale 100",
        "--source-up z",
        "--source-unit 0.01",
        "--max-error 0.1",
        "--no-meshes",
        "--no-textures",
        "--tangents",
        "--literals",
        "--module worm",
    ];
    for option in options {
        assert!(desk.succeeds(&format!("convert worm.dae {option}")) != plain, "{option}");
    }
}

#[test]
fn check_fails_on_a_missing_or_stale_file_and_writes_nothing() {
    let desk = Desk::new();
    let check = "convert worm.toml -o worm.rs --check";
    desk.fails(check, 1, "worm.rs: cannot be read");
    assert!(!desk.path("worm.rs").exists());

    desk.succeeds("convert worm.toml -o worm.rs");
    desk.edit("worm.rs", "\n", "\r\n");
    desk.succeeds(check);

    let old = desk.read("worm.rs");
    desk.edit("worm.toml", "tick = 5", "tick = 6");
    desk.fails(check, 1, "worm.rs: is stale");
    assert!(desk.read("worm.rs") == old);
}

#[test]
fn a_failed_run_leaves_an_old_output_whole_and_no_other_file() {
    let desk = Desk::new();
    fs::write(desk.path("old.rs"), "old").unwrap();
    desk.edit("worm.dae", "</asset>", "</assets>");
    for arguments in
        ["convert worm.dae -o old.rs", "convert worm.dae -o new.rs", "pose worm.dae -o new.obj"]
    {
        desk.fails(arguments, 1, "worm.dae:3");
    }
    assert_eq!(desk.read("old.rs"), "old");
    assert_eq!(fs::read_dir(&desk.0).unwrap().count(), 4);
}

#[test]
fn bad_input_exits_with_1_and_bad_arguments_with_2() {
    let desk = Desk::new();
    desk.fails("convert absent.dae", 1, "absent.dae");
    desk.fails("convert worm.dae -o worm.dae/worm.rs", 1, "cannot be written");
    desk.fails("pose worm.toml --clip bnd -o a.obj", 1, "`bend`");
    desk.fails("pose worm.toml --layer bend --from Sokcet -o a.obj", 1, "`Socket`");
    desk.fails("convert worm.dae -o worm.dae", 2, "would be overwritten");
    desk.fails("convert worm.dae --scale 0", 2, "1e-9");
    desk.fails("convert worm.dae --module fn", 2, "identifier");
    desk.fails("convert worm.dae --check", 2, "--output");
    desk.fails("pose worm.dae --time nan -o a.obj", 2, "a number");
    desk.fails("pose worm.dae -o a.fbx", 2, ".obj or .json");
}

#[test]
fn a_warning_goes_to_standard_error_and_can_be_denied_or_allowed() {
    let desk = Desk::new();
    fs::remove_file(desk.path("scales.png")).unwrap();
    let Outcome { code, stdout, stderr } = desk.run("inspect worm.dae --json");
    assert!(code == 0 && stderr.contains("[missing-texture]"), "{stderr}");
    let report: Value = serde_json::from_str(&stdout).unwrap();
    assert_eq!(report["warnings"][0]["kind"], "missing-texture");

    desk.fails("convert worm.dae --deny-warnings", 1, "scales.png");
    assert_eq!(desk.run("convert worm.dae --deny-warnings --allow missing-texture").stderr, "");
}

#[test]
fn inspect_lists_joints_meshes_and_clips() {
    let desk = Desk::new();
    let report: Value = serde_json::from_str(&desk.succeeds("inspect worm.toml --json")).unwrap();
    assert_eq!(report["joints"][0], serde_json::json!({ "name": "Root", "parent": 0 }));
    assert_eq!(report["joints"][10], serde_json::json!({ "name": "Fin", "parent": 2 }));
    assert_eq!(report["meshes"][1]["triangles"], 64);
    let clip = &report["clips"][5];
    assert!(clip["name"] == "straighten" && clip["duration"] == 0.5, "{clip}");
    assert!(clip["max_error"].as_f64().unwrap() <= 0.001 && clip["bytes"].as_u64().unwrap() > 0);

    let text = desk.succeeds("inspect worm.toml");
    assert!(["Socket", "straighten: 0.500 s", "scales.png"].iter().all(|word| text.contains(word)));
    assert!(desk.succeeds("inspect worm.dae").contains("ends 3.000 from where it starts"));
}

#[test]
fn pose_writes_an_obj_whose_faces_name_its_vertices() {
    let desk = Desk::new();
    desk.succeeds("pose worm.toml --clip 0 --time 0.5 -o worm.obj");
    let obj = desk.read("worm.obj");
    let lines = |tag| obj.lines().filter_map(move |line| line.strip_prefix(tag));
    assert_eq!(["v ", "vn ", "vt ", "f "].map(|tag| lines(tag).count()), [60, 60, 60, 66]);
    let indices = lines("f ").flat_map(|face| face.split([' ', '/']));
    let used: std::collections::BTreeSet<usize> = indices.map(|i| i.parse().unwrap()).collect();
    assert!(used.into_iter().eq(1..=60));
}

#[test]
fn pose_writes_joints_as_quaternions_and_euler_angles() {
    let desk = Desk::new();
    // Halfway through `steps`, Spine2 has turned by -45 degrees about Z.
    let turned = desk.joint("--clip steps --time 0.5", "Spine2");
    let half = 22.5_f64.to_radians();
    assert_near(&turned["local"]["rotation"], [0.0, 0.0, -half.sin(), half.cos()], 1e-3);
    assert_near(&turned["local"]["euler_xyz_degrees"], [0.0, 0.0, -45.0], 0.1);
    assert_near(&desk.joint("", "Socket")["model"]["translation"], [0.0, 2.0, 0.0], 1e-4);

    let layered = desk.joint("--layer steps --layer-time 0.5 --from Spine1 --weight 0.5", "Spine2");
    assert_near(&layered["local"]["euler_xyz_degrees"], [0.0, 0.0, -22.5], 0.1);
    let outside = desk.joint("--layer steps --layer-time 0.5 --from Spine3", "Spine2");
    assert_near(&outside["local"]["euler_xyz_degrees"], [0.0; 3], 0.01);
}

#[test]
fn help_has_examples_and_completions_name_the_flags() {
    let desk = Desk::new();
    for command in ["--help", "convert --help", "inspect --help", "pose --help"] {
        assert!(desk.succeeds(command).contains("Examples:\n  headerify "), "{command}");
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(desk.succeeds(&format!("completions {shell}")).contains("max-error"), "{shell}");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_while_writing_leaves_no_draft() {
    use std::os::unix::process::ExitStatusExt;

    let desk = Desk::new();
    // So large a texture takes long enough to write for its draft to be seen.
    let image = fs::read(desk.path("scales.png")).unwrap();
    fs::write(desk.path("scales.png"), [image, vec![1; 60_000_000]].concat()).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_headerify"));
    command.args(["convert", "worm.dae", "-o", "worm.rs"]).current_dir(&desk.0);
    let mut child = command.spawn().unwrap();
    let has_draft = || {
        let mut names = fs::read_dir(&desk.0).unwrap().map(|entry| entry.unwrap().path());
        names.any(|path| path.file_name().unwrap().as_encoded_bytes().starts_with(b".tmp"))
    };
    while !has_draft() {
        assert!(child.try_wait().unwrap().is_none(), "it ended before a draft was seen");
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let status = child.wait().unwrap();
    assert!(!has_draft() && (status.signal() == Some(2) || status.success()), "{status}");
}

#[test]
fn a_joint_is_named_by_its_constant_and_a_model_is_not_overwritten() {
    let desk = Desk::new();
    for (joint, file) in [("Spine1", "a.json"), ("SPINE1", "b.json")] {
        desk.succeeds(&format!("pose worm.dae --layer 0 --time 0.5 --from {joint} -o {file}"));
    }
    assert_eq!(desk.read("a.json"), desk.read("b.json"));
    fs::copy(desk.path("worm.dae"), desk.path("other.dae")).unwrap();
    desk.fails("convert worm.dae -o other.dae", 1, "overwrite");
    assert_eq!(desk.read("other.dae"), desk.read("worm.dae"));
}

#[test]
fn inspect_shows_a_maps_uv_transform_only_where_it_has_one() {
    let desk = Desk::new();
    let model = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/materials.gltf");
    fs::copy(model, desk.path("materials.gltf")).unwrap();
    let text = desk.succeeds("inspect materials.gltf");
    let transformed: Vec<_> = text.lines().filter(|line| line.contains("UV transform")).collect();
    assert!(matches!(transformed[..], [line] if line.contains("normal map")), "{text}");
}
