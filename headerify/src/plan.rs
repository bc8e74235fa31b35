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
