//! A game's own crate, outside the workspace, built by cargo.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{fixture, workspace};

pub struct Game {
    folder: PathBuf,
}

/// What cargo and the game printed.
#[derive(Debug)]
pub struct Outcome {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Game {
    /// It has the worm's files in `assets/`, and all three crates to use.
    pub fn new(name: &str) -> Self {
        let game = Self { folder: Path::new(env!("CARGO_TARGET_TMPDIR")).join("games").join(name) };
        if game.folder.exists() {
            fs::remove_dir_all(&game.folder).unwrap();
        }
        let path = |name: &str| format!("{name} = {{ path = {:?} }}", workspace().join(name));
        let [runtime, macros, converter] = ["skin-runtime", "skin-macros", "headerify"].map(path);
        game.write(
            "Cargo.toml",
            format!(
                "[workspace]\n[package]\nname = \"{name}\"\nedition = \"2024\"\n\
                 [dependencies]\n{runtime}\n{macros}\n[build-dependencies]\n{converter}\n\
                 [profile.dev]\ndebug = false\n"
            ),
        );
        // The same versions as the workspace's, which are on this machine already.
        game.write("Cargo.lock", fs::read(workspace().join("Cargo.lock")).unwrap());
        for name in ["worm.dae", "worm.toml", "scales.png"] {
            game.write(&format!("assets/{name}"), fs::read(fixture(name)).unwrap());
        }
        game
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.join(file)
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), contents).unwrap();
        self
    }

    pub fn edit(&self, file: &str, old: &str, new: &str) -> &Self {
        let text = fs::read_to_string(self.path(file)).unwrap();
        assert!(text.contains(old), "{file} lacks {old}");
        self.write(file, text.replace(old, new))
    }

    /// All games share one target folder, so their dependencies are built once.
    pub fn cargo(&self, arguments: &str) -> Outcome {
        let output = Command::new(env!("CARGO"))
            .args(arguments.split(' '))
            .current_dir(&self.folder)
            .env("CARGO_TARGET_DIR", self.folder.with_file_name("target"))
            .env("CARGO_NET_OFFLINE", "true")
            .envs(["CC", "CXX"].map(|compiler| (compiler, "no-such-compiler")))
            .env("CARGO_TERM_COLOR", "never")
            .output()
            .unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { succeeded: output.status.success(), stdout, stderr }
    }

    #[track_caller]
    pub fn succeeds(&self, arguments: &str) -> Outcome {
        let outcome = self.cargo(arguments);
        assert!(outcome.succeeded, "{}", outcome.stderr);
        outcome
    }

    /// The build must fail, with a message that holds all of `words` and shows no panic.
    #[track_caller]
    pub fn fails_with(&self, words: &[&str]) {
        let Outcome { succeeded, stderr, .. } = self.cargo("build");
        assert!(!succeeded && !stderr.contains("panicked"), "{stderr}");
        for word in words {
            assert!(stderr.contains(word), "no `{word}` in:\n{stderr}");
        }
    }
}
