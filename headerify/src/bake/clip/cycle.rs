//! Tells a cycle from a one-shot, and a character's travel from a door's.

use skin_runtime::BoneMatrix;

use super::raw::RawClip;
use super::root::{Ground, Root, RootMode};
use crate::bake::rest::to_model_space;
use crate::scene::{CurveTrack, Property, Side, Target, Track};

/// A loop whose ends are further apart than this, in diagonals, shows a jerk.
pub const SEAM: f32 = 0.01;
/// The longest frame of any clip, in seconds.
const LONGEST_FRAME: f64 = 0.101;
/// The fewest joints that move, beside the root, in a character that goes somewhere by itself.
const FEWEST_MOVING: usize = 2;

pub struct Cycle {
    /// Whether its end meets its start, or is a frame short of it, once any travel is taken out.
    pub is_closed: bool,
    /// What takes that travel out, in a character's clip that has any.
    pub travel: Option<Root>,
}

struct Shape {
    bones: Vec<BoneMatrix>,
    weights: Vec<f32>,
}

impl Cycle {
    pub fn measure(clip: &RawClip<'_>) -> Self {
        let cycle = Self::of_shape(clip);
        Self { is_closed: cycle.is_closed && looks_meet(clip), ..cycle }
    }

    fn of_shape(clip: &RawClip<'_>) -> Self {
        let [start, end] =
            [clip.plan.start, clip.plan.end].map(|time| shape(clip, None, time, Side::After));
        if gap(clip, &start, &end) <= clip.rig.budget {
            return Self { is_closed: true, travel: None };
        }
        let is_far = |root: &Root| root.distance > f64::from(SEAM * clip.rig.diagonal);
        let travel =
            is_character(clip).then(|| Root::new(clip, RootMode::Cycle)).flatten().filter(is_far);
        // A character that only slides is being carried, as a thing is.
        let travel = travel.filter(|root| {
            let at = |fraction: f64| {
                shape(
                    clip,
                    Some(root),
                    clip.plan.start + (clip.plan.end - clip.plan.start) * fraction,
                    Side::After,
                )
            };
            let first = at(0.0);
            [0.21, 0.47, 0.68]
                .into_iter()
                .any(|fraction| gap(clip, &first, &at(fraction)) > SEAM * clip.rig.diagonal)
        });
        Self { is_closed: is_closed(clip, travel.as_ref()), travel }
    }
}

/// Whether the clip ends with the meshes and colours that it starts with, as one that fades out does
/// not. A texture that scrolls repeats, and a game's own curves are not seen.
fn looks_meet(clip: &RawClip<'_>) -> bool {
    let (start, end) = (clip.plan.start, clip.plan.end);
    let is_seen = |track: &&CurveTrack| {
        matches!(track.target, Target::Visibility(_) | Target::Material(_, Property { map: 0, .. }))
    };
    clip.clip.curves.iter().filter(is_seen).all(|CurveTrack { curve, .. }| {
        let (first, (low, high)) = (curve.at(start, Side::After), curve.range());
        [Side::Before, Side::After]
            .iter()
            .any(|&side| (curve.at(end, side) - first).abs() <= 0.1 * (high - low))
    })
}

fn is_character(clip: &RawClip<'_>) -> bool {
    let is_moving_bone =
        |track: &&Track| !track.motion.is_fixed() && clip.scene.joints[track.joint].is_bone;
    let moving = clip.clip.tracks.iter().filter(|track| !track.motion.is_fixed()).count();
    clip.plan.is_humanoid && moving > 0
        || clip.clip.tracks.iter().filter(is_moving_bone).count() > FEWEST_MOVING
}

/// Whether its end meets its start, or is a frame short of it, once `travel` is taken out.
pub fn is_closed(clip: &RawClip<'_>, travel: Option<&Root>) -> bool {
    let (start, end) = (clip.plan.start, clip.plan.end);
    let at = |time: f64| shape(clip, travel, time, Side::After);
    let first = at(start);
    let seam =
        gap(clip, &first, &shape(clip, travel, end, Side::Before)).min(gap(clip, &first, &at(end)));
    if seam <= clip.rig.budget {
        return true;
    }
    // The seam must be small beside the model, and beside the motion: a blink is small too.
    let size = seam / (SEAM * clip.rig.diagonal);
    let dwarfs_seam = |sixth: u8| {
        gap(clip, &first, &at(start + (end - start) * f64::from(sixth) / 6.0))
            > 3.0 * seam * size.max(1.0)
    };
    if size < 3.0 && (1..6).any(dwarfs_seam) {
        return true;
    }
    let mut knots = Vec::new();
    clip.clip
        .tracks
        .iter()
        .for_each(|track| track.motion.knots(end - LONGEST_FRAME, end, &mut knots));
    let gaps = knots.iter().map(|knot| end - knot.time).filter(|&frame| frame > 1e-4);
    // Keys that are sparse, or were made by retargeting, do not tell the file's frame rate.
    let frame = Some(gaps.fold(f64::INFINITY, f64::min))
        .filter(|frame| frame.is_finite())
        .unwrap_or(0.0)
        .max(1.0 / 30.0);
    end - start > 4.0 * frame && {
        let (second, last, before) = (at(start + frame), at(end), at(end - frame));
        let step = gap(clip, &first, &second).max(gap(clip, &before, &last));
        // Across a missing frame, the motion goes on the way that it was going.
        seam < 1.7 * step && gap(clip, &before, &first).max(gap(clip, &last, &second)) > 1.25 * seam
    }
}

fn shape(clip: &RawClip<'_>, travel: Option<&Root>, time: f64, side: Side) -> Shape {
    let mut matrices = clip.matrices(time, side);
    if let Some(root) = travel {
        root.take_out(clip, &mut matrices, &Ground::default());
    }
    to_model_space(&clip.rig.parents, &mut matrices);
    let mut weights = vec![0.0; clip.rig.curves.morph_count];
    for track in &clip.clip.weights {
        weights[clip.rig.curves.of_morphs[track.mesh][track.morph] as usize] =
            track.curve.at(time, side) as f32;
    }
    Shape { bones: clip.rig.bones.matrices(&matrices), weights }
}

/// How far apart two shapes put any vertex. A joint that moves none, such as an IK target, is not seen.
fn gap(RawClip { rig, scene, .. }: &RawClip<'_>, a: &Shape, b: &Shape) -> f32 {
    let seen =
        (0..rig.probes.len()).filter(|&bone| rig.boxes[bone].is_some() || scene.meshes.is_empty());
    let by_bones =
        seen.fold(0.0, |most, bone| rig.probes[bone].gap(&a.bones[bone], &b.bones[bone], most));
    let morphs = rig.morph_reaches(&a.bones).zip(a.weights.iter().zip(&b.weights));
    morphs.map(|(reach, (a, b))| reach * (a - b).abs()).fold(by_bones, f32::max)
}
