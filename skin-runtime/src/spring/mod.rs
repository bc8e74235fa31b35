//! Secondary motion: chains of joints that swing.

pub mod avatar;
mod chain;
mod collider;
mod solver;

pub use avatar::Springs;
pub use chain::SpringChain;
pub use collider::Collider;
pub use solver::positive;
