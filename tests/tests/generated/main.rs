//! Generated code: through each door, in a game's own crate, and as earlier releases wrote it.

mod cache;
mod doors;
mod format_1;
mod format_1_layout;
mod game;
mod manifest;
mod names;
mod weight;

use std::path::{Path, PathBuf};

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn fixture(name: &str) -> PathBuf {
    workspace().join("tests/fixtures/format-1").join(name)
}
