//! Derives footstep events, and an in-place clip's ground velocity, from the feet.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::raw::RawClip;
use super::root::{Ground, RootExtractor};
use crate::plan::{Foot, GroundSpeed, Legs};
use crate::rig::contact::{self, Gait};
use crate::rig::rotation_of;
use crate::scene::KeySide;
use crate::space::usual_forward;

/// Samples a second.
const RATE: f64 = 60.0;
const MIN_SAMPLES: f64 = 32.0;

#[derive(Default)]
pub struct Stride {
    /// The constant velocity that an in-place clip gets as its root motion.
    pub velocity: Option<DVec3>,
    /// The velocity at which an in-place gait's feet do not slide, whether or not it becomes root
    /// motion.
    pub ground_velocity: DVec3,
    /// Seconds from the clip's start, and the event's name.
    pub footsteps: Vec<(f32, String)>,
}

impl Stride {
    pub fn measure(clip: &RawClip<'_>, root: Option<&RootExtractor>, is_looping: bool) -> Self {
        let plan = clip.plan;
        let legs = plan.legs.as_ref().filter(|_| plan.end > plan.start && plan.additive.is_none());
        let dropped = root.filter(|root| !root.travels());
        let mut stride = legs
            .and_then(|legs| Self::of_legs(clip, legs, dropped, is_looping))
            .unwrap_or_default();
        let forward = usual_forward(clip.rig.up.direction());
        stride.velocity = match plan.ground_speed {
            Some(GroundSpeed::Velocity(velocity)) => Some(velocity),
            Some(GroundSpeed::Speed(speed)) => {
                Some(stride.ground_velocity.normalize_or(forward) * speed)
            }
            None => legs.is_some_and(|legs| legs.are_asked_for).then_some(stride.ground_velocity),
        };
        stride.velocity = stride.velocity.filter(|velocity| *velocity != DVec3::ZERO);
        stride
    }

    /// Measures the legs as a game would see them, without the travel that is `dropped`.
    fn of_legs(
        clip: &RawClip<'_>,
        legs: &Legs,
        dropped: Option<&RootExtractor>,
        is_looping: bool,
    ) -> Option<Self> {
        let plan = clip.plan;
        let sampler = LegSampler::new(clip, legs, dropped);
        let ([start, end], to_model) =
            ([plan.start, plan.end].map(|time| sampler.at(time)), sampler.to_y_up.transpose());
        let travels = (end.hips - start.hips).with_y(0.0).length() > 0.5;
        // A clip that ends lying down is a fall, not a gait.
        if !is_looping && !(end.is_upright && (travels || legs.are_asked_for)) {
            return None;
        }
        let count = ((plan.end - plan.start) * RATE).round().max(MIN_SAMPLES);
        let times: Vec<_> = (0..=count as usize)
            .map(|index| (plan.end - plan.start) * index as f64 / count)
            .collect();
        if !legs.are_asked_for && !travels && !sampler.all_feet_move(&start) {
            return None;
        }
        let samples: Vec<_> =
            times.iter().map(|time| sampler.at((plan.start + time).min(plan.end))).collect();
        let hips: Vec<_> = samples.iter().map(|sample| sample.hips).collect();
        let feet: Vec<Vec<_>> = (0..legs.feet.len())
            .map(|foot| samples.iter().map(|sample| sample.feet[foot]).collect())
            .collect();
        let mut gait = Gait::new(&times, &hips, &feet, 0.0);
        let across = sampler.across();
        let is_crossing = |direction: DVec3| {
            let [left, right] = &feet[..] else { return true };
            let leads = || {
                left.iter()
                    .zip(right)
                    .map(|(left, right)| (left.ankle - right.ankle).dot(direction))
            };
            // Feet that step sideways, or shuffle in a guard, need not pass each other.
            direction.dot(across).abs() > 0.5
                || leads().any(|lead| lead > 0.1) && leads().any(|lead| lead < -0.1)
        };
        let strides = |gait: &Gait, direction: DVec3| {
            is_looping
                && gait.strides_along(direction)
                && (legs.are_asked_for || is_crossing(direction))
        };
        let forward = across.cross(DVec3::Y);
        if !strides(&gait, gait.ground_motion.normalize_or_zero()) {
            let is_pendulum =
                legs.are_stiff && !travels && strides(&gait, forward) && is_crossing(forward);
            gait.ground_motion =
                if is_pendulum { gait.pendulum_ground_motion(forward) } else { DVec3::ZERO };
        }
        let ground = gait.ground();
        let landings: Vec<_> =
            (0..feet.len()).map(|foot| gait.landings(foot, ground, is_looping)).collect();

        let all_step = landings.iter().all(|times| !times.is_empty());
        let ground_motion = if all_step && has_regular_rhythm(&landings, plan.end - plan.start) {
            gait.ground_motion
        } else {
            DVec3::ZERO
        };
        let is_gait = all_step && (travels || ground_motion != DVec3::ZERO);
        // Legs that alternate with no regular rhythm are treading water.
        if gait.ground_motion != ground_motion && all_step {
            return None;
        }
        let mut stride = Self {
            ground_velocity: DVec3::ZERO - to_model * ground_motion * legs.length,
            ..Self::default()
        };
        for (foot, times) in
            legs.feet.iter().zip(landings).filter(|_| is_gait || legs.are_asked_for)
        {
            if plan.events.iter().all(|(_, name)| *name != foot.event) {
                stride
                    .footsteps
                    .extend(times.into_iter().map(|time| (time as f32, foot.event.clone())));
            }
        }
        Some(stride)
    }
}

