//! Inverse kinematics: rotates joints to meet goals in model space.

mod aim;
mod feet;
mod limits;
mod ragdoll;
mod reach;
mod two_bones;

pub use feet::{FootPlacement, GroundHit};
pub use limits::{AimLimits, ReachLimits};
pub use two_bones::TwoBones;
