//! What a clip's feet add to it: footstep events, and the travel of a clip that was made in place.

use glam::{DAffine3, DVec3};

use super::footsteps::{FootPath, Gait, step_count};
use crate::bake::rig::{Rig, to_model_space};
use crate::plan::{ClipPlan, GroundSpeed, RootMode};

#[derive(Default)]
pub struct Stride {
    /// The steady velocity that a clip in place gets as its root motion.
    pub velocity: Option<DVec3>,
    /// Seconds from the clip's start, and the event's name.
    pub footsteps: Vec<(f32, String)>,
}

impl Stride {
    /// `locals` gives every joint's matrix at a time on the file's time line, as a game would see it:
    /// with travel that it gets as root motion, and without travel that is dropped.
    pub fn measure(rig: &Rig, plan: &ClipPlan, locals: impl Fn(f64) -> Vec<DAffine3>) -> Self {
        let (mut footsteps, mut ground, mut all_step) = (Vec::new(), DVec3::ZERO, true);
        if !plan.feet.is_empty() && plan.end > plan.start && plan.additive.is_none() {
            let gait = sample(rig, plan, locals);
            ground = gait.ground_velocity();
            for (foot, path) in plan.feet.iter().zip(&gait.feet) {
                let landings = gait.landings(path, ground);
                all_step &= !landings.is_empty();
                if plan.events.iter().all(|(_, name)| *name != foot.event) {
                    footsteps
                        .extend(landings.into_iter().map(|time| (time as f32, foot.event.clone())));
                }
            }
        }

        let in_place = matches!(plan.root_motion, None | Some(RootMode::InPlace));
        let velocity = match plan.ground_speed {
            Some(GroundSpeed::Velocity(velocity)) => velocity,
            // With no feet to say, it goes the way that models face by convention.
            Some(GroundSpeed::Speed(speed)) => {
                (-ground).normalize_or(rig.up.to_y_up().transpose() * DVec3::Z) * speed
            }
            None if in_place && all_step && plan.looping != Some(false) => -ground,
            None => DVec3::ZERO,
        };
        Self { velocity: Some(velocity).filter(|velocity| *velocity != DVec3::ZERO), footsteps }
    }
}

fn sample(rig: &Rig, plan: &ClipPlan, locals: impl Fn(f64) -> Vec<DAffine3>) -> Gait {
    let lineage = |joint| std::iter::successors(Some(joint), |&joint| rig.parents[joint]);
    let members: Vec<Vec<usize>> = (plan.feet.iter())
        .map(|foot| {
            (foot.joint..rig.parents.len())
                .take_while(|&j| lineage(j).any(|j| j == foot.joint))
                .collect()
        })
        .collect();
    let mut feet: Vec<FootPath> = (plan.feet.iter().zip(&members))
        .map(|(foot, members)| FootPath {
            joints: vec![Vec::new(); members.len()],
            leg: leg(rig, plan, foot.joint),
        })
        .collect();

    let steps = step_count(plan.end - plan.start);
    let dt = (plan.end - plan.start) / steps as f64;
    for step in 0..=steps {
        let mut matrices = locals((plan.start + dt * step as f64).min(plan.end));
        to_model_space(&rig.parents, &mut matrices);
        for (foot, members) in feet.iter_mut().zip(&members) {
            for (path, &joint) in foot.joints.iter_mut().zip(members) {
                path.push(matrices[joint].translation);
            }
        }
    }
    Gait { feet, up: DVec3::AXES[rig.up as usize], dt, looping: plan.looping != Some(false) }
}

/// From a foot to the highest joint above it that no other foot hangs on. A foot that hangs straight
/// on the body or the root, as one for IK does, is given a third of the model's diagonal.
fn leg(rig: &Rig, plan: &ClipPlan, foot: usize) -> f64 {
    let lineage = |joint| std::iter::successors(Some(joint), |&joint| rig.parents[joint]);
    let others = || plan.feet.iter().filter(|other| other.joint != foot);
    let own = lineage(foot)
        .take_while(|&joint| !others().any(|other| lineage(other.joint).any(|j| j == joint)));
    let length = own
        .map(|joint| rig.rest_world[joint].translation.distance(rig.rest_world[foot].translation));
    Some(length.fold(0.0, f64::max))
        .filter(|&length| length > 0.0)
        .unwrap_or(f64::from(rig.diagonal) / 3.0)
}
