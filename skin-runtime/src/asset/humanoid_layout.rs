//! A humanoid map's words: a [`Header`], its [`Node`]s, and then any [`Carried`] joints.
//!
//! *Body space* has X to the character's left, Y up and Z ahead. The *reference* pose is a T-pose.
//! The rotation of a reflecting matrix is taken from its negative.

#![allow(missing_docs)]

use crate::pod;

/// No parent, or no role.
pub const NONE: u32 = u32::MAX;
pub const MAX_NODES: usize = 127;

pub const HIPS: u32 = 0;
pub const SPINE: u32 = 1;
pub const NECK: u32 = 2;
pub const HEAD: u32 = 3;
pub const SHOULDER: u32 = 4;
pub const UPPER_ARM: u32 = 5;
pub const LOWER_ARM: u32 = 6;
pub const FOREARM_TWIST: u32 = 7;
pub const HAND: u32 = 8;
pub const THUMB: u32 = 9;
/// The middle and ring fingers lie between these two.
pub const INDEX: u32 = 10;
pub const LITTLE: u32 = 13;
pub const UPPER_LEG: u32 = 14;
pub const LOWER_LEG: u32 = 15;
pub const FOOT: u32 = 16;
pub const TOES: u32 = 17;
/// Added to a role on the right side.
pub const RIGHT: u32 = 32;

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Header {
    pub nodes: u32,
    /// The columns of the body-to-model matrix, and then its rotation.
    pub frame: [f32; 9],
    pub frame_rotation: [f32; 4],
    /// The columns of the matrix from body space to the space of the hips' parent.
    pub into_hips_parent: [f32; 12],
    /// The midpoint of the hip joints in the standing pose, lowered to the ankles' height.
    pub base: [f32; 3],
    /// The height of a planted ankle in this skeleton's own clips.
    pub usual_ankle_height: f32,
    pub leg_length: f32,
    /// From the hips to the left and the right hip joint, in the reference pose.
    pub hip_joints: [[f32; 3]; 2],
    /// From each ankle to the ball of its foot, in the reference pose.
    pub balls: [[f32; 3]; 2],
}

/// A joint that has a role, or is an ancestor of one. Nodes are in the skeleton's order.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Node {
    pub joint: u32,
    /// An index among the nodes.
    pub parent: u32,
    /// A spine, a neck or a finger may have several nodes with one role.
    pub role: u32,
    /// How far along the forearm a twist joint lies.
    pub roll_share: f32,
    /// The rotation of its local matrix, at rest.
    pub rest: [f32; 4],
    /// Multiplies a pose's rotation to give its matrix's rotation, which negative scales change.
    pub flip: [f32; 4],
    /// Its rotation in body space, in the reference pose.
    pub reference: [f32; 4],
}

/// A joint that follows a carrier joint which is not its ancestor. Carriers come first.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Carried {
    pub joint: u32,
    pub carrier: u32,
    /// Its position in the carrier's space.
    pub offset: [f32; 3],
}

pod!(Header, 172);
pod!(Node, 64);
pod!(Carried, 20);
