//! Finds a pose in which a humanoid stands, and which way it faces.
//!
//! That is usually the rest pose. But a clip file's nodes may hold any frame of its clip, and the
//! offsets of a BVH file may be no pose at all.

use glam::{DAffine3, DMat3, DVec3};

use super::facing;
use super::implied::Figure;
use crate::scene::KeySide;

/// A pose whose `standing_error` is above this needs straightening.
const MAX_STANDING_ERROR: f64 = 0.06;
/// How many frames of a file's clips are searched for a stance.
const MAX_FRAMES: usize = 48;

/// What a skeleton is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It faces as it does at rest.
    Model,
    /// Its clips are retargeted, and its rest may be one of their frames, facing any way.
    Source,
}

/// Each limb's three joints, on the left and then on the right.
#[derive(Clone, Copy, Debug)]
pub struct Limbs {
    pub legs: [[usize; 3]; 2],
    pub arms: [[usize; 3]; 2],
}

/// Every joint in model space.
type ModelSpacePose = Vec<DAffine3>;

impl Limbs {
    /// The point between the two sides' joints at some level of a limb.
    pub fn middle(limbs: [[usize; 3]; 2], level: usize, pose: &[DAffine3]) -> DVec3 {
        pose[limbs[0][level]].translation.midpoint(pose[limbs[1][level]].translation)
    }

    /// From the right limb's top to the left one's.
    pub fn across(limbs: [[usize; 3]; 2], pose: &[DAffine3]) -> DVec3 {
        let [[left, ..], [right, ..]] = limbs;
        (pose[left].translation - pose[right].translation).normalize_or_zero()
    }

    pub fn leg_length(&self, pose: &[DAffine3]) -> f64 {
        let legs = self.legs.map(|leg| leg.map(|joint| pose[joint].translation));
        legs.iter()
            .map(|[hip, knee, ankle]| hip.distance(*knee) + knee.distance(*ankle))
            .sum::<f64>()
            / 2.0
    }

    /// From the ankles to the shoulders.
    fn axis(&self, pose: &[DAffine3]) -> DVec3 {
        (Self::middle(self.arms, 0, pose) - Self::middle(self.legs, 2, pose)).normalize_or_zero()
    }

    /// How far the trunk leans from the legs' line, in radians.
    fn stoop(&self, pose: &[DAffine3]) -> f64 {
        let hips = Self::middle(self.legs, 0, pose);
        (Self::middle(self.arms, 0, pose) - hips)
            .angle_between(hips - Self::middle(self.legs, 2, pose))
    }

    /// How much its two sides differ, in leg lengths. The arms below the shoulders are ignored.
    fn asymmetry(&self, pose: &[DAffine3]) -> f64 {
        let gap = |limbs, level| self.mirror_gap(limbs, level, pose);
        gap(self.legs, 1).max(gap(self.legs, 2)).max(gap(self.arms, 0))
    }

    /// How far one side's joint is from the mirror image of the other's, in leg lengths.
    pub fn mirror_gap(&self, limbs: [[usize; 3]; 2], level: usize, pose: &[DAffine3]) -> f64 {
        let (centre, left) = (Self::middle(self.legs, 0, pose), Self::across(self.legs, pose));
        let [a, b] = limbs.map(|limb| pose[limb[level]].translation - centre);
        a.reflect(left).distance(b) / self.leg_length(pose)
    }

    /// 0 for a pose that is symmetrical and about upright.
    fn standing_error(&self, pose: &[DAffine3]) -> f64 {
        let legs = Self::middle(self.legs, 0, pose).distance(Self::middle(self.legs, 2, pose));
        let crouch = 1.0 - legs / self.leg_length(pose);
        let standing_error =
            self.asymmetry(pose) + (self.stoop(pose) - 0.9).max(0.0) + (crouch - 0.15).max(0.0);
        if standing_error.is_finite() { standing_error } else { f64::MAX }
    }

