//! A small renderer and window for Headerify's characters. The `headerify` program and the samples
//! draw with it; a game with an engine of its own needs only `skin-runtime`.
//!
//! ```no_run
//! use skin_render::{Camera, Character, Frame, Gpu, Ground, Look};
//! use skin_runtime::{Model, Pose, Transform};
//!
//! fn show(model: &Model) -> Result<(), skin_render::Error> {
//!     let gpu = Gpu::new()?;
//!     let character = Character::new(&gpu, model.meshes());
//!     let (mut pose, mut time) = (Pose::new(model.skeleton()), 0.0);
//!     skin_render::run(&gpu, "Hero", |input, canvas| {
//!         time += input.dt;
//!         pose.sample_looped(model.clips()[0], time);
//!
//!         let mut frame = Frame::new(Camera::new([2.0, 1.5, 4.0], [0.0, 0.9, 0.0]));
//!         frame.ground = Some(Ground::default());
//!         frame.looks = vec![Look::Toon, Look::Shadow];
//!         frame.character(&character, &pose, Transform::IDENTITY);
//!         canvas.draw(&frame);
//!     })
//! }
//! ```
//!
//! - Upload a [`Character`] or a [`Prop`] once, list them in a new [`Frame`] for each picture, and
//!   draw that on a [`Canvas`].
//! - [`run`] lends a window's canvas, and [`record`] plays the same closure into a GIF. For one
//!   picture, use [`Canvas::new`] and [`Canvas::read`].
//! - On wasm32, `run_in_page` draws in a web page.
//! - For a pipeline of your own, [`Gpu::device`] and [`Canvas::view`] give wgpu 31's objects. Nothing
//!   else in this API needs wgpu.
//! - The world is right-handed, with Y up. Lengths are metres, times seconds and angles radians.
//!   Colours are linear RGB, but an [`Image`]'s pixels are sRGB.
//!
//! It does not cull, and it allocates in every frame.

// Layers, lowest first; a module imports only from those before it. error, srgb, output, image, gif;
// layouts, pipeline, gpu, texture, table, pass, text; drawable, frame, scene, looks, render; canvas,
// window, record.
mod canvas;
mod drawable;
mod error;
mod frame;
mod gif;
mod gpu;
mod image;
mod layouts;
mod looks;
mod output;
mod pass;
mod pipeline;
mod record;
mod render;
mod scene;
mod srgb;
mod table;
mod text;
mod texture;
mod window;

pub use canvas::Canvas;
pub use drawable::{Character, Paint, Prop, Vertex};
pub use error::Error;
pub use frame::{Camera, Frame, Ground, Light, Lightmap, Look, Object, Sky, Style};
pub use gpu::Gpu;
pub use image::Image;
pub use record::record;
pub use text::Corner;
#[cfg(target_arch = "wasm32")]
pub use window::run_in_page;
pub use window::{Input, Key, run};
