//! The looks: a Rust file and a WGSL file each. `stage` and `view` are not looks: they join the
//! looks' shaders and uniforms, for the passes that draw the scene's triangles.

mod stage;
mod view;

pub mod ao;
pub mod bones;
pub mod dither;
pub mod ghost;
pub mod glow;
pub mod hue;
pub mod lightmap;
pub mod outline;
pub mod phong;
pub mod shadow;
pub mod sky;
pub mod toon;
pub mod uv;
pub mod weights;
pub mod wibbly;
pub mod wobble;