    /// Whether it stands squarely on its hands and feet.
    pub fn is_on_all_fours(&self, pose: &[DAffine3], up: DVec3) -> bool {
        let rise = (Self::middle(self.arms, 2, pose) - Self::middle(self.legs, 2, pose)).dot(up);
        let back = Self::middle(self.arms, 0, pose) - Self::middle(self.legs, 0, pose);
        self.asymmetry(pose) < MAX_STANDING_ERROR
            && (1.0..2.2).contains(&self.stoop(pose))
            && back.normalize_or_zero().dot(up).abs() < 0.5
            && rise.abs() < 0.4 * self.leg_length(pose)
    }
}

pub struct StandingPose {
    /// In a body space of its own.
    pub pose: ModelSpacePose,
    /// The rotation from body space to the space that the clips play in.
    pub frame: DMat3,
    pub is_rest: bool,
    /// Some frames of the clips, in body space, if `pose` is only the best of them and not a rest
    /// or bind pose.
    pub frames: Option<Vec<ModelSpacePose>>,
}

impl StandingPose {
    /// `toes` are each foot's toe joint, where it has one.
    pub fn find(
        figure: Figure,
        limbs: Limbs,
        toes: [Option<usize>; 2],
        purpose: Purpose,
        up: DVec3,
    ) -> Self {
        let rest = figure.rest();
        let is_upright = |pose: &[DAffine3]| limbs.axis(pose).dot(up) > 0.7;
        let rest_error = limbs.standing_error(&rest);
        let is_frame = purpose == Purpose::Source && facing::is_a_frame(figure, limbs, &rest, up);
        let is_plain = rest_error < MAX_STANDING_ERROR && is_upright(&rest) && !is_frame;
        let frames = if is_plain { Vec::new() } else { clip_frames(figure) };
        // BVH does not say which axis is up, and other files may say it wrongly.
        let usual_axis: DVec3 = frames.iter().map(|frame| limbs.axis(frame)).sum();
        let clips_up = match usual_axis.try_normalize().unwrap_or(limbs.axis(&rest)) {
            axis if is_upright(&rest) || axis.dot(up) > 0.4 || rest_error >= MAX_STANDING_ERROR => {
                up
            }
            axis => nearest_axis(axis),
        };

        let bind = bind_pose(figure, limbs).filter(|bind| {
            limbs.standing_error(bind)
                < if is_frame {
                    MAX_STANDING_ERROR
                } else {
                    MAX_STANDING_ERROR.min(rest_error - 0.02)
                }
        });
        let bound_facing = bind
            .as_ref()
            .filter(|bind| is_upright(bind))
            .map(|bind| Limbs::across(limbs.legs, bind));
        let is_rest = bind.is_none() && rest_error < MAX_STANDING_ERROR;
        let square = bind.or_else(|| is_rest.then(|| rest.clone()));
        let is_square = square.is_some();
        let pose = square.unwrap_or_else(|| {
            let standing_error = |pose: &&ModelSpacePose| {
                limbs.standing_error(pose) + 1.0 - limbs.axis(pose).dot(clips_up)
            };
            let best = frames
                .iter()
                .chain([&rest])
                .min_by(|a, b| standing_error(a).total_cmp(&standing_error(b)));
            best.unwrap_or(&rest).clone()
        });
        let own_up = if is_square && !is_upright(&pose) {
            nearest_axis(limbs.axis(&pose))
        } else {
            clips_up
        };
        let own = facing(Limbs::across(limbs.legs, &pose), own_up);

        let lead = |(leg, toes): ([usize; 3], Option<usize>)| {
            Some((pose[toes?].translation - pose[leg[2]].translation).dot(own.z_axis))
        };
        let lead: f64 = limbs.legs.into_iter().zip(toes).filter_map(lead).sum();
        let is_mirrored = if is_square && lead.abs() > 0.05 * limbs.leg_length(&pose) {
            lead < 0.0
        } else {
            limbs.legs.iter().all(|leg| pose[leg[0]].matrix3.determinant() < 0.0)
        };
        let hand = DMat3::from_diagonal(DVec3::new(1.0, 1.0, if is_mirrored { -1.0 } else { 1.0 }));

        let is_rest = is_rest && own_up == clips_up && !is_frame;

        let frame = if is_rest {
            own * hand
        } else if purpose == Purpose::Source && clips_up == up {
            facing(facing::of_clips(figure, limbs, bound_facing, up), up) * hand
        } else {
            let upright = frames
                .first()
                .filter(|_| limbs.axis(&rest).dot(clips_up) < 0.7 || limbs.stoop(&rest) > 2.0);
            let left = Limbs::across(limbs.legs, upright.unwrap_or(&rest));
            facing(nearest_axis(left.reject_from(clips_up)), clips_up) * hand
        };
        let into = |frame: DMat3, pose: &ModelSpacePose| -> ModelSpacePose {
            pose.iter().map(|&joint| DAffine3::from_mat3(frame.transpose()) * joint).collect()
        };
        let frames = frames.iter().chain(frames.is_empty().then_some(&rest));
        let frames = (!is_square).then(|| frames.map(|pose| into(frame, pose)).collect());
        Self { pose: into(own * hand, &pose), frame, is_rest, frames }
    }
}

