//! Each look does what it is for, judged on rendered pixels. These tests need an adapter, and fail
//! without one.

mod borders;
mod card;
mod colour;
mod combined;
mod converted;
#[allow(dead_code, reason = "these tests need only a few of its elements")]
#[path = "../reading/support/dae.rs"]
mod dae;
mod files;
mod generated;
mod glow;
mod headers;
mod lighting;
mod maps;
mod materials;
mod overlays;
mod shadows;
mod support;
mod textures;
mod transparency;
