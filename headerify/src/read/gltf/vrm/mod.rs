//! What VRM adds to glTF, in versions 0 and 1 and in its animation files.

mod expressions;
mod humanoid;
pub mod json;
mod springs;
mod toon;

pub use expressions::{expression_at, expressions};
pub use humanoid::{human_bones, stated};
pub use springs::{spring_nodes, springs};
pub use toon::upgrade_materials;
