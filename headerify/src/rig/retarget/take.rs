//! Cleans up a motion capture take: a leading T-pose, and the performer's position on the stage.

use glam::{DAffine3, DVec3};

use crate::rig::humanoid::{Figure, Limbs};
use crate::scene::{Clip, KeySide};

/// The longest frame of any take, in seconds.
const MAX_FRAME_SECONDS: f64 = 0.11;

pub struct MocapTake<'a> {
    pub figure: Figure<'a>,
    pub limbs: Limbs,
    pub clip: &'a Clip,
    /// The transform from model space to body space.
    pub into: DAffine3,
}

impl MocapTake<'_> {
    fn pose(&self, time: f64) -> Vec<DAffine3> {
        self.figure
            .pose(self.clip, time, KeySide::After)
            .into_iter()
            .map(|joint| self.into * joint)
            .collect()
    }

    /// The length of the first frame, if it is a symmetrical pose that the take jumps away from.
    pub fn lead_in(&self) -> f64 {
        let (Self { clip, limbs, .. }, mut knots) = (self, Vec::new());
        let until = clip.end.min(clip.start + MAX_FRAME_SECONDS);
        clip.tracks.iter().for_each(|track| track.motion.knots(clip.start, until, &mut knots));
        // A jump may have knots inside it, so the longest gap is the frame.
        knots.sort_by(|a, b| a.time.total_cmp(&b.time));
        let frame = knots.array_windows().map(|[a, b]| b.time - a.time).fold(0.0, f64::max);
        if frame == 0.0 || clip.start + 4.0 * frame > clip.end {
            return 0.0;
        }
        let poses = [0.0, 1.0, 2.0, 3.0].map(|index| self.pose(clip.start + frame * index));
        let change = |from: usize| {
            let spans = limbs.arms.into_iter().chain(limbs.legs).map(|[top, _, end]| {
                let span = |pose: &[DAffine3]| pose[end].translation - pose[top].translation;
                span(&poses[from]).distance(span(&poses[from + 1]))
            });
            spans.fold(0.0, f64::max) / limbs.leg_length(&poses[0])
        };
        let is_symmetrical = [limbs.arms, limbs.legs]
            .into_iter()
            .all(|pair| limbs.mirror_gap(pair, 2, &poses[0]) < 0.15);
        if is_symmetrical && change(0) > 0.15 + 4.0 * change(1).max(change(2)) {
            frame
        } else {
            0.0
        }
    }

    /// Brings the performer, as they stand at `time`, over `base` and facing ahead.
    pub fn to_origin(&self, time: f64, base: DVec3) -> DAffine3 {
        let (Limbs { legs, arms }, start) = (self.limbs, self.pose(time));
        let hips = Limbs::middle(legs, 0, &start);
        let ahead = (Limbs::across(legs, &start) + Limbs::across(arms, &start)).cross(DVec3::Y);
        // A walker's hips swing, and would send a straight walk off at an angle.
        let travel = (Limbs::middle(legs, 0, &self.pose(self.clip.end)) - hips).with_y(0.0);
        let walks_ahead =
            travel.length() > self.limbs.leg_length(&start) && travel.angle_between(ahead) < 0.25;
        let ahead = if walks_ahead { travel } else { ahead };
        DAffine3::from_translation(base.with_y(0.0))
            * DAffine3::from_rotation_y(-ahead.x.atan2(ahead.z))
            * DAffine3::from_translation(-hips.with_y(0.0))
    }
}
