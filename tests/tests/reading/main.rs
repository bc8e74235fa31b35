//! What is read from a file, seen through the model that a game gets.
//!
//! Debug builds of the converter check the invariants of every scene that they read, and
//! [`support::try_bake`] checks those of every model.

mod alpha;
mod animated_looks;
mod archives;
mod attributes;
mod blender;
mod budget;
mod choosing;
mod clip_files;
mod clips;
mod compression;
mod curves;
mod errors;
mod faces;
mod fbx;
mod gltf;
mod images;
mod limits;
mod materials;
mod mixing;
mod morphs;
mod one_rig;
mod properties;
mod references;
mod repairs;
mod retargeting;
mod sample_character;
mod samplers;
mod sandbox;
mod saving;
mod skins;
mod space;
mod support;
mod takes;
mod text;
mod textures;
mod unseen;
