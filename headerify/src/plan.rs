//! What to make of a scene's clips, and which masks to name. Everything in it is checked.

use crate::diagnostic::Place;
use crate::scene;

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub clips: Vec<ClipPlan>,
    pub masks: Vec<MaskPlan>,
}

impl Plan {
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

#[derive(Clone, Debug)]
pub struct ClipPlan {
    pub name: String,
    /// What to point at if it cannot be baked.
    pub place: Place,
    /// An index into the scene's clips.
    pub source: usize,
    /// The part of the source's time line to keep.
    pub start: f64,
    pub end: f64,
    /// `None` where the user has not said.
    pub looping: Option<bool>,
    pub root_motion: Option<RootMode>,
    /// `None` to find it.
    pub root_joint: Option<usize>,
    pub additive: Option<Reference>,
    /// Seconds from `start`, ascending.
    pub events: Vec<(f32, String)>,
    /// In the order of their names, so that moving one in time keeps its index.
    pub spans: Vec<Span>,
    /// Whether root motion takes the rise and fall too.
    pub vertical_motion: bool,
    /// `None` to measure it from the feet, if there are any.
    pub ground_speed: Option<GroundSpeed>,
    /// The feet whose steps are to be found.
    pub feet: Vec<Foot>,
}

impl ClipPlan {
    /// A source clip as it is.
    pub fn whole(source: usize, clip: &scene::Clip, place: Place) -> Self {
        Self {
            name: clip.name.clone(),
            place,
            source,
            start: clip.snap(clip.start).min(clip.end),
            end: clip.end,
            looping: None,
            root_motion: None,
            root_joint: None,
            additive: None,
            events: Vec::new(),
            spans: Vec::new(),
            vertical_motion: false,
            ground_speed: None,
            feet: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RootMode {
    /// Drops the travel along the clip's overall direction, and keeps the sway across it.
    InPlace,
    /// Takes out the movement along the ground, for the game to apply.
    Travel,
    /// Takes out the turning about the up axis too.
    TravelAndTurn,
}

/// A named stretch of a clip, in seconds from its start. It begins before it ends.
#[derive(Clone, Debug)]
pub struct Span {
    pub name: String,
    pub begin: f32,
    pub end: f32,
}

/// How fast a clip that was made in place goes, in output units a second.
#[derive(Clone, Copy, Debug)]
pub enum GroundSpeed {
    /// The way that its feet go.
    Speed(f64),
    Velocity(glam::DVec3),
}

#[derive(Clone, Debug)]
pub struct Foot {
    /// The event that it fires as it lands.
    pub event: String,
    pub joint: usize,
}

/// The pose that an additive clip holds differences from.
#[derive(Clone, Copy, Debug, PartialEq)]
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
