//! Turns a pose of one humanoid into a pose of another.

mod feet;
mod links;
pub mod rules;

use core::fmt;

use glam::{Affine3A, Mat3A, Mat4, Quat, Vec3A, Vec4};

use self::links::{Drive, Links};
use crate::asset::humanoid_layout::{HIPS, Header, MOST_NODES};
use crate::codec::LANES;
use crate::pose::joint::{read, write};
use crate::pose::{Pose, View, ViewMut};
use crate::{Humanoid, RootMotion};

/// Turns poses of one humanoid into poses of another, so that many characters can share one
/// skeleton's clips.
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
    /// The target's leg over the source's.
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

    /// Sets the rotations of `target`'s humanoid joints, and the place of its hips, from `source`.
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
        let place = self.place(centre) - hips * between(ours);
        self.set_hips(&mut target, place);
        if let Some(feet) = &self.feet {
            feet.plant(self, source, &mut target, place);
        }
    }

    /// What one of the source's steps is to the target: as long as its legs make it, and the way
    /// that it faces.
    #[must_use]
    pub fn root_motion(&self, motion: RootMotion) -> RootMotion {
        let turn = frame(self.target.header()) * frame(self.source.header()).transpose();
        motion.transformed(turn, self.scale)
    }

    /// Returns the hips' turn.
    fn rotate(&self, source: View<'_, '_>, target: &mut ViewMut<'_, '_>) -> Quat {
        let mapped = |map: &Mat4, joint: u16| {
            let joint = usize::from(joint);
            let [x, y, z, w] = read(&source.groups[joint / LANES].rotation, joint);
            (map.x_axis * x + map.y_axis * y) + (map.z_axis * z + map.w_axis * w)
        };
        let mut set = |joint: u16, rotation: Vec4| {
            let joint = usize::from(joint);
            write(&mut target.groups[joint / LANES].rotation, joint, rotation.into());
        };
        let mut turns = [Quat::from_vec4(Vec4::ZERO); MOST_NODES + 1];
        turns[0] = Quat::IDENTITY;
        for (index, step) in self.links.steps.as_slice().iter().enumerate() {
            turns[index + 1] =
                turns[usize::from(step.parent)] * Quat::from_vec4(mapped(&step.map, step.joint));
        }
        for link in self.links.direct.as_slice() {
            set(link.target, mapped(&link.map, link.source));
        }
        for link in self.links.derived.as_slice() {
            let local = (link.before * turn(&turns, link.parent).conjugate())
                * (turn(&turns, link.own) * link.after);
            set(link.target, Vec4::from(local).normalize());
        }
        turns[usize::from(self.links.hips)].normalize()
    }

    /// From a point of the source's body space to the target's, about where each stands.
    fn place(&self, point: Vec3A) -> Vec3A {
        let theirs = self.source.header();
        let base = Vec3A::from(theirs.base).with_y(theirs.usual_ankle_height);
        Vec3A::from(self.target.header().base) + (point - base) * self.scale
    }

    /// `place` is in body space. The joints that do not hang from the hips come along.
    fn set_hips(&self, target: &mut ViewMut<'_, '_>, place: Vec3A) {
        let local = Affine3A::from_cols_array(&self.target.header().into_hips_parent)
            .transform_point3a(place);
        write(&mut target.groups[self.hips[1] / LANES].translation, self.hips[1], local.into());
        self.carry(target);
    }

    fn carry(&self, target: &mut ViewMut<'_, '_>) {
        for carried in self.target.carried() {
            let (joint, pose) = (carried.joint as usize, target.view());
            let place =
                pose.model(Some(carried.carrier as usize)).transform_point3a(carried.offset.into());
            let local =
                pose.model(pose.state.skeleton.parent_of(joint)).inverse().transform_point3a(place);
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

/// It need not be of unit length.
#[inline(always)]
fn turn(turns: &[Quat; MOST_NODES + 1], drive: Drive) -> Quat {
    let [from, to] = [drive.from, drive.to].map(|place| turns[usize::from(place) & MOST_NODES]);
    if drive.from == drive.to {
        return from;
    }
    if !drive.is_roll {
        let to = if from.dot(to) < 0.0 { -to } else { to };
        return from * (1.0 - drive.share) + to * drive.share;
    }
    let wrist = from.conjugate() * to;
    let roll = (Vec4::from(wrist) * Vec4::new(1.0, 0.0, 0.0, 1.0) * 1.0_f32.copysign(wrist.w))
        .normalize_or(Vec4::W);
    // A roll of half a turn either way is one roll, so the share fades before it flips.
    from * Quat::from_vec4(Vec4::W.lerp(roll, drive.share * (roll.w * 4.0).min(1.0)))
}

impl fmt::Debug for Retargeter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Retargeter")
            .field("scale", &self.scale)
            .field("foot_ik", &self.feet.is_some())
            .finish_non_exhaustive()
    }
}
