//! Secondary motion: chains of joints that swing.

mod chain;
mod collider;
mod solver;

pub use chain::SpringChain;
pub use collider::Collider;
