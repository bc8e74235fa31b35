//! One file while it is read.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;

use super::file::File;
use crate::diagnostic::Log;
use crate::space::Space;

/// How to read.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Options {
    pub space: Space,
    /// Whether to load the bytes of images.
    pub images: bool,
    /// More folders to search for textures, with the folders inside them.
    pub texture_folders: Vec<PathBuf>,
}

/// A file being read, with its options and its log.
pub struct Reading<'a> {
    pub file: &'a File,
    pub options: &'a Options,
    pub log: &'a RefCell<Log>,
    /// How much of each quota it has used.
    pub(super) spent: [Cell<usize>; 9],
}

impl<'a> Reading<'a> {
    pub fn new(file: &'a File, options: &'a Options, log: &'a RefCell<Log>) -> Self {
        Self { file, options, log, spent: Default::default() }
    }
}
