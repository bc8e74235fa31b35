//! `build.rs` and the macro, as a game uses them.

use std::fs;

use headerify::Config;

use crate::fixture;
use crate::game::Game;

const PLAY: &str = r#"
fn main() {
    let mut pose = worm::rest_pose();
    pose.sample(&worm::clips::STEPS, 0.5);
    let [x, ..] = pose.model_matrix(worm::joints::SOCKET).translation();
    let texture = worm::textures::SCALES_PNG.bytes().map_or(0, <[u8]>::len);
    print!("{x:.1} {texture} {}", worm::clips::STEPS.is_looping());
}
"#;

fn by_build_script(name: &str) -> Game {
    let game = Game::new(name);
    let script = r#"fn main() -> Result<(), headerify::Error> {
        headerify::Config::new("assets/worm.toml").compile()
    }"#;
    let module = r#"mod worm { include!(concat!(env!("OUT_DIR"), "/worm.rs")); }"#;
    game.write("build.rs", script).write("src/main.rs", format!("{module}{PLAY}"));
    game
}

fn by_macro(name: &str) -> Game {
    let game = Game::new(name);
    game.write(
        "src/main.rs",
        format!(r#"skin_macros::include_model!(mod worm = "assets/worm.toml");{PLAY}"#),
    );
    game
}

fn by_both(name: &str) -> [Game; 2] {
    [by_build_script(&format!("{name}-script")), by_macro(&format!("{name}-macro"))]
}

#[test]
fn editing_any_input_rebuilds_and_touching_nothing_does_not() {
    for game in by_both("rebuild") {
        // The top 1.5 m leans by 45 degrees, under a scale of 1.25 in X.
        let first = game.succeeds("run");
        assert_eq!(first.stdout, "1.3 72 false");
        assert!(!first.stderr.contains("warning"), "{}", first.stderr);
        assert!(!game.succeeds("run").stderr.contains("Compiling"));

        game.edit("assets/worm.dae", ">0 -45 -45<", ">0 -90 -90<");
        assert_eq!(game.succeeds("run").stdout, "1.9 72 false");
        game.edit("assets/worm.toml", "loop = false", "loop = true");
        game.edit("assets/worm.toml", "\"missing-material\"", "\"open-loop\"");
        assert_eq!(game.succeeds("run").stdout, "1.9 72 true");
        let image = fs::read(game.path("assets/scales.png")).unwrap();
        game.write("assets/scales.png", [&image[..], &[0]].concat());
        assert_eq!(game.succeeds("run").stdout, "1.9 73 true");
    }
}

#[test]
fn a_warning_reaches_the_user_and_can_be_denied_or_allowed() {
    for game in by_both("denied") {
        fs::remove_file(game.path("assets/scales.png")).unwrap();
        game.fails_with(&["worm.dae:4", "scales.png", "allow `missing-texture`"]);

        game.edit("assets/worm.toml", "deny_warnings = true", "");
        let stderr = game.succeeds("build").stderr;
        assert!(stderr.contains("warning") && stderr.contains("[missing-texture]"), "{stderr}");
        assert!(!game.succeeds("build").stderr.contains("Compiling"));

        game.edit("assets/worm.toml", "missing-material", "missing-texture");
        assert!(!game.succeeds("build").stderr.contains("warning"));
    }
}

#[test]
fn a_missing_file_is_a_readable_build_error() {
    for game in by_both("missing") {
        fs::remove_file(game.path("assets/worm.toml")).unwrap();
        game.fails_with(&["worm.toml", "cannot be read"]);
    }
}

#[test]
fn a_bad_file_is_a_build_error_with_its_line() {
    for game in by_both("bad") {
        game.edit("assets/worm.dae", "</asset>", "</assets>");
        game.fails_with(&["worm.dae:3", "</assets>"]);
    }
}

#[test]
fn a_misspelt_joint_or_clip_does_not_compile() {
    let game = by_macro("misspelt");
    game.edit("src/main.rs", "SOCKET", "SOKET").edit("src/main.rs", "STEPS, ", "STEP, ");
    game.fails_with(&["cannot find value `SOKET`", "cannot find value `STEP`", "SOCKET"]);
}

#[test]
fn a_misspelt_option_does_not_compile() {
    let game = by_macro("option");
    game.edit("src/main.rs", r#".toml""#, r#".toml", scael = 2"#);
    game.fails_with(&["no such option: `scael`", "scale"]);
    game.edit("src/main.rs", "scael = 2", "scale = 2, scale = 3");
    game.fails_with(&["`scale` is given twice"]);
}

#[test]
fn a_file_from_a_newer_converter_asks_for_a_newer_runtime() {
    let game = Game::new("newer");
    Config::new(game.path("assets/worm.toml")).bake().unwrap().write(game.path("worm.rs")).unwrap();
    game.write("src/main.rs", r#"#[path = "../worm.rs"] mod worm; fn main() {}"#);
    game.edit("worm.rs", "require_format!(3)", "require_format!(4)");
    game.fails_with(&["format 4", "update skin-runtime"]);
}

#[test]
fn an_unused_clip_is_not_in_the_binary() {
    let game = by_macro("unused");
    game.edit(
        "src/main.rs",
        "fn main() {",
        r#"fn main() { eprintln!("{}", std::env::current_exe().unwrap().display());"#,
    );
    let size_and_name = || {
        let binary = fs::read(game.succeeds("run").stderr.lines().last().unwrap()).unwrap();
        (binary.len(), binary.windows(10).any(|bytes| bytes == b"straighten"))
    };
    let (small, named) = size_and_name();
    assert!(!named);
    game.edit("src/main.rs", "let mut pose", "std::hint::black_box(&worm::MODEL); let mut pose");
    let (large, named) = size_and_name();
    let baked = Config::new(game.path("assets/worm.toml")).bake().unwrap();
    let others: usize = baked.clip_reports().skip(2).map(|report| report.bytes).sum();
    assert!(named && large > small + others, "{small} {large} {others}");
}

#[test]
fn two_models_of_one_name_are_refused() {
    let game = by_build_script("twins");
    let second = r#".compile()?; headerify::Config::new("assets/worm.dae").compile()"#;
    game.edit("build.rs", ".compile()", second);
    game.fails_with(&["worm.rs", "`output`"]);
}

#[test]
fn a_texture_that_arrives_later_is_built_in_wherever_the_model_is() {
    for (index, folder) in ["assets", ".", "../late-art"].into_iter().enumerate() {
        let game = by_build_script(&format!("late-{index}"));
        let image = fs::read(game.path("assets/scales.png")).unwrap();
        for name in ["worm.dae", "worm.toml"] {
            game.write(&format!("{folder}/{name}"), fs::read(fixture(name)).unwrap());
        }
        game.edit(&format!("{folder}/worm.toml"), "deny_warnings = true", "");
        game.edit("build.rs", "assets/", &format!("{folder}/"));
        let texture = format!("{folder}/scales.png");
        fs::remove_file(game.write(&texture, "").path(&texture)).unwrap();
        assert_eq!(game.succeeds("run").stdout, "1.3 0 false", "{folder}");
        assert_eq!(game.write(&texture, image).succeeds("run").stdout, "1.3 72 false", "{folder}");
    }
}

#[test]
fn the_macro_keeps_its_inputs_out_of_the_crates_metadata() {
    const MARK: &str = "only-the-model-says-this";
    let game = Game::new("metadata");
    game.edit("assets/worm.dae", "</asset>", &format!("</asset><!-- {MARK} -->"));
    game.write("src/lib.rs", r#"skin_macros::include_model!(pub mod worm = "assets/worm.toml");"#);
    game.succeeds("build");
    let library = fs::read(game.path("../target/debug/libmetadata.rlib")).unwrap();
    assert!(!library.windows(MARK.len()).any(|window| window == MARK.as_bytes()));
}

#[test]
fn both_doors_read_gltf_and_name_the_feature_that_fbx_needs() {
    for game in by_both("formats") {
        let model = r#"{ "asset": { "version": "2.0" }, "nodes": [{ "name": "Skeleton_ID" }] }"#;
        game.write("assets/worm.toml", "model = 'worm.gltf'").write("assets/worm.gltf", model);
        game.edit(
            "src/main.rs",
            PLAY,
            r#"fn main() { print!("{}", worm::joints::SKELETON_ID.index()); }"#,
        );
        assert_eq!(game.succeeds("run").stdout, "0");
        game.write("assets/worm.gltf", "; FBX 7.4.0 project file");
        game.fails_with(&["worm.gltf", "needs the `fbx` feature"]);
    }
}

#[test]
fn the_macro_takes_lists_of_names_and_paths() {
    let game = by_macro("lists");
    let options = r#".toml", keep_maps = "diffuse", textures_from = ["assets"], replace_texture = "scales=assets/new/scales.png""#;
    let image = fs::read(game.path("assets/scales.png")).unwrap();
    game.write("assets/new/scales.png", [&image[..], &[0; 8]].concat());
    assert_eq!(
        game.edit("src/main.rs", r#".toml""#, options).succeeds("run").stdout,
        "1.3 80 false"
    );
}
