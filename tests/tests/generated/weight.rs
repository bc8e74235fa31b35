//! What the libraries bring into a game's build.

use std::collections::BTreeSet;
use std::process::Command;

/// The other crates that `package` needs, with its default features.
fn dependencies(package: &str) -> BTreeSet<String> {
    let output = Command::new(env!("CARGO"))
        .args(["tree", "--offline", "--edges=normal,build", "--prefix=none", "--package", package])
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let tree = String::from_utf8(output.stdout).unwrap();
    tree.lines().skip(1).map(|line| line.trim_end_matches(" (*)").to_owned()).collect()
}

#[test]
fn the_libraries_bring_few_crates_and_no_c() {
    for (package, most) in [("skin-runtime", 6), ("headerify", 40)] {
        let crates = dependencies(package);
        assert!((1..=most).contains(&crates.len()), "{package}: {crates:#?}");
        let builds_c = |line: &String| line.starts_with("cc ") || line.contains("-sys ");
        assert!(!crates.iter().any(builds_c), "{package}: {crates:#?}");
    }
}
