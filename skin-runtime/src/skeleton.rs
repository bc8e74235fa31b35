//! Joints, their parents, and the bones that hang on them.

use core::fmt;

use crate::format::Tracks;
use crate::{BoneMatrix, Bounds};

/// One joint of a [`Skeleton`]. Generated code has a constant for each, in `joints`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Joint {
    pub(crate) skeleton: u32,
    pub(crate) index: u16,
    /// The first joint after this one's subtree.
    pub(crate) end: u16,
}

impl Joint {
    /// Its place in the skeleton, and so in bone matrices and a mask's weights.
    #[must_use]
    pub const fn index(self) -> usize {
        self.index as usize
    }

    /// Whether `other` is this joint or below it.
    #[must_use]
    pub const fn contains(self, other: Self) -> bool {
        self.skeleton == other.skeleton && self.covers(other.index())
    }

    pub(crate) const fn covers(self, index: usize) -> bool {
        self.index() <= index && index < self.end as usize
    }
}

/// One morph target of a model. Generated code has a constant for each, in `morphs`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Morph {
    pub(crate) id: u32,
    pub(crate) index: u32,
}

impl Morph {
    /// Its place in [`Pose::morph_weights`](crate::Pose::morph_weights).
    #[must_use]
    pub const fn index(self) -> usize {
        self.index as usize
    }
}

#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct JointDef<'a> {
    pub(crate) name: &'a str,
    /// A root is its own parent.
    pub(crate) parent: u16,
    pub(crate) end: u16,
}

#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct MorphDef<'a> {
    pub(crate) name: &'a str,
    pub(crate) id: u32,
    pub(crate) default_weight: f32,
}

/// A model's joints in depth-first order, with its rest pose and inverse binds.
///
/// Skeletons with the same joint names and parents, converted with the same scale and up axis, share
/// clips, joints and masks. They do not share bone matrices: a mesh takes those of its own skeleton.
pub struct Skeleton<'a> {
    /// A hash of the joints' names and parents, the scale and the up axis.
    pub(crate) id: u32,
    /// The index of the axis that points up.
    pub(crate) up: u8,
    pub(crate) joints: &'a [JointDef<'a>],
    pub(crate) morphs: &'a [MorphDef<'a>],
    /// The rest pose, packed as a clip.
    pub(crate) rest: Tracks<'a>,
    /// A `BoneMatrix` for each bone. The first bones are the joints, in order.
    pub(crate) inverse_binds: &'a [u32],
    /// For each further bone, its joint; `u32::MAX` for one that stands still.
    pub(crate) extra_bones: &'a [u32],
    /// For each bone, the centre and half size of its vertices' box; negative if it has none.
    pub(crate) boxes: &'a [u32],
}

impl<'a> Skeleton<'a> {
    /// How many joints it has; at least one.
    #[must_use]
    pub const fn joint_count(&self) -> usize {
        self.joints.len()
    }

    /// How many bone matrices a pose gives. The first are the joints', in order. More follow where
    /// two meshes bind one joint differently, or some vertices follow no joint.
    #[must_use]
    pub const fn bone_count(&self) -> usize {
        self.joints.len() + self.extra_bones.len()
    }

    /// The unit vector that points up in model space.
    #[must_use]
    pub const fn up(&self) -> [f32; 3] {
        let mut up = [0.0; 3];
        up[self.up as usize] = 1.0;
        up
    }

