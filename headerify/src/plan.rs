//! The validated plan for baking a scene's clips and masks.

use std::collections::{HashMap, HashSet};

use glam::{DQuat, DVec3};

use crate::diagnostic::{Location, Log, short};
use crate::scene::{self, Scene};
use crate::{RootMotionKind, WarningKind};

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub clips: Vec<ClipPlan>,
    pub masks: Vec<MaskPlan>,
}

impl Plan {
    /// Remaps every joint index through `indices`.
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

    /// Adds a number to a clip's name if an earlier clip from another file has the same name.
    pub fn number_duplicate_names(&mut self, scene: &Scene, log: &mut Log) {
        let mut taken: HashSet<_> = self.clips.iter().map(|plan| plan.name.clone()).collect();
        let mut files = HashMap::new();
        for plan in &mut self.clips {
            let file = scene.clips[plan.source].file;
            if *files.entry(plan.name.clone()).or_insert(file) != file {
                let mut names = (2..).map(|number| format!("{}_{number}", plan.name));
                let name =
                    names.find(|name| taken.insert(name.clone())).expect("the numbers never end");
                log.warn(WarningKind::DuplicateName, &plan.location.file, || {
                    let (old, new) = (short(&plan.name), short(&name));
                    (
                        plan.location.clone(),
                        format!(
                            "there is a clip `{old}` already, so this file's is called `{new}`"
                        ),
                    )
                });
                plan.name = name;
            }
        }
    }

    /// Retains the `kept` clips, and the clips that hold their additive reference poses.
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
    /// The source location for errors about this clip.
    pub location: Location,
    /// An index into the scene's clips.
    pub source: usize,
    /// The part of the source's time line to keep.
    pub start: f64,
    pub end: f64,
    /// Seconds trimmed automatically before `start`.
    pub lead_in: f64,
    /// `None` where the user has not said.
    pub looping: Option<bool>,
    pub root_motion: RootMotionKind,
    /// `None` to detect it.
    pub root_joint: Option<usize>,
    pub additive: Option<Reference>,
    /// Seconds from `start`, ascending.
    pub events: Vec<(f32, String)>,
    /// In the order of their names, so that moving one in time keeps its index.
    pub spans: Vec<Span>,
    /// The manifest's curves, on the source's time line. Each replaces the file's of its name.
    pub curves: Vec<(String, scene::Curve)>,
    /// Whether root motion includes vertical movement.
    pub vertical_motion: bool,
    /// `None` to measure it from the feet, if there are any.
    pub ground_speed: Option<GroundSpeed>,
    /// The legs to detect footsteps on.
    pub legs: Option<Legs>,
    /// Whether the model is a humanoid.
    pub is_humanoid: bool,
}

impl ClipPlan {
    /// The plan for a source clip with default settings.
    pub fn whole(source: usize, clip: &scene::Clip, location: Location) -> Self {
        Self {
            name: clip.name.clone(),
            location,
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

/// A named time range, in seconds from the clip's start. `begin` is less than `end`.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Span {
    pub name: String,
    pub begin: f32,
    pub end: f32,
}

/// The speed of an in-place clip, in output units a second.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub enum GroundSpeed {
    /// In the direction measured from its feet.
    Speed(f64),
    Velocity(DVec3),
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Legs {
    /// The joint that the legs support.
    pub hips: usize,
    pub feet: Vec<Foot>,
    pub length: f64,
    /// Whether they have no knees.
    pub are_stiff: bool,
    /// Whether the manifest asks for footsteps. Otherwise only gaits get them, and an in-place clip
    /// gets no root motion.
    pub are_asked_for: bool,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Foot {
    /// The event that it fires as it lands.
    pub event: String,
    pub joint: usize,
    /// The ankle's position in that joint's space.
    pub ankle: DVec3,
    /// The joint's rotation, and the offset from the ankle to the ball, in model space with the
    /// foot flat.
    pub flat: DQuat,
    pub to_ball: DVec3,
    /// The ankle's height with the foot flat on the rig's ground.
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
