//! Hit shapes, and ray casts against a posed character.

mod ray;
pub mod shape;
mod triangles;

pub use ray::{Ray, RayHit};
pub use shape::{HitShape, JointLimits, RagdollBody};
