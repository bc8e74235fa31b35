//! Joints, their parents, and the bones that they move.

use core::fmt;
use core::ops::Range;

use super::block::{Block, Section};
use super::curve::{CurveDef, CurveKind, CurveRef};
use super::joint::JointDef;
use super::layout::{Identity, Layout};
use crate::codec::{LANES, Tracks};
use crate::{BoneMatrix, Bounds, Curve, Expression, Joint, Morph, check_len};

/// A model's joints, with its rest pose and inverse binds. The rig's joints come first, in depth-first
/// order, and then its props: rigid meshes, sockets, and the joints that outfits add.
///
/// Skeletons whose rigs have the same bone names and parents, converted with the same scale and up
/// axis, share clips, joints and masks. They do not share bone matrices: a mesh takes those of its own
/// skeleton.
#[doc(alias("Armature", "Rig"))]
pub struct Skeleton<'a> {
    pub(crate) layout: Layout<'a>,
    /// The index of the axis that points up.
    pub(crate) up: u8,
    pub(crate) joints: &'a [JointDef<'a>],
    /// The morphs come first.
    pub(crate) curves: &'a [CurveDef<'a>],
    pub(crate) morph_count: usize,
    /// The rest pose, packed as a clip.
    pub(crate) rest: Tracks<'a>,
    /// Each array has the layout of its [`Section`].
    pub(crate) inverse_binds: &'a [u32],
    pub(crate) extra_bones: &'a [u32],
    pub(crate) boxes: &'a [u32],
    pub(crate) lod_errors: &'a [u32],
    pub(crate) block: Block<'a>,
}

/// A skeleton's [`Section::Info`].
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SkeletonInfo {
    /// Its clips store the same identity.
    pub identity: Identity,
    /// The index of the axis that points up.
    pub up: u32,
    /// How many of its curves are morphs.
    pub morph_count: u32,
    /// The maximum error that its clips were compressed to.
    pub error_budget: f32,
    /// 1 if a skin was made for dual quaternions.
    pub is_dual_quat: u32,
}
crate::pod!(SkeletonInfo, 28);

