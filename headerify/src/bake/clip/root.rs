//! Extracts root motion from a clip's root joint.

use std::f64::consts::TAU;

use glam::{DAffine3, DQuat, DVec3};

use super::raw::RawClip;
use crate::bake::bones::stable_inverse;
use crate::scene::KeySide;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RootMode {
    /// Drops the travel along the clip's overall direction, and keeps the sway across it.
    InPlace,
    /// Extracts the same travel, for the game to apply.
    Cycle,
    /// Extracts all movement along the ground, for the game to apply.
    Travel,
    /// Extracts the yaw too.
    TravelAndTurn,
}

/// The character's position, and its yaw since the clip began.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ground {
    pub position: DVec3,
    pub yaw: f64,
}

pub struct RootExtractor {
    pub joint: usize,
    /// How far along the ground it ends from where it starts.
    pub distance: f64,
    mode: RootMode,
    up: DVec3,
    /// The ground position that the joint is kept over: its rest position, so that a range cut from
    /// late in a walk is centred.
    home: DVec3,
    /// The joint's transform as the clip begins.
    start: DAffine3,
    /// The clip's overall direction along the ground, or zero.
    heading: DVec3,
    /// With vertical motion, the lower of the joint's first and last heights. A crouch below it stays
    /// in the clip, so that the character does not sink into the ground before it jumps.
    floor: Option<f64>,
}

impl RootExtractor {
    /// `None` for a clip that moves no joint.
    pub fn new(source: &RawClip<'_>, mode: RootMode) -> Option<Self> {
        let (rig, plan) = (source.rig, source.plan);
        let joint = plan.root_joint.or_else(|| find_joint(source))?;
        let up = DVec3::AXES[rig.up as usize];
        let at = |time| world(source, &source.matrices(time, KeySide::After), Some(joint));
        let (start, end) = (at(plan.start), at(plan.end));
        let travel = (end.translation - start.translation).reject_from_normalized(up);
        let heading =
            if travel.length() > f64::from(rig.budget) { travel.normalize() } else { DVec3::ZERO };
        let [at_rest, at_start] = [rig.rest_world[joint], start]
            .map(|joint| joint.translation.reject_from_normalized(up));
        // With automatic root motion, a cycle keeps its start position, unless it was cut from late
        // in a walk.
        let is_far_from_rest = at_start.distance(at_rest) > 0.25 * f64::from(rig.diagonal)
            && at_start.length() > at_rest.length();
        Some(Self {
            joint,
            distance: travel.length(),
            mode,
            up,
            home: if mode == RootMode::Cycle && !is_far_from_rest { at_start } else { at_rest },
            start,
            heading,
            floor: plan
                .vertical_motion
                .then(|| start.translation.dot(up).min(end.translation.dot(up))),
        })
    }

    pub fn travels(&self) -> bool {
        self.mode != RootMode::InPlace
    }

    /// Removes root motion from the local `matrices`, and returns it. The joint's animated
    /// siblings, such as a prop that is not parented to a hand, get the same correction.
    pub fn extract(
        &self,
        source: &RawClip<'_>,
        matrices: &mut [DAffine3],
        near: &Ground,
    ) -> Ground {
        let parent = source.rig.parents[self.joint];
        let above = world(source, matrices, parent);
        let now = above * matrices[self.joint];
        let position = match self.mode {
            RootMode::InPlace | RootMode::Cycle => {
                self.start.translation
                    + self.heading * self.heading.dot(now.translation - self.start.translation)
            }
            RootMode::Travel | RootMode::TravelAndTurn => now.translation,
        };
        let yaw = if self.mode == RootMode::TravelAndTurn { self.yaw(&now, near.yaw) } else { 0.0 };
        let rotation = DQuat::from_axis_angle(self.up, yaw);
        let rise = self.floor.map_or(0.0, |floor| {
            position.dot(self.up).max(floor) - self.start.translation.dot(self.up)
        });
        let position =
            position.reject_from_normalized(self.up) - rotation * self.home + self.up * rise;
        let Some(to_parent) = stable_inverse(&above) else { return *near };
        let undo =
            to_parent * DAffine3::from_rotation_translation(rotation, position).inverse() * above;
        let siblings = source
            .tracked()
            .filter(|&joint| joint != self.joint && source.rig.parents[joint] == parent);
        for joint in siblings.chain([self.joint]) {
            matrices[joint] = undo * matrices[joint];
        }
        Ground { position, yaw }
    }

    /// The yaw that best takes the start to `now`, unwrapped to lie near `near`.
    fn yaw(&self, now: &DAffine3, near: f64) -> f64 {
        let (mut sine, mut cosine) = (0.0, 0.0);
        for axis in 0..3 {
            let flat = |matrix: &DAffine3| {
                matrix.matrix3.col(axis).normalize_or_zero().reject_from_normalized(self.up)
            };
            let (from, to) = (flat(&self.start), flat(now));
            (sine, cosine) = (sine + from.cross(to).dot(self.up), cosine + from.dot(to));
        }
        let yaw = f64::atan2(sine, cosine);
        yaw + ((near - yaw) / TAU).round() * TAU
    }
}

fn world(source: &RawClip<'_>, matrices: &[DAffine3], joint: Option<usize>) -> DAffine3 {
    std::iter::successors(joint, |&joint| source.rig.parents[joint])
        .fold(DAffine3::IDENTITY, |below, joint| matrices[joint] * below)
}

/// The joint with the largest subtree among those that translate, or else among those that change
/// at all.
fn find_joint(source: &RawClip<'_>) -> Option<usize> {
    let (rig, plan) = (source.rig, source.plan);
    let mut sizes = vec![1; rig.parents.len()];
    for (joint, parent) in rig.parents.iter().enumerate().rev() {
        if let Some(parent) = *parent {
            sizes[parent] += sizes[joint];
        }
    }
    let poses: Vec<_> = (0..=7)
        .map(|i| {
            source
                .matrices(plan.start + (plan.end - plan.start) * f64::from(i) / 7.0, KeySide::After)
        })
        .collect();
    let rank = |&joint: &usize| {
        let above = rig.parents[joint].map_or(DAffine3::IDENTITY, |parent| rig.rest_world[parent]);
        let step = |pose: &Vec<DAffine3>| {
            above.transform_vector3(pose[joint].translation - poses[0][joint].translation).length()
        };
        let travels = poses.iter().any(|pose| step(pose) > f64::from(rig.budget));
        let changes = poses.iter().any(|pose| !pose[joint].abs_diff_eq(poses[0][joint], 1e-4));
        // A sliding finger or bolt is no root.
        (
            travels && sizes[joint] * 4 >= sizes.len(),
            changes,
            sizes[joint],
            std::cmp::Reverse(joint),
        )
    };
    source.tracked().max_by_key(rank)
}
