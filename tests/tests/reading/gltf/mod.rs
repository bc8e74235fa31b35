//! What is read from a glTF file.

mod animation;
mod compression;
mod files;
mod materials;
mod meshes;
mod vrm;
