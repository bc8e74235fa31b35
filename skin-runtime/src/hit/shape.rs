//! The capsules that the converter fits to a character's limbs.

use glam::{Mat3A, Quat, Vec3A};

use crate::asset::block::Section;
use crate::pose::PoseView;
use crate::{BoneMatrix, Collider, Joint, Pose, Storage, Transform};

/// The maximum number of hit shapes in a skeleton.
pub const MAX_SHAPES: usize = 32;

/// One shape in a block. Its vectors are in its joint's own space.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HitShapeRow {
    /// The joint that moves it.
    pub joint: u16,
    /// Its parent shape's index, or `u16::MAX`.
    pub parent: u16,
    /// The ends of its capsule's axis.
    pub ends: [[f32; 3]; 2],
    /// Its capsule's radius.
    pub radius: f32,
    /// Its fraction of the character's mass.
    pub mass: f32,
    /// As in [`JointLimits`]: twist, spread and bend.
    pub limits: [f32; 3],
    /// The X and Z axes of its limits' frame.
    pub axes: [[f32; 3]; 2],
    /// The same axes at the middle of its range of motion, in the space of its parent's joint.
    pub parent_axes: [[f32; 3]; 2],
}

crate::pod!(HitShapeRow, 96);

/// A capsule around one limb, the head or a part of the trunk.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HitShape {
    /// The joint that moves it.
    pub joint: Joint,
    /// In the world.
    pub capsule: Collider,
}

/// What a physics engine needs for one body of a ragdoll. Everything is in the world.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RagdollBody {
    /// Its joint and its capsule.
    pub shape: HitShape,
    /// Its joint's transform, whose position is also its pivot on its parent.
    pub transform: Transform,
    /// Its fraction of the character's mass. The fractions sum to 1.
    pub mass: f32,
    /// The index of its parent, which is an earlier body, and how it may rotate on that.
    pub parent: Option<(usize, JointLimits)>,
}

/// How far a ragdoll's body may rotate on its parent: by so many radians to either side of where the two
/// frames agree. In both frames, X runs along the limb, and Z is the axis that it bends about.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct JointLimits {
    /// The rotation of the frame that is fixed to the body.
    pub frame: [f32; 4],
    /// The rotation of the frame that is fixed to its parent.
    pub parent_frame: [f32; 4],
    /// About X.
    pub twist: f32,
    /// About Y. It is 0 in a knee or an elbow, which is a hinge.
    pub spread: f32,
    /// About Z.
    pub bend: f32,
}

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// A capsule for each limb, in this pose, for hit boxes and as colliders for springs. `placement`, a
    /// [`Transform`] or a matrix, takes the pose to the world.
    ///
    /// Props have none, and nor has a model that was converted with no mesh in its file, or before 0.2.
    #[doc(alias = "hitboxes")]
    pub fn hit_shapes(
        &self,
        placement: impl Into<BoneMatrix>,
    ) -> impl ExactSizeIterator<Item = HitShape> {
        let shapes = PosedShapes::new(self.view(), placement.into());
        let matrices = shapes.matrices();
        (0..shapes.rows.len()).map(move |index| shapes.shape(index, &matrices))
    }

    /// The [`hit_shapes`](Self::hit_shapes) as a ragdoll's bodies, parents first. Once a physics engine moves
    /// them, [`set_model_transforms`](Self::set_model_transforms) brings them back.
    pub fn ragdoll_bodies(
        &self,
        placement: impl Into<BoneMatrix>,
    ) -> impl ExactSizeIterator<Item = RagdollBody> {
        let shapes = PosedShapes::new(self.view(), placement.into());
        let matrices = shapes.matrices();
        (0..shapes.rows.len()).map(move |index| shapes.body(index, &matrices))
    }
}

/// Up to this many joints, one FK pass is quicker than walking each shape's ancestors.
const POSED_AT_ONCE: usize = 96;

/// A pose's shapes, in the world.
pub(super) struct PosedShapes<'p> {
    pose: PoseView<'p, 'p>,
    pub rows: &'p [HitShapeRow],
    placement: BoneMatrix,
}

impl<'p> PosedShapes<'p> {
    pub fn new(pose: PoseView<'p, 'p>, placement: BoneMatrix) -> Self {
        Self { pose, rows: pose.state.skeleton.block.rows::<_, 24>(Section::HitShapes), placement }
    }

    /// Each shape's world matrix.
    pub fn matrices(&self) -> [BoneMatrix; MAX_SHAPES] {
        let (mut joints, mut matrices) = (
            [bytemuck::Zeroable::zeroed(); POSED_AT_ONCE],
            [bytemuck::Zeroable::zeroed(); MAX_SHAPES],
        );
        let needed = self.rows.iter().map(|row| usize::from(row.joint) + 1).max().unwrap_or(0);
        let joints = &mut joints[..needed.min(POSED_AT_ONCE)];
        self.pose.model_matrices(joints);
        for (matrix, row) in matrices.iter_mut().zip(self.rows) {
            let alone = || BoneMatrix::from_affine(self.pose.model(Some(row.joint.into())));
            *matrix =
                self.placement * joints.get(usize::from(row.joint)).copied().unwrap_or_else(alone);
        }
        matrices
    }

    #[inline]
    pub fn shape(&self, index: usize, matrices: &[BoneMatrix]) -> HitShape {
        let HitShapeRow { joint, ends: [start, end], radius, .. } = self.rows[index];
        HitShape {
            joint: self.pose.state.skeleton.joint_at(joint.into()),
            capsule: Collider::capsule(start, end, radius).moved_by(&matrices[index].to_affine()),
        }
    }

    fn body(&self, index: usize, matrices: &[BoneMatrix]) -> RagdollBody {
        let (shape, row) = (self.shape(index, matrices), &self.rows[index]);
        let frame = |shape: usize, axes: [[f32; 3]; 2]| {
            let [x, z] = axes.map(|axis| Vec3A::from(matrices[shape].transform_vector(axis)));
            let x = x.normalize_or(Vec3A::X);
            let z = z
                .reject_from_normalized(x)
                .try_normalize()
                .unwrap_or_else(|| x.any_orthonormal_vector());
            Quat::from_mat3a(&Mat3A::from_cols(x, z.cross(x), z)).normalize().into()
        };
        let [twist, spread, bend] = row.limits;
        let limits = |parent| JointLimits {
            frame: frame(index, row.axes),
            parent_frame: frame(parent, row.parent_axes),
            twist,
            spread,
            bend,
        };
        RagdollBody {
            shape,
            transform: matrices[index].to_transform(),
            mass: row.mass,
            parent: Some(usize::from(row.parent))
                .filter(|&parent| parent < index)
                .map(|parent| (parent, limits(parent))),
        }
    }
}
