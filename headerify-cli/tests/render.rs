//! `render`, `view` and `pose --gpu`, through the program. These tests need an adapter.
#![cfg(feature = "render")]

use std::fs::{self, File};
use std::process::{Command, Output};

use skin_render::Image;
use tempfile::TempDir;

const HERO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/assets/hero.toml");
const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/assets");
const WORM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/format-1/worm.toml");

/// A folder to run the program in, with no display.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn command(&self, verb: &str, files: &[&str], options: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_headerify"));
        command.arg(verb).args(files).args(options.split_whitespace()).current_dir(&self.0);
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Runs a command that succeeds, and reads what it wrote.
    #[track_caller]
    fn write(&self, verb: &str, files: &[&str], options: &str, name: &str) -> Vec<u8> {
        let output = self.command(verb, files, options).args(["-o", name]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        fs::read(self.0.path().join(name)).unwrap()
    }

    #[track_caller]
    fn png(&self, files: &[&str], options: &str) -> Image {
        Image::decode(&self.write("render", files, options, "out.png")).unwrap()
    }

    /// What a viewer shows at each frame, and the hundredths of a second that they take.
    #[track_caller]
    fn gif(&self, files: &[&str], options: &str) -> (Vec<Image>, u16) {
        self.write("render", files, options, "out.gif");
        let mut reading = gif::DecodeOptions::new();
        reading.set_color_output(gif::ColorOutput::RGBA);
        let film = reading.read_info(File::open(self.0.path().join("out.gif")).unwrap()).unwrap();
        assert_eq!(film.repeat(), gif::Repeat::Infinite);
        let size = [film.width(), film.height()].map(u32::from);
        let (mut frames, mut length) = (Vec::<Image>::new(), 0);
        for frame in film.into_iter().map(Result::unwrap) {
            length += frame.delay;
            frames.push(Image::from_fn(size, |x, y| {
                let at = (y * size[0] + x) as usize;
                match frame.buffer.as_chunks().0[at] {
                    [_, _, _, 0] => frames.last().unwrap().pixels()[at],
                    pixel => pixel,
                }
            }));
        }
        (frames, length)
    }
}

#[track_caller]
fn assert_fails(command: &mut Command, status: i32, words: &str) {
    let Output { status: found, stderr, .. } = command.output().unwrap();
    let message = String::from_utf8(stderr).unwrap();
    assert!(found.code() == Some(status) && message.contains(words), "{found}: {message}");
}

fn differs(a: &[u8; 4], b: &[u8; 4]) -> bool {
    a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) > 16)
}

fn difference(a: &Image, b: &Image) -> usize {
    a.pixels().iter().zip(b.pixels()).filter(|(a, b)| differs(a, b)).count()
}

/// The model is whole, and fills most of the width or the height. The backdrop is even along a row.
#[track_caller]
fn assert_framed(image: &Image) {
    let size = image.size().map(|side| side as usize);
    let rows = image.pixels().chunks(size[0]).enumerate();
    let model: Vec<_> = rows
        .flat_map(|(y, row)| {
            (0..size[0]).filter(|&x| differs(&row[x], &row[0])).map(move |x| [x, y])
        })
        .collect();
    let filled = [0, 1].map(|axis| {
        let places = model.iter().map(|place| place[axis]);
        let (low, high) = (places.clone().min().unwrap(), places.max().unwrap());
        assert!(low > 0 && high < size[axis] - 1, "it is cut off: {low} to {high} of {size:?}");
        (high - low) as f32 / size[axis] as f32
    });
    assert!(filled[0].max(filled[1]) > 0.6, "it fills {filled:?}");
}

#[test]
fn a_png_frames_the_model_at_any_shape_scale_and_up_axis() {
    let folder = Folder::new();
    for (size, sides) in [("160x60", [160, 60]), ("40x160", [40, 160])] {
        let image = folder.png(&[HERO], &format!("--size {size}"));
        assert_eq!(image.size(), sides);
        assert_framed(&image);
    }
    let plain = folder.png(&[HERO], "--size 96x96");
    for options in ["--scale 0.001", "--scale 1000 --up z"] {
        let image = folder.png(&[HERO], &format!("--size 96x96 {options}"));
        assert!(difference(&image, &plain) < 10, "{options}");
    }
}

#[test]
fn the_pose_the_looks_and_the_camera_each_reach_the_picture() {
    let folder = Folder::new();
    let picture = |options| folder.png(&[HERO], &format!("--size 96x96 --clip run {options}"));
    let plain = picture("");
    for options in [
        "--time 0.3",
        "--layer shoot --from Spine1",
        "--look toon --look shadow --look outline",
        "--look weights --from Spine1",
        "--yaw -90",
    ] {
        assert!(difference(&picture(options), &plain) > 100, "{options}");
    }
}

#[test]
fn a_gif_keeps_a_travelling_character_in_frame_and_loops_without_a_jump() {
    // Without the manifest, the run's 2.7 m stay in the clip.
    let files = ["hero", "run"].map(|name| format!("{ASSETS}/{name}.dae"));
    let (frames, length) = Folder::new().gif(&[&files[0], &files[1]], "--size 96x96 --yaw 90");
    assert_eq!((frames.len(), length), (17, 67));
    frames.iter().for_each(assert_framed);
    let steps: Vec<_> = frames.windows(2).map(|pair| difference(&pair[0], &pair[1])).collect();
    let seam = difference(&frames[16], &frames[0]);
    assert!(steps.iter().all(|&step| step > 50));
    assert!(seam > 50 && seam <= steps.iter().max().unwrap() * 11 / 10, "{seam} and {steps:?}");
}

