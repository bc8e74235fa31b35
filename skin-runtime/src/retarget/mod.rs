//! Retargets a pose of one humanoid to another.

mod feet;
mod links;
pub mod rules;

use core::fmt;

use glam::{Affine3A, Mat3A, Mat4, Quat, Vec3A, Vec4};

use self::links::{Drive, Links};
use crate::asset::humanoid_layout::{HIPS, Header, MAX_NODES};
use crate::codec::LANES;
use crate::pose::joint::{read, write};
use crate::pose::{Pose, PoseView, PoseViewMut};
use crate::{Humanoid, RootMotion};

/// Retargets poses of one humanoid to another, so that many characters can share one skeleton's
/// clips.
///
/// Make one for each pair of skeletons and keep it: it takes 28 kB, and any number of characters
/// can use it. Neither making nor using one allocates.
///
/// ```
/// use skin_runtime::{Clip, Pose, Retargeter};
///
/// fn walk(retargeter: &Retargeter, walk: &Clip, time: f32, shared: &mut Pose, orc: &mut Pose) {
///     shared.sample_looped(walk, time);
///     retargeter.apply(shared, orc);
/// }
/// ```
#[derive(Clone)]
pub struct Retargeter<'a> {
    source: Humanoid<'a>,
    target: Humanoid<'a>,
    links: Links,
    /// The source's hips, and the target's.
    hips: [usize; 2],
    /// The target's leg length divided by the source's.
    scale: f32,
    feet: Option<feet::Feet>,
}

impl<'a> Retargeter<'a> {
    /// From poses of `source` to poses of `target`. The two may differ in scale and up axis too.
    #[must_use]
    pub fn new(source: &Humanoid<'a>, target: &Humanoid<'a>) -> Self {
        let hips = [source, target].map(|rig| rig.nodes()[rig.node(HIPS)].joint as usize);
        let (links, scale) =
            (Links::new(source, target), target.leg_length() / source.leg_length());
        Self { source: *source, target: *target, links, hips, scale, feet: None }
    }

    /// Whether to bend the legs so that the feet step where the source's do, and rest when they
    /// rest. Without it, which is the default, legs in other proportions slide or sink a little.
    #[must_use]
    pub fn with_foot_ik(mut self, foot_ik: bool) -> Self {
        self.feet = foot_ik.then(|| feet::Feet::new(&self.source, &self.target));
        self
    }

    /// Sets the rotations of `target`'s humanoid joints, and the position of its hips, from
    /// `source`.
    ///
    /// Its other joints and its morphs are left as they are, so a tail can play a clip of its own.
    /// The joints above the hips, and those between two of the map's, should be at rest.
    ///
    /// # Panics
    /// If a pose is not of the skeleton that this was made for.
    #[track_caller]
    pub fn apply(&self, source: &Pose<'_>, target: &mut Pose<'_>) {
        assert!(self.source.fits(source.state.skeleton), "the source pose is of another skeleton");
        assert!(self.target.fits(target.state.skeleton), "the target pose is of another skeleton");
        let (source, mut target) = (source.view(), target.view_mut());
        let hips = self.rotate(source, &mut target);

        let (theirs, ours) = (self.source.header(), self.target.header());
        let between =
            |rig: &Header| Vec3A::from(rig.hip_joints[0]).midpoint(rig.hip_joints[1].into());
        let centre =
            frame(theirs).transpose() * source.position(self.hips[0]) + hips * between(theirs);
        let position = self.map_point(centre) - hips * between(ours);
        self.set_hips(&mut target, position);
        if let Some(feet) = &self.feet {
            feet.plant(self, source, &mut target, position);
        }
    }

    /// Retargets the source's root motion: scaled by the legs' lengths, and rotated into the
    /// target's axes.
    #[must_use]
    pub fn root_motion(&self, motion: RootMotion) -> RootMotion {
        let axes = frame(self.target.header()) * frame(self.source.header()).transpose();
        motion.transformed(axes, self.scale)
    }

