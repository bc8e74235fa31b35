//! What to make of a scene's clips, and which masks to name. Everything in it is checked.

use std::collections::{HashMap, HashSet};

use glam::{DQuat, DVec3};

use crate::diagnostic::{Log, Place, short};
use crate::scene::{self, Scene};
use crate::{RootMotionKind, WarningKind};

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub clips: Vec<ClipPlan>,
    pub masks: Vec<MaskPlan>,
}

impl Plan {
    /// Follows the joints to their new `indices`.
    pub fn renumber_joints(&mut self, indices: &[usize]) {
        let in_clips = self.clips.iter_mut().flat_map(|clip| {
            let legs = clip.legs.iter_mut().flat_map(|legs| {
                legs.feet.iter_mut().map(|foot| &mut foot.joint).chain([&mut legs.hips])
            });
            legs.chain(&mut clip.root_joint)
        });
        let in_masks = self.masks.iter_mut().flat_map(|mask| {
            mask.roots
                .iter_mut()
                .chain(&mut mask.except)
                .chain(mask.weights.iter_mut().map(|(joint, _)| joint))
        });
        in_clips.chain(in_masks).for_each(|joint| *joint = indices[*joint]);
    }

    /// Gives a clip a number if an earlier one, from another file, has its name.
    pub fn number_namesakes(&mut self, scene: &Scene, log: &mut Log) {
        let mut taken: HashSet<_> = self.clips.iter().map(|plan| plan.name.clone()).collect();
        let mut files = HashMap::new();
        for plan in &mut self.clips {
            let file = scene.clips[plan.source].file;
            if *files.entry(plan.name.clone()).or_insert(file) != file {
                let mut names = (2..).map(|number| format!("{}_{number}", plan.name));
                let name =
                    names.find(|name| taken.insert(name.clone())).expect("the numbers never end");
                log.warn(WarningKind::DuplicateName, &plan.place.file, || {
                    let (old, new) = (short(&plan.name), short(&name));
                    (
                        plan.place.clone(),
                        format!(
                            "there is a clip `{old}` already, so this file's is called `{new}`"
                        ),
                    )
                });
                plan.name = name;
            }
        }
    }

    /// Leaves the clips that are `kept`, and those that an additive one of them is measured from.
    pub fn keep_clips(&mut self, mut kept: Vec<bool>) {
        let mut pending: Vec<_> = (0..kept.len()).filter(|&clip| kept[clip]).collect();
        while let Some(next) = pending.pop() {
            if let Some(Reference::Clip { clip, .. }) = self.clips[next].additive
                && !std::mem::replace(&mut kept[clip], true)
            {
                pending.push(clip);
            }
        }
        let indices = scene::retain(&mut self.clips, &kept);
        for plan in &mut self.clips {
            if let Some(Reference::Clip { clip, .. }) = &mut plan.additive {
                *clip = indices[*clip];
            }
        }
    }
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct ClipPlan {
    pub name: String,
    /// What to point at if it cannot be baked.
    pub place: Place,
    /// An index into the scene's clips.
    pub source: usize,
    /// The part of the source's time line to keep.
    pub start: f64,
    pub end: f64,
    /// The seconds before `start` that were cut unasked.
    pub lead_in: f64,
    /// `None` where the user has not said.
    pub looping: Option<bool>,
    pub root_motion: RootMotionKind,
    /// `None` to find it.
    pub root_joint: Option<usize>,
    pub additive: Option<Reference>,
    /// Seconds from `start`, ascending.
    pub events: Vec<(f32, String)>,
    /// In the order of their names, so that moving one in time keeps its index.
    pub spans: Vec<Span>,
    /// The manifest's curves, on the source's time line. Each replaces the file's of its name.
    pub curves: Vec<(String, scene::Curve)>,
    /// Whether root motion takes the rise and fall too.
    pub vertical_motion: bool,
    /// `None` to measure it from the feet, if there are any.
    pub ground_speed: Option<GroundSpeed>,
    /// The legs whose steps are to be found.
    pub legs: Option<Legs>,
    /// Whether the model is a humanoid.
    pub is_humanoid: bool,
}

impl ClipPlan {
    /// A source clip as it is.
    pub fn whole(source: usize, clip: &scene::Clip, place: Place) -> Self {
        Self {
            name: clip.name.clone(),
            place,
            source,
            start: clip.snap(clip.start + clip.lead_in).min(clip.end),
            end: clip.end,
            lead_in: clip.lead_in,
            looping: None,
            root_motion: RootMotionKind::Auto,
            root_joint: None,
            additive: None,
            events: Vec::new(),
            spans: Vec::new(),
            curves: Vec::new(),
            vertical_motion: false,
            ground_speed: None,
            legs: None,
            is_humanoid: false,
        }
    }
}

/// A named stretch of a clip, in seconds from its start. It begins before it ends.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Span {
    pub name: String,
    pub begin: f32,
    pub end: f32,
}

/// How fast a clip that was made in place goes, in output units a second.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub enum GroundSpeed {
    /// The way that its feet go.
    Speed(f64),
    Velocity(DVec3),
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Legs {
    /// The joint that they carry.
    pub hips: usize,
    pub feet: Vec<Foot>,
    pub length: f64,
    /// Whether they have no knees.
    pub are_stiff: bool,
    /// Whether the manifest asks for footsteps. Otherwise only gaits get them, and a clip that was
    /// made in place hands the game no motion.
    pub are_asked_for: bool,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Foot {
    /// The event that it fires as it lands.
    pub event: String,
    pub joint: usize,
    /// In that joint's space.
    pub ankle: DVec3,
    /// The joint's rotation, and the way from the ankle to the ball, in model space while it is flat.
    pub flat: DQuat,
    pub to_ball: DVec3,
    /// The ankle's height while it is flat on the rig's ground.
    pub height: f64,
}

/// The pose that an additive clip holds differences from.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub enum Reference {
    Rest,
    /// The additive clip's own first pose.
    Start,
    /// A pose of another clip of the plan, some seconds in.
    Clip {
        clip: usize,
        time: f64,
    },
}

#[derive(Clone, Debug)]
pub struct MaskPlan {
    pub name: String,
    /// Empty for every joint.
    pub roots: Vec<usize>,
    pub except: Vec<usize>,
    /// Single joints' weights, which replace the above.
    pub weights: Vec<(usize, f32)>,
}
