//! Finds the joints, clips and files that a manifest names, each in constant time.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::field::Located;
use super::identity;
use crate::Error;
use crate::diagnostic::nearest;
use crate::rig::JointNames;
use crate::scene::Scene;

pub struct Lookup<'a> {
    pub scene: &'a Scene,
    pub files: &'a [PathBuf],
    joints: JointNames<'a>,
    file_indices: HashMap<PathBuf, usize>,
    /// The clips of each file, and under `None` those of all.
    clips: HashMap<Option<usize>, Clips<'a>>,
}

/// Some clips, by their indices.
#[derive(Default)]
pub struct Clips<'a> {
    names: Vec<&'a str>,
    by_name: HashMap<&'a str, usize>,
    /// The clips that an entry may use without naming a `source`.
    pub main: Vec<usize>,
}

impl<'a> Clips<'a> {
    pub fn add(&mut self, index: usize, name: &'a str) {
        self.names.push(name);
        self.by_name.entry(name).or_insert(index);
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.names.iter().copied()
    }

    pub fn find(&self, name: &Located<String>) -> Result<usize, Error> {
        self.get(&name.value)
            .ok_or_else(|| missing("clip", name).help(nearest(&name.value, self.names())))
    }
}

impl<'a> Lookup<'a> {
    pub fn new(scene: &'a Scene, files: &'a [PathBuf]) -> Self {
        let mut clips: HashMap<_, Clips> = HashMap::new();
        for (index, clip) in scene.clips.iter().enumerate() {
            for key in [None, Some(clip.file)] {
                let clips = clips.entry(key).or_default();
                clips.add(index, &clip.name);
                clips.main.extend((!clip.is_leftover).then_some(index));
            }
        }
        let joints = JointNames::of(scene);
        let file_indices = files.iter().map(|file| identity(file)).zip(0..).collect();
        Self { scene, files, joints, file_indices, clips }
    }

    /// The clips of one of the files, or of all. `None` if there are none.
    pub fn clips(&self, file: Option<&Path>) -> Option<&Clips<'a>> {
        self.clips.get(&file.and_then(|file| self.file_indices.get(&identity(file)).copied()))
    }

    pub fn joint(&self, name: &Located<String>) -> Result<usize, Error> {
        self.joints.find(&name.value).map_err(|help| missing("joint", name).help(help))
    }
}

fn missing(what: &str, name: &Located<String>) -> Error {
    Error::new(name.location.clone(), format!("there is no {what} `{}`", name.value))
}
