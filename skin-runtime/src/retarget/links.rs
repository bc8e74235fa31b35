//! What a retargeter precomputes: how each of the target's joints gets its rotation.
//!
//! A joint's *delta* is its rotation from the reference pose, in body space. A target joint gets
//! the delta of its *partner* in the source.

use glam::{Mat4, Quat, Vec4};

use super::rules::{Between, Roles, partner, wrist_roll};
use crate::Humanoid;
use crate::asset::humanoid_layout::{
    HAND, HIPS, LOWER_ARM, MAX_NODES, NONE, RIGHT, UPPER_ARM, UPPER_LEG,
};

/// A list with a fixed capacity.
#[derive(Clone)]
pub struct List<T> {
    items: [T; MAX_NODES],
    len: usize,
}

impl<T: Copy + Default> List<T> {
    fn new() -> Self {
        Self { items: [T::default(); MAX_NODES], len: 0 }
    }

    fn push(&mut self, item: T) {
        self.items[self.len] = item;
        self.len += 1;
    }

    pub fn as_slice(&self) -> &[T] {
        &self.items[..self.len]
    }
}

/// A joint whose local rotation is `before * partner's * after` for two constants, which is a
/// linear map.
#[derive(Clone, Copy, Default)]
pub struct Direct {
    pub map: Mat4,
    pub source: u16,
    pub target: u16,
}

/// A source joint whose delta is needed. The delta's slot is its index in the list plus 1, since
/// slot 0 is the identity.
#[derive(Clone, Copy, Default)]
pub struct SourceDelta {
    /// Takes the joint's local rotation to its delta relative to its parent's.
    pub map: Mat4,
    pub joint: u16,
    pub parent: u8,
}

/// A delta that is interpolated between those of two source nodes. In a [`Derived`], `from` and
/// `to` are slots instead.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Drive {
    pub from: u8,
    pub to: u8,
    /// Whether only the roll about the arm is interpolated.
    pub is_roll: bool,
    pub fraction: f32,
}

/// A joint whose local rotation comes from its own delta and its parent's.
#[derive(Clone, Copy, Default)]
pub struct Derived {
    pub before: Quat,
    pub after: Quat,
    pub own: Drive,
    pub parent: Drive,
    pub target: u16,
}

#[derive(Clone)]
pub struct Links {
    pub direct: List<Direct>,
    pub deltas: List<SourceDelta>,
    pub derived: List<Derived>,
    /// The slot of the delta of the source's hips.
    pub hips: u8,
}

impl Links {
    pub fn new(source: &Humanoid<'_>, target: &Humanoid<'_>) -> Self {
        let mut links =
            Self { direct: List::new(), deltas: List::new(), derived: List::new(), hips: 0 };
        links.hips = links.slot_of(source, source.node(HIPS));
        let nodes = target.nodes();
        for (index, node) in nodes.iter().enumerate() {
            let Some(own) = drive(source, target, index) else { continue };
            // Joints with no partner stay at rest, so they are part of the constant.
            let (mut between, mut driven) = (Quat::IDENTITY, None);
            for above in target.ancestors(index) {
                driven = drive(source, target, above).map(|drive| (above, drive));
                if driven.is_some() {
                    break;
                }
                between = Quat::from_array(nodes[above].rest) * between;
            }
            let before = (reference(target, driven.map(|(above, _)| above)) * between).conjugate();
            let after = Quat::from_array(node.reference) * Quat::from_array(node.flip).conjugate();
            let (from, target) = (usize::from(own.from), node.joint as u16);
            let parent = driven.map(|(_, drive)| drive);
            if own == Drive::of(from) && parent == source.ancestors(from).next().map(Drive::of) {
                let [first, last] = delta_from_local(source, from);
                let source = source.nodes()[from].joint as u16;
                links.direct.push(Direct {
                    map: sandwich(before * first, last * after),
                    source,
                    target,
                });
            } else {
                let mut to_slots = |drive: Drive| {
                    let [from, to] =
                        [drive.from, drive.to].map(|node| links.slot_of(source, node.into()));
                    Drive { from, to, ..drive }
                };
                let (own, parent) = (to_slots(own), parent.map(to_slots).unwrap_or_default());
                links.derived.push(Derived { before, after, own, parent, target });
            }
        }
        links
    }

    /// Schedules a source node's delta to be computed, and returns its slot.
    fn slot_of(&mut self, source: &Humanoid<'_>, node: usize) -> u8 {
        let joint = source.nodes()[node].joint as u16;
        if let Some(index) = self.deltas.as_slice().iter().position(|delta| delta.joint == joint) {
            return index as u8 + 1;
        }
        let parent = source.ancestors(node).next().map_or(0, |parent| self.slot_of(source, parent));
        let [first, last] = delta_from_local(source, node);
        self.deltas.push(SourceDelta { map: sandwich(first, last), joint, parent });
        self.deltas.len as u8
    }
}

impl Drive {
    fn of(node: usize) -> Self {
        Self { from: node as u8, to: node as u8, is_roll: false, fraction: 0.0 }
    }
}

/// A node's body-space rotation in the reference pose; for `None`, that of model space.
pub fn reference(humanoid: &Humanoid<'_>, node: Option<usize>) -> Quat {
    match node {
        Some(node) => Quat::from_array(humanoid.nodes()[node].reference),
        None => Quat::from_array(humanoid.header().frame_rotation).conjugate(),
    }
}

/// The factors before and after a node's local rotation that give its delta relative to its
/// parent's.
fn delta_from_local(source: &Humanoid<'_>, node: usize) -> [Quat; 2] {
    let flip = Quat::from_array(source.nodes()[node].flip);
    [
        reference(source, source.ancestors(node).next()),
        flip * reference(source, Some(node)).conjugate(),
    ]
}

/// The matrix that takes a quaternion `q` to `before * q * after`.
fn sandwich(before: Quat, after: Quat) -> Mat4 {
    let [x, y, z, w] = Vec4::AXES.map(|axis| (before * Quat::from_vec4(axis) * after).into());
    Mat4::from_cols(x, y, z, w)
}

/// What rotates one of the target's nodes, if anything does.
fn drive(source: &Humanoid<'_>, target: &Humanoid<'_>, node: usize) -> Option<Drive> {
    let own = &target.nodes()[node];
    let role = Some(own.role).filter(|&role| role != NONE)?;
    let (part, side) = (role % RIGHT, role & RIGHT);
    if let Some(fraction) = wrist_roll(source, target, role, own.roll_share) {
        let [from, to] = [LOWER_ARM, HAND].map(|part| source.node(part + side) as u8);
        return Some(Drive { from, to, is_roll: true, fraction });
    }
    // If the bone has a twist joint halfway down, that joint has its whole rotation.
    if let UPPER_ARM | UPPER_LEG = part {
        let (upper, middle) = (source.node(role), source.node(role + 1));
        let is_below = source.ancestors(middle).take(3).any(|above| above == upper);
        return Some(Drive::of(
            source.ancestors(middle).next().filter(|_| is_below).unwrap_or(upper),
        ));
    }
    let Between { from, to, fraction } =
        partner(source, target, role, target.chain(role).position(|other| other == node)?)?;
    Some(Drive { from: from as u8, to: to as u8, is_roll: false, fraction })
}

impl Roles for Humanoid<'_> {
    fn chain(&self, role: u32) -> impl Iterator<Item = usize> + Clone {
        Humanoid::chain(self, role)
    }
}
