//! Which of a skeleton's joints are its hips, its spine and its limbs.

use core::fmt;

use super::humanoid_layout::{Carried, Header, Node};

/// A skeleton's humanoid map, from which a [`Retargeter`](crate::Retargeter) is made. Converting
/// with `emit_humanoid` generates one as `HUMANOID`.
#[doc(alias = "Avatar")]
#[derive(Clone, Copy)]
pub struct Humanoid<'a> {
    pub(crate) skeleton: u32,
    pub(crate) words: &'a [u32],
}

pub(super) const HEADER_WORDS: usize = size_of::<Header>() / 4;

impl<'a> Humanoid<'a> {
    /// The length of a leg from hip to ankle, in the model's units.
    #[must_use]
    pub fn leg_length(&self) -> f32 {
        self.header().leg_length
    }

    /// Whether it is for `skeleton`. A map of format 2 has its joints in file order, which matches
    /// a skeleton's order only up to the first prop.
    pub(crate) fn fits(&self, skeleton: &crate::Skeleton<'_>) -> bool {
        let layout = &skeleton.layout;
        let last = self.nodes().last().map_or(0, |node| node.joint as usize);
        (self.skeleton == layout.rig
            || self.skeleton == layout.id && layout.file_index(last) == last)
            && last < skeleton.joint_count()
    }

    pub(crate) fn header(&self) -> &'a Header {
        &bytemuck::cast_slice(&self.words[..HEADER_WORDS])[0]
    }

    fn sections(&self) -> (&'a [u32], &'a [u32]) {
        self.words[HEADER_WORDS..].split_at(self.header().nodes as usize * size_of::<Node>() / 4)
    }

    pub(crate) fn nodes(&self) -> &'a [Node] {
        bytemuck::cast_slice(self.sections().0)
    }

    pub(crate) fn carried(&self) -> &'a [Carried] {
        bytemuck::cast_slice(self.sections().1)
    }

    /// The nodes that have a role, from the hips outward.
    pub(crate) fn chain(&self, role: u32) -> impl Iterator<Item = usize> + Clone + use<'a> {
        let nodes = self.nodes().iter().enumerate();
        nodes.filter(move |(_, node)| node.role == role).map(|(index, _)| index)
    }

    /// The node of a role that every humanoid has.
    pub(crate) fn node(&self, role: u32) -> usize {
        self.chain(role).next().expect("every humanoid has its hips and limbs")
    }

    /// A node's parent, that one's parent, and so on.
    pub(crate) fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> + use<'a> {
        let nodes = self.nodes();
        let parent = |&node: &usize| Some(nodes[node].parent as usize).filter(|&p| p < nodes.len());
        core::iter::successors(parent(&node), parent)
    }
}

impl fmt::Debug for Humanoid<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Humanoid").field("leg_length", &self.leg_length()).finish_non_exhaustive()
    }
}