/// The axes of a body whose left is about `left`.
pub fn facing(left: DVec3, up: DVec3) -> DMat3 {
    let left = left.reject_from(up).try_normalize().unwrap_or_else(|| up.any_orthonormal_vector());
    DMat3::from_cols(left, up, left.cross(up))
}

pub fn nearest_axis(direction: DVec3) -> DVec3 {
    let axis = direction.abs().max_position();
    DVec3::AXES[axis] * 1.0_f64.copysign(direction[axis])
}

/// The pose that the largest skin was bound in, if that skin includes the limbs.
fn bind_pose(figure: Figure, limbs: Limbs) -> Option<ModelSpacePose> {
    let scene = figure.scene;
    let mesh = scene.meshes.iter().max_by_key(|mesh| mesh.binds.len())?;
    let mut bound = vec![None; scene.joints.len()];
    for bind in &mesh.binds {
        if let Some(joint) = bind.joint {
            bound[joint] = Some(bind.inverse_bind.inverse()).filter(DAffine3::is_finite);
        }
    }
    limbs
        .legs
        .iter()
        .chain(&limbs.arms)
        .try_for_each(|limb| bound[figure.real(limb[1])].map(drop))?;
    // Hips that move no vertex get their bind pose from a child that does.
    for (index, joint) in scene.joints.iter().enumerate().rev() {
        let is_loose = |&parent: &usize| {
            bound[parent].is_none()
                && scene.ancestors(parent).take(8).all(|above| bound[above].is_none())
        };
        if let (Some(own), Some(parent)) = (bound[index], joint.parent.filter(is_loose)) {
            bound[parent] = Some(own * joint.rest.inverse()).filter(DAffine3::is_finite);
        }
    }
    let mut pose = ModelSpacePose::new();
    for (joint, bound) in scene.joints.iter().zip(bound) {
        let following = joint.parent.map_or(joint.rest, |parent| pose[parent] * joint.rest);
        pose.push(bound.unwrap_or(following));
    }
    Some(figure.extend(pose))
}

fn clip_frames(figure: Figure) -> Vec<ModelSpacePose> {
    let clips = &figure.scene.clips[..figure.scene.clips.len().min(MAX_FRAMES)];
    let each = MAX_FRAMES / clips.len().max(1);
    let frames = clips.iter().flat_map(|clip| {
        (0..each).map(move |step| {
            figure.pose(clip, clip.time_at(step as f64 / each as f64), KeySide::After)
        })
    });
    frames.collect()
}
