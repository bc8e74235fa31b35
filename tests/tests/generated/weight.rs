//! What the libraries bring into a game's build.

use std::collections::BTreeSet;
use std::process::Command;

use crate::game::Game;

/// The other crates that `package` needs, with its default features or with none.
fn dependencies(package: &str, defaults: bool) -> BTreeSet<String> {
    let output = Command::new(env!("CARGO"))
        .args(["tree", "--offline", "--edges=normal,build", "--prefix=none", "--package", package])
        .args((!defaults).then_some("--no-default-features"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let tree = String::from_utf8(output.stdout).unwrap();
    tree.lines().skip(1).map(|line| line.trim_end_matches(" (*)").to_owned()).collect()
}

#[test]
fn the_runtime_brings_few_crates_and_no_library_links_the_systems() {
    let runtime = dependencies("skin-runtime", true);
    assert!((1..=6).contains(&runtime.len()), "{runtime:#?}");
    let all = [runtime, dependencies("headerify", true)];
    // `linux-raw-sys` and `windows-sys` are declarations in Rust, which `tempfile` needs.
    let links = |line: &&String| {
        line.contains("-sys ") && !line.starts_with("linux-raw") && !line.starts_with("windows")
    };
    assert_eq!(all.iter().flatten().find(links), None);
}

/// `optimesh` lists `cc` for its own tests, so the list of crates cannot tell. The games that these
/// tests build have no C compiler.
#[test]
fn the_libraries_compile_no_c_unless_fbx_is_on() {
    let game = Game::new("without_c");
    game.write("src/main.rs", "fn main() {}").write("build.rs", "fn main() {}").succeeds("build");
    game.edit("Cargo.toml", "headerify = {", "headerify = { features = [\"fbx\"],");
    let outcome = game.cargo("build");
    assert!(!outcome.succeeded && outcome.stderr.contains("ufbx"), "{}", outcome.stderr);
}