    /// Returns the hips' delta.
    fn rotate(&self, source: PoseView<'_, '_>, target: &mut PoseViewMut<'_, '_>) -> Quat {
        let mapped = |map: &Mat4, joint: u16| {
            let joint = usize::from(joint);
            let [x, y, z, w] = read(&source.groups[joint / LANES].rotation, joint);
            (map.x_axis * x + map.y_axis * y) + (map.z_axis * z + map.w_axis * w)
        };
        let mut set = |joint: u16, rotation: Vec4| {
            let joint = usize::from(joint);
            write(&mut target.groups[joint / LANES].rotation, joint, rotation.into());
        };
        let mut deltas = [Quat::from_vec4(Vec4::ZERO); MAX_NODES + 1];
        deltas[0] = Quat::IDENTITY;
        for (index, delta) in self.links.deltas.as_slice().iter().enumerate() {
            deltas[index + 1] = deltas[usize::from(delta.parent)]
                * Quat::from_vec4(mapped(&delta.map, delta.joint));
        }
        for link in self.links.direct.as_slice() {
            set(link.target, mapped(&link.map, link.source));
        }
        for link in self.links.derived.as_slice() {
            let local = (link.before * driven_delta(&deltas, link.parent).conjugate())
                * (driven_delta(&deltas, link.own) * link.after);
            set(link.target, Vec4::from(local).normalize());
        }
        deltas[usize::from(self.links.hips)].normalize()
    }

    /// Maps a point from the source's body space to the target's, scaling about where each stands.
    fn map_point(&self, point: Vec3A) -> Vec3A {
        let theirs = self.source.header();
        let base = Vec3A::from(theirs.base).with_y(theirs.usual_ankle_height);
        Vec3A::from(self.target.header().base) + (point - base) * self.scale
    }

    /// `position` is in body space. The carried joints, which are not below the hips, move too.
    fn set_hips(&self, target: &mut PoseViewMut<'_, '_>, position: Vec3A) {
        let local = Affine3A::from_cols_array(&self.target.header().into_hips_parent)
            .transform_point3a(position);
        write(&mut target.groups[self.hips[1] / LANES].translation, self.hips[1], local.into());
        self.carry(target);
    }

    fn carry(&self, target: &mut PoseViewMut<'_, '_>) {
        for carried in self.target.carried() {
            let (joint, pose) = (carried.joint as usize, target.view());
            let position =
                pose.model(Some(carried.carrier as usize)).transform_point3a(carried.offset.into());
            let local = pose
                .model(pose.state.skeleton.parent_of(joint))
                .inverse()
                .transform_point3a(position);
            if local.is_finite() {
                write(&mut target.groups[joint / LANES].translation, joint, local.into());
            }
        }
    }
}

/// Takes body space to model space.
fn frame(header: &Header) -> Mat3A {
    Mat3A::from_cols_array(&header.frame)
}

/// The delta that `drive` gives. It need not be of unit length.
#[inline(always)]
fn driven_delta(deltas: &[Quat; MAX_NODES + 1], drive: Drive) -> Quat {
    let [from, to] = [drive.from, drive.to].map(|slot| deltas[usize::from(slot) & MAX_NODES]);
    if drive.from == drive.to {
        return from;
    }
    if !drive.is_roll {
        let to = if from.dot(to) < 0.0 { -to } else { to };
        return from * (1.0 - drive.fraction) + to * drive.fraction;
    }
    let wrist = from.conjugate() * to;
    let roll = (Vec4::from(wrist) * Vec4::new(1.0, 0.0, 0.0, 1.0) * 1.0_f32.copysign(wrist.w))
        .normalize_or(Vec4::W);
    // Rolls of 180° and -180° are the same, so the fraction fades out before the sign flips.
    from * Quat::from_vec4(Vec4::W.lerp(roll, drive.fraction * (roll.w * 4.0).min(1.0)))
}

impl fmt::Debug for Retargeter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Retargeter")
            .field("scale", &self.scale)
            .field("foot_ik", &self.feet.is_some())
            .finish_non_exhaustive()
    }
}