impl<'a> Skeleton<'a> {
    pub(crate) const fn read(
        block: Block<'a>,
        joints: &'a [JointDef<'a>],
        curves: &'a [CurveDef<'a>],
    ) -> Self {
        let info = block.info::<SkeletonInfo, 7>();
        Self {
            layout: Layout::read(info.identity, block),
            up: info.up as u8,
            joints,
            curves,
            morph_count: info.morph_count as usize,
            rest: Tracks::Keys(block.words(Section::Tracks)),
            inverse_binds: block.words(Section::InverseBinds),
            extra_bones: block.words(Section::ExtraBones),
            boxes: block.words(Section::Boxes),
            lod_errors: block.words(Section::LodErrors),
            block,
        }
    }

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

    /// Whether its skins were made for dual quaternions. The GPU's skinning then uses them by default, and on
    /// the CPU, [`Mesh::skin_dual_quat`](crate::Mesh::skin_dual_quat) gives what the artist saw.
    #[must_use]
    pub const fn is_dual_quat(&self) -> bool {
        self.block.info::<SkeletonInfo, 7>().is_dual_quat != 0
    }

    /// Every joint and prop, parents before their children.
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

    /// Every morph target of the model, with its name.
    ///
    /// Meshes share the morph of a name. Where a clip animates them separately, the morph is
    /// followed by one for each further mesh, such as `Teeth/jawOpen`.
    pub fn morphs(&self) -> impl ExactSizeIterator<Item = (Morph, &'a str)> + Clone {
        (0..self.morph_count).map(|index| (Morph(self.curve_at(index)), self.curves[index].name))
    }

    /// The first morph target with exactly this name.
    #[must_use]
    pub fn morph(&self, name: &str) -> Option<Morph> {
        self.morphs().find_map(|(morph, its_name)| (its_name == name).then_some(morph))
    }

    /// Every curve that the model's clips have for the game, with its name.
    pub fn curves(&self) -> impl Iterator<Item = (Curve, &'a str)> + Clone {
        self.curves_of(CurveKind::Game).map(|(curve, name)| (Curve(curve), name))
    }

    /// Every expression of a VRM avatar, with its name.
    pub fn expressions(&self) -> impl Iterator<Item = (Expression, &'a str)> + Clone {
        self.curves_of(CurveKind::Expression).map(|(curve, name)| (Expression(curve), name))
    }

    /// The expression with exactly this name.
    #[must_use]
    pub fn expression(&self, name: &str) -> Option<Expression> {
        self.expressions().find_map(|(found, its_name)| (its_name == name).then_some(found))
    }

    fn curves_of(&self, kind: CurveKind) -> impl Iterator<Item = (CurveRef, &'a str)> + Clone {
        let own = self.curves.iter().enumerate().filter(move |(_, curve)| curve.kind == kind);
        own.map(|(index, curve)| (self.curve_at(index), curve.name))
    }

    /// The curve with exactly this name.
    #[must_use]
    pub fn curve(&self, name: &str) -> Option<Curve> {
        self.curves().find_map(|(curve, its_name)| (its_name == name).then_some(curve))
    }

    /// Whether `joint` is one of its joints: of its rig, or a prop that it carries.
    #[must_use]
    pub fn has(&self, joint: Joint) -> bool {
        self.find(joint).is_some()
    }

    /// A box that holds every vertex that `bones` skin, computed from one box for each bone.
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
        Bounds::around(bones, boxes)
    }

    /// For each bone, the matrix that takes a mesh's vertices to the space of the bone's joint. With
    /// [`bone_joint`](Self::bone_joint), it is all that another engine's skinning needs: a bone's
    /// matrix is its joint's model matrix times this.
    #[doc(alias("inverse_bind_matrices", "bind_pose"))]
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

    /// Each joint's LOD error, in a row for each group. Empty if the skeleton has none.
    #[inline(always)]
    pub(crate) fn lod_errors(&self) -> &'a [[f32; LANES]] {
        bytemuck::must_cast_slice(self.lod_errors).as_chunks().0
    }

    pub(crate) const fn joint_at(&self, index: usize) -> Joint {
        let Layout { rig, rig_len, .. } = self.layout;
        let (own, index) = (&self.joints[index], index as u16);
        let (id, anchor) = match self.layout.prop(index as usize) {
            Some(prop) => (prop.id, prop.anchor),
            None => (if self.layout.is_stored() { 0 } else { own.id }, index),
        };
        Joint { skeleton: rig, id, index, end: own.end, anchor, rig_len }
    }

    pub(crate) const fn curve_at(&self, index: usize) -> CurveRef {
        CurveRef { id: self.curves[index].id, index: index as u32 }
    }

    pub(crate) fn parent_of(&self, index: usize) -> Option<usize> {
        Some(usize::from(self.joints[index].parent)).filter(|&parent| parent != index)
    }

    /// `index`, then its parent, and so on to its root.
    pub(crate) fn lineage(&self, index: Option<usize>) -> impl Iterator<Item = usize> {
        core::iter::successors(index, |&joint| self.parent_of(joint))
    }

    /// The index of `joint` in this skeleton. The joint may be another character's, or of another
    /// format.
    #[inline]
    pub(crate) fn find(&self, joint: Joint) -> Option<usize> {
        let is_of_rig = joint.skeleton == self.layout.rig && !joint.is_prop();
        let found = if is_of_rig { Some(joint.index()) } else { self.search(joint) };
        found.filter(|&index| index < self.joint_count())
    }

    fn search(&self, joint: Joint) -> Option<usize> {
        if joint.rig_len == u16::MAX {
            (joint.skeleton == self.layout.id).then(|| self.layout.at_file_index(joint.index()))
        } else if self.layout.is_stored() {
            // Formats 1 and 2 do not mark the rig's joints, so match by name.
            self.joints.iter().position(|own| own.id == joint.id)
        } else if joint.skeleton != self.layout.rig {
            None
        } else if self.layout.prop(joint.index()).is_some_and(|prop| prop.id == joint.id) {
            Some(joint.index())
        } else {
            self.layout.prop_with_id(joint.id)
        }
    }

    #[inline]
    #[track_caller]
    pub(crate) fn index_of(&self, joint: Joint) -> usize {
        let Some(index) = self.find(joint) else {
            panic!("joint {} is from another skeleton", joint.index)
        };
        index
    }

    /// Whether joint `upper` is joint `lower`, or an ancestor of it.
    pub(crate) fn is_above(&self, upper: usize, lower: usize) -> bool {
        self.joint_at(upper).contains(self.joint_at(lower))
    }

    /// The index of `curve` in this model. The reference may come from another model.
    pub(crate) fn find_curve(&self, curve: CurveRef) -> Option<usize> {
        let index = (curve.index & !CurveRef::WITH_NAMESAKES) as usize;
        let as_expected = self.curves.get(index).is_some_and(|found| found.id == curve.id);
        if as_expected {
            Some(index)
        } else {
            self.curves.iter().position(|own| own.id == curve.id)
        }
    }

    /// The curves that a clip's track drives.
    pub(crate) fn driven_by(&self, track: CurveRef) -> Range<usize> {
        let Some(first) = self.find_curve(track) else { return 0..0 };
        let shared = track.index & CurveRef::WITH_NAMESAKES != 0;
        first..first + 1 + if shared { self.curves[first].namesakes.into() } else { 0 }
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