    /// Every joint, parents before their children.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = Joint> + DoubleEndedIterator + Clone {
        (0..self.joint_count()).map(|index| self.joint_at(index))
    }

    /// The first joint with exactly this name.
    #[must_use]
    pub fn joint(&self, name: &str) -> Option<Joint> {
        self.joints.iter().position(|joint| joint.name == name).map(|i| self.joint_at(i))
    }

    /// A joint's name, as the file has it.
    ///
    /// # Panics
    /// If the joint is from another skeleton.
    #[must_use]
    #[track_caller]
    pub fn joint_name(&self, joint: Joint) -> &'a str {
        self.joints[self.index_of(joint)].name
    }

    /// A joint's parent; `None` for a root.
    ///
    /// # Panics
    /// If the joint is from another skeleton.
    #[must_use]
    #[track_caller]
    pub fn parent(&self, joint: Joint) -> Option<Joint> {
        self.parent_of(self.index_of(joint)).map(|parent| self.joint_at(parent))
    }

    /// Every morph target of the model's meshes, with its name.
    pub fn morphs(&self) -> impl ExactSizeIterator<Item = (Morph, &'a str)> + Clone {
        let morphs = self.morphs.iter().enumerate();
        morphs.map(|(index, morph)| (Morph { id: morph.id, index: index as u32 }, morph.name))
    }

    /// The first morph target with exactly this name.
    #[must_use]
    pub fn morph(&self, name: &str) -> Option<Morph> {
        self.morphs().find_map(|(morph, its_name)| (its_name == name).then_some(morph))
    }

    /// A box that holds every vertex that `bones` skin, from one box a bone.
    ///
    /// It allows for morph weights from 0 to 1 and those in the model's clips, but not for the bulge
    /// of dual-quaternion skinning. For a model with no mesh, it holds the joints.
    ///
    /// # Panics
    /// If `bones` is not [`bone_count`](Self::bone_count) long.
    #[must_use]
    #[track_caller]
    pub fn bounds(&self, bones: &[BoneMatrix]) -> Bounds {
        check_len("bone matrices", bones.len(), self.bone_count());
        let boxes: &[[[f32; 3]; 2]] = bytemuck::cast_slice(self.boxes);
        let moved = bones
            .iter()
            .zip(boxes)
            .map(|(bone, &[centre, half])| Bounds::around(bone, centre, half));
        moved.fold(Bounds::EMPTY, Bounds::union)
    }

    /// For each bone, the matrix that takes a mesh's vertices to the space of the bone's joint. With
    /// [`bone_joint`](Self::bone_joint), it is all that another engine's skinning needs: a bone's
    /// matrix is its joint's model matrix times this.
    #[must_use]
    pub fn inverse_binds(&self) -> &'a [BoneMatrix] {
        bytemuck::cast_slice(self.inverse_binds)
    }

    /// The joint that moves a bone. `None` for a bone that stands still, whose matrix is its inverse
    /// bind alone.
    ///
    /// # Panics
    /// If `bone` is not below [`bone_count`](Self::bone_count).
    #[must_use]
    #[track_caller]
    pub fn bone_joint(&self, bone: usize) -> Option<Joint> {
        assert!(bone < self.bone_count(), "there is no bone {bone} among {}", self.bone_count());
        let extra = bone.checked_sub(self.joint_count());
        let joint = extra.map_or(bone, |extra| self.extra_bones[extra] as usize);
        (joint < self.joint_count()).then(|| self.joint_at(joint))
    }

    pub(crate) fn joint_at(&self, index: usize) -> Joint {
        Joint { skeleton: self.id, index: index as u16, end: self.joints[index].end }
    }

    pub(crate) fn parent_of(&self, index: usize) -> Option<usize> {
        Some(usize::from(self.joints[index].parent)).filter(|&parent| parent != index)
    }

    /// `index`, then its parent, and so on to its root.
    pub(crate) fn lineage(&self, index: Option<usize>) -> impl Iterator<Item = usize> {
        core::iter::successors(index, |&joint| self.parent_of(joint))
    }

    #[track_caller]
    pub(crate) fn index_of(&self, joint: Joint) -> usize {
        assert!(joint.skeleton == self.id, "joint {} is from another skeleton", joint.index);
        joint.index()
    }

    /// Where this model keeps `morph`, which may be another model's name for it.
    pub(crate) fn find_morph(&self, morph: Morph) -> Option<usize> {
        let morphs = self.morphs;
        let as_expected = morphs.get(morph.index()).is_some_and(|found| found.id == morph.id);
        if as_expected { Some(morph.index()) } else { morphs.iter().position(|m| m.id == morph.id) }
    }
}

impl fmt::Debug for Skeleton<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Skeleton")
            .field("joints", &self.joint_count())
            .field("bones", &self.bone_count())
            .finish_non_exhaustive()
    }
}

#[inline]
#[track_caller]
pub(crate) fn check_len(what: &str, len: usize, needed: usize) {
    assert!(len == needed, "a buffer of {len} {what} was given, but exactly {needed} are needed");
}
