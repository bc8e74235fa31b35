//! A humanoid's body segments, with their joint limits and masses.

use glam::{DQuat, DVec3};

use crate::rig::{Humanoid, Part, Side};
use crate::scene::Scene;

/// One body part that gets a hit shape.
#[derive(Clone, Debug)]
pub struct Segment {
    pub joint: usize,
    /// The index of its parent segment, which comes earlier.
    pub parent: Option<usize>,
    /// For a bone of an arm or a leg, the joint at its far end.
    pub end: Option<usize>,
    pub mass: f32,
    /// Twist, spread and bend, in radians.
    pub limits: [f32; 3],
    /// Its long axis and its hinge axis, in its joint's space.
    pub axes: [DVec3; 2],
    /// The same in the middle of its range, in the space of its parent's joint.
    pub parent_axes: [DVec3; 2],
}

#[derive(Clone, Debug)]
pub struct Anatomy {
    pub segments: Vec<Segment>,
    /// For each joint, the segment that it is part of.
    pub owners: Vec<Option<usize>>,
    /// The runtime's `Section::Legs`. Empty if a leg has no knee.
    pub legs: Vec<usize>,
}

/// One segment's range of motion, in a T-pose with X to the left, Y up and Z forward.
#[derive(Clone, Copy)]
struct RangeOfMotion {
    /// Its long axis and its hinge axis.
    axes: [DVec3; 2],
    /// Degrees of spread and of bend in the middle of its range.
    middle: [f64; 2],
    /// Degrees of twist, spread and bend to either side of that.
    limits: [f32; 3],
    /// Its fraction of the body's mass, from Dempster's measurements.
    mass: f32,
}

impl Anatomy {
    pub fn of(scene: &Scene, humanoid: &Humanoid) -> Self {
        let Humanoid { map, body, limbs } = humanoid;
        let mut segments = Vec::<Segment>::new();
        let mut add = |joint: Option<usize>,
                       end: Option<usize>,
                       parent: Option<usize>,
                       range: RangeOfMotion| {
            let Some(joint) = joint.filter(|&joint| {
                !body.is_implied(joint) && segments.iter().all(|own| own.joint != joint)
            }) else {
                segments.get_mut(parent?)?.mass += range.mass;
                return parent;
            };
            let ([along, hinge], [spread, bend]) = (range.axes, range.middle.map(f64::to_radians));
            let middle = DQuat::from_axis_angle(hinge, bend)
                * DQuat::from_axis_angle(hinge.cross(along), spread);
            let axes_in = |joint: usize, rotation: DQuat| {
                range.axes.map(|axis| {
                    (body.reference(joint).inverse() * (rotation * axis)).normalize_or_zero()
                })
            };
            segments.push(Segment {
                joint,
                parent,
                end: end.filter(|&end| !body.is_implied(end)),
                mass: range.mass,
                limits: range.limits.map(f32::to_radians),
                axes: axes_in(joint, DQuat::IDENTITY),
                parent_axes: axes_in(parent.map_or(joint, |parent| segments[parent].joint), middle),
            });
            Some(segments.len() - 1)
        };
        let range = |axes, middle, limits, mass| RangeOfMotion { axes, middle, limits, mass };
        let (upright, spine) = ([DVec3::Y, DVec3::X], map.chain(Part::Spine));
        let hips =
            add(map.joint(Part::Hips), None, None, range(upright, [0.0; 2], [0.0; 3], 0.142));
        let waist = add(
            spine.first().copied(),
            None,
            hips,
            range(upright, [0.0, 10.0], [20.0, 20.0, 25.0], 0.139),
        );
        let chest = add(
            spine.get(spine.len().div_ceil(2).min(spine.len().saturating_sub(1))).copied(),
            None,
            waist,
            range(upright, [0.0, 5.0], [20.0, 15.0, 20.0], 0.216),
        );
        add(
            map.joint(Part::Head),
            None,
            chest,
            range(upright, [0.0; 2], [60.0, 35.0, 45.0], 0.081),
        );
        for side in Side::BOTH {
            let ([shoulder, elbow, wrist], [hip, knee, ankle]) =
                (limbs.arms[side as usize].map(Some), limbs.legs[side as usize].map(Some));
            let outward = [DVec3::X * side.sign(), DVec3::NEG_Y * side.sign()];
            let upper = add(
                shoulder,
                elbow,
                chest,
                range(outward, [20.0 * side.sign(), 30.0], [70.0, 75.0, 70.0], 0.028),
            );
            let lower =
                add(elbow, wrist, upper, range(outward, [0.0, 70.0], [0.0, 0.0, 70.0], 0.016));
            add(wrist, None, lower, range(outward, [0.0; 2], [60.0, 60.0, 25.0], 0.006));
            let upper = add(
                hip,
                knee,
                hips,
                range([DVec3::NEG_Y, DVec3::NEG_X], [0.0, 45.0], [30.0, 35.0, 70.0], 0.1),
            );
            let lower = add(
                knee,
                ankle,
                upper,
                range([DVec3::NEG_Y, DVec3::X], [0.0, 70.0], [0.0, 0.0, 70.0], 0.0465),
            );
            add(
                ankle,
                None,
                lower,
                range([DVec3::NEG_Y, DVec3::X], [0.0, 10.0], [15.0, 20.0, 35.0], 0.0145),
            );
        }
        let mut owners = vec![None; body.hierarchy.order.len()];
        for &joint in &body.hierarchy.order {
            let carried = body.hierarchy.carriers[joint].and_then(|carrier| owners[carrier]);
            owners[joint] = segments.iter().position(|segment| segment.joint == joint).or(carried);
        }
        owners.truncate(scene.joints.len());
        let leg = |side: Side| {
            let [hip, knee, ankle] = limbs.legs[side as usize];
            [hip, knee, ankle, map.joint(Part::Toes.on(side)).unwrap_or(ankle)]
        };
        let legs: Vec<_> =
            map.joint(Part::Hips).into_iter().chain(Side::BOTH.into_iter().flat_map(leg)).collect();
        Self {
            segments,
            owners,
            legs: if legs.iter().any(|&joint| body.is_implied(joint)) { Vec::new() } else { legs },
        }
    }

    pub fn renumber(&mut self, indices: &[usize]) {
        let joints = self
            .segments
            .iter_mut()
            .flat_map(|segment| segment.end.iter_mut().chain([&mut segment.joint]));
        joints.chain(&mut self.legs).for_each(|joint| *joint = indices[*joint]);
        let old = self.owners.clone();
        indices.iter().zip(old).for_each(|(&new, owner)| self.owners[new] = owner);
    }
}