#[test]
fn a_gif_of_a_still_model_turns_it_around() {
    let (frames, length) =
        Folder::new().gif(&[&format!("{ASSETS}/hero.dae")], "--size 64x64 --fps 2 --duration 2");
    assert_eq!((frames.len(), length), (4, 200));
    frames.iter().for_each(assert_framed);
    assert!(frames.windows(2).all(|pair| difference(&pair[0], &pair[1]) > 100));
}

#[test]
fn a_skeleton_without_meshes_shows_its_bones() {
    assert_framed(&Folder::new().png(&[HERO], "--size 96x96 --no-meshes"));
}

#[test]
fn a_refused_render_says_why_and_keeps_the_old_file() {
    let folder = Folder::new();
    fs::write(folder.0.path().join("old.png"), "old").unwrap();
    fs::write(folder.0.path().join("map.png"), "no image").unwrap();
    for (options, status, words) in [
        ("-o old.bmp", 2, ".png or .gif"),
        ("-o old.png --size 0x5", 2, "800x600"),
        ("-o old.png --look tune", 2, "toon"),
        ("-o old.png --look lightmap", 2, "--lightmap FILE"),
        ("-o old.png --look weights", 2, "--from JOINT"),
        ("-o old.png --lightmap old.png", 2, "would be overwritten"),
        ("-o old.png --lightmap map.png", 1, "map.png: it is not a PNG"),
        ("-o old.png --sky none.png", 1, "none.png: cannot be read"),
        ("-o old.png --clip bent", 1, "`bend`"),
        ("-o no/folder.gif", 1, "cannot be written"),
    ] {
        assert_fails(&mut folder.command("render", &[WORM], options), status, words);
    }
    assert_eq!(fs::read(folder.0.path().join("old.png")).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 2);
}

#[test]
fn with_no_adapter_it_says_to_install_a_driver() {
    let folder = Folder::new();
    for (verb, options) in [("render", "-o out.png"), ("view", ""), ("pose", "--gpu -o out.obj")] {
        // A back end that the program is built without.
        assert_fails(folder.command(verb, &[WORM], options).env("WGPU_BACKEND", "gl"), 1, "driver");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_viewer_points_to_render() {
    assert_fails(&mut Folder::new().command("view", &[WORM], ""), 1, "`headerify render`");
}

#[test]
fn the_gpu_poses_skins_and_morphs_as_the_cpu_does() {
    let folder = Folder::new();
    for (model, pose) in [
        (HERO, "--clip run --time 0.2 --layer shoot --from Spine1 --weight 0.8"),
        (WORM, "--clip bend --time 0.4"),
    ] {
        let [cpu, gpu] = ["", "--gpu"].map(|flag| {
            let obj = folder.write("pose", &[model], &format!("{pose} {flag}"), "out.obj");
            String::from_utf8(obj).unwrap()
        });
        assert!(cpu.contains("\nvn ") && cpu.lines().count() == gpu.lines().count());
        for (cpu, gpu) in cpu.split_whitespace().zip(gpu.split_whitespace()) {
            match (cpu.parse::<f32>(), gpu.parse::<f32>()) {
                (Ok(cpu), Ok(gpu)) => assert!((cpu - gpu).abs() < 1e-4, "{cpu} and {gpu}"),
                _ => assert_eq!(cpu, gpu),
            }
        }
    }
}

#[test]
fn a_gif_passes_over_a_clip_that_only_holds_a_pose() {
    let folder = Folder::new();
    let hold = r##"<COLLADA version="1.4.1"><library_animations><animation id="hold">
        <source id="t"><float_array id="ts" count="2">0 8</float_array>
          <technique_common><accessor source="#ts" count="2"/></technique_common></source>
        <source id="x"><float_array id="xs" count="2">1 1</float_array>
          <technique_common><accessor source="#xs" count="2"/></technique_common></source>
        <sampler id="s"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#x"/></sampler>
        <channel source="#s" target="Hips/move.X"/></animation></library_animations>
        <library_visual_scenes><visual_scene id="scene">
        <node id="Hips" name="Hips" type="JOINT"><translate sid="move">0 0 0</translate></node>
        </visual_scene></library_visual_scenes></COLLADA>"##;
    fs::write(folder.0.path().join("hold.dae"), hold).unwrap();
    let [model, shoot] = ["hero", "shoot"].map(|name| format!("{ASSETS}/{name}.dae"));
    let length = |files: &[&str]| folder.gif(files, "--size 8x8 --fps 2").1;
    assert_eq!([length(&[&model, "hold.dae"]), length(&[&model, "hold.dae", &shoot])], [800, 50]);
}

#[test]
fn the_clip_file_that_was_named_is_shown_and_not_the_models_own_clip() {
    let (folder, [model, run]) =
        (Folder::new(), ["hero.glb", "run.dae"].map(|file| format!("{ASSETS}/{file}")));
    let shown =
        |options: &str| folder.png(&[&model, &run], &format!("--size 64x64 --time 0.2 {options}"));
    assert!(shown("").pixels() == shown("--clip run").pixels());
    assert!(shown("").pixels() != shown("--clip 0").pixels());
}