/// Whether two feet alternate evenly or hop together. Any other number of feet passes, having many
/// gaits.
fn has_regular_rhythm(landings: &[Vec<f64>], duration: f64) -> bool {
    let [left, right] = landings else { return true };
    let lag = ((right[0] - left[0]) / duration * left.len() as f64).rem_euclid(1.0);
    left.len() == right.len() && ((0.25..0.75).contains(&lag) || !(0.05..0.95).contains(&lag))
}

/// Poses only the joints that affect the legs.
struct LegSampler<'a> {
    clip: &'a RawClip<'a>,
    legs: &'a Legs,
    dropped: Option<&'a RootExtractor>,
    /// The hips, the feet and their ancestors, in order.
    joints: Vec<usize>,
    to_y_up: DMat3,
}

/// With Y up, in leg lengths, and with each foot's own ground at 0.
struct LegSample {
    hips: DVec3,
    is_upright: bool,
    feet: Vec<contact::FootSample>,
}

impl<'a> LegSampler<'a> {
    fn new(clip: &'a RawClip<'a>, legs: &'a Legs, dropped: Option<&'a RootExtractor>) -> Self {
        let ends = legs
            .feet
            .iter()
            .map(|foot| foot.joint)
            .chain([legs.hips])
            .chain(dropped.map(|root| root.joint));
        let mut joints: Vec<_> =
            ends.flat_map(|joint| clip.scene.ancestors(joint).chain([joint])).collect();
        joints.sort_unstable();
        joints.dedup();
        Self { clip, legs, dropped, joints, to_y_up: clip.rig.up.to_y_up() }
    }

    fn at(&self, time: f64) -> LegSample {
        let Self { clip, legs, to_y_up, .. } = *self;
        let mut pose: Vec<DAffine3> = clip.scene.joints.iter().map(|joint| joint.rest).collect();
        for &joint in &self.joints {
            pose[joint] = clip
                .clip
                .motion_of(joint)
                .map_or(pose[joint], |motion| motion.at(time, KeySide::After));
        }
        if let Some(root) = self.dropped {
            root.extract(clip, &mut pose, &Ground::default());
        }
        for &joint in &self.joints {
            pose[joint] =
                clip.rig.parents[joint].map_or(pose[joint], |parent| pose[parent] * pose[joint]);
        }
        let axes = DQuat::from_mat3(&to_y_up);
        let foot = |foot: &Foot| contact::FootSample {
            ankle: (to_y_up * pose[foot.joint].transform_point3(foot.ankle)
                - DVec3::Y * foot.height)
                / legs.length,
            to_ball: to_y_up * foot.to_ball / legs.length,
            rotation: axes * rotation_of(&pose[foot.joint].matrix3) * (axes * foot.flat).inverse(),
        };
        let feet: Vec<_> = legs.feet.iter().map(foot).collect();
        let hips =
            (to_y_up * pose[legs.hips].translation - DVec3::Y * legs.feet[0].height) / legs.length;
        let tilt = rotation_of(&pose[legs.hips].matrix3)
            * rotation_of(&clip.rig.rest_world[legs.hips].matrix3).inverse();
        let up = clip.rig.up.direction();
        LegSample { hips, is_upright: (tilt * up).dot(up) > 0.5, feet }
    }

    /// From the last foot to the first at rest, along the ground.
    fn across(&self) -> DVec3 {
        let at = |foot: &Foot| self.clip.rig.rest_world[foot.joint].transform_point3(foot.ankle);
        let feet = &self.legs.feet;
        (self.to_y_up * (at(&feet[0]) - at(&feet[feet.len() - 1]))).with_y(0.0).normalize_or_zero()
    }

    /// A quick test that lets most clips skip footstep detection.
    fn all_feet_move(&self, start: &LegSample) -> bool {
        let plan = self.clip.plan;
        let later =
            [0.13, 0.37, 0.59, 0.83].map(|at| self.at(plan.start + (plan.end - plan.start) * at));
        let moves = |foot: usize| {
            later
                .iter()
                .any(|sample| sample.feet[foot].ankle.distance(start.feet[foot].ankle) > 0.05)
        };
        (0..start.feet.len()).all(moves)
    }
}
