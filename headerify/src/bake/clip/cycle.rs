//! Detects whether a clip loops, and whether its root travels as a character's does, unlike a door's.

use skin_runtime::BoneMatrix;

use super::raw::RawClip;
use super::root::{Ground, RootExtractor, RootMode};
use crate::bake::rest::to_model_space;
use crate::scene::{CurveTrack, KeySide, Property, Target, Track};

/// A loop whose ends are further apart than this fraction of the diagonal pops visibly.
pub const SEAM: f32 = 0.01;
/// The longest frame of any clip, in seconds.
const MAX_FRAME_SECONDS: f64 = 0.101;
/// A clip is a character's if more bones than this are animated.
const MAX_OBJECT_BONES: usize = 2;

pub struct Cycle {
    /// Whether its last pose matches its first, or is a frame short of it, once any travel is removed.
    pub is_closed: bool,
    /// The root that extracts that travel, for a character's clip that has any.
    pub travel: Option<RootExtractor>,
}

struct OwnedDeformation {
    bones: Vec<BoneMatrix>,
    weights: Vec<f32>,
}

impl Cycle {
    pub fn measure(clip: &RawClip<'_>) -> Self {
        let cycle = Self::of_geometry(clip);
        Self { is_closed: cycle.is_closed && appearance_loops(clip), ..cycle }
    }

    fn of_geometry(clip: &RawClip<'_>) -> Self {
        let [start, end] = [clip.plan.start, clip.plan.end]
            .map(|time| deformation(clip, None, time, KeySide::After));
        if gap(clip, &start, &end) <= clip.rig.budget {
            return Self { is_closed: true, travel: None };
        }
        let is_far = |root: &RootExtractor| root.distance > f64::from(SEAM * clip.rig.diagonal);
        let travel = is_character(clip)
            .then(|| RootExtractor::new(clip, RootMode::Cycle))
            .flatten()
            .filter(is_far);
        // A character that moves rigidly is being carried, so this is not root motion.
        let travel = travel.filter(|root| {
            let at = |fraction: f64| {
                deformation(
                    clip,
                    Some(root),
                    clip.plan.start + (clip.plan.end - clip.plan.start) * fraction,
                    KeySide::After,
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

/// Whether visibility and material values end as they start, which a fade-out's do not. UV
/// transforms are ignored, since a scrolling texture repeats, and so are a game's own curves.
fn appearance_loops(clip: &RawClip<'_>) -> bool {
    let (start, end) = (clip.plan.start, clip.plan.end);
    let is_visible = |track: &&CurveTrack| {
        matches!(track.target, Target::Visibility(_) | Target::Material(_, Property { map: 0, .. }))
    };
    clip.clip.curves.iter().filter(is_visible).all(|CurveTrack { curve, .. }| {
        let (first, (low, high)) = (curve.at(start, KeySide::After), curve.range());
        [KeySide::Before, KeySide::After]
            .iter()
            .any(|&side| (curve.at(end, side) - first).abs() <= 0.1 * (high - low))
    })
}

fn is_character(clip: &RawClip<'_>) -> bool {
    let is_moving_bone =
        |track: &&Track| !track.motion.is_fixed() && clip.scene.joints[track.joint].is_bone;
    let moving = clip.clip.tracks.iter().filter(|track| !track.motion.is_fixed()).count();
    clip.plan.is_humanoid && moving > 0
        || clip.clip.tracks.iter().filter(is_moving_bone).count() > MAX_OBJECT_BONES
}

/// Whether its last pose matches its first, or is a frame short of it, once `travel` is removed.
pub fn is_closed(clip: &RawClip<'_>, travel: Option<&RootExtractor>) -> bool {
    let (start, end) = (clip.plan.start, clip.plan.end);
    let at = |time: f64| deformation(clip, travel, time, KeySide::After);
    let first = at(start);
    let seam = gap(clip, &first, &deformation(clip, travel, end, KeySide::Before)).min(gap(
        clip,
        &first,
        &at(end),
    ));
    if seam <= clip.rig.budget {
        return true;
    }
    // The seam must be small relative to both the model and the motion: a whole blink is small too.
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
        .for_each(|track| track.motion.knots(end - MAX_FRAME_SECONDS, end, &mut knots));
    let gaps = knots.iter().map(|knot| end - knot.time).filter(|&frame| frame > 1e-4);
    // Sparse or retargeted keys do not reveal the file's frame rate.
    let frame = Some(gaps.fold(f64::INFINITY, f64::min))
        .filter(|frame| frame.is_finite())
        .unwrap_or(0.0)
        .max(1.0 / 30.0);
    end - start > 4.0 * frame && {
        let (second, last, before) = (at(start + frame), at(end), at(end - frame));
        let step = gap(clip, &first, &second).max(gap(clip, &before, &last));
        // If one frame is missing, the motion continues in the same direction across the seam.
        seam < 1.7 * step && gap(clip, &before, &first).max(gap(clip, &last, &second)) > 1.25 * seam
    }
}

fn deformation(
    clip: &RawClip<'_>,
    travel: Option<&RootExtractor>,
    time: f64,
    side: KeySide,
) -> OwnedDeformation {
    let mut matrices = clip.matrices(time, side);
    if let Some(root) = travel {
        root.extract(clip, &mut matrices, &Ground::default());
    }
    to_model_space(&clip.rig.parents, &mut matrices);
    let mut weights = vec![0.0; clip.rig.curves.morph_count];
    for track in &clip.clip.weights {
        weights[clip.rig.curves.of_morphs[track.mesh][track.morph] as usize] =
            track.curve.at(time, side) as f32;
    }
    OwnedDeformation { bones: clip.rig.bones.matrices(&matrices), weights }
}

/// The greatest distance between a vertex in `a` and in `b`. Joints with no vertices, such as IK
/// targets, are ignored.
fn gap(
    RawClip { rig, scene, .. }: &RawClip<'_>,
    a: &OwnedDeformation,
    b: &OwnedDeformation,
) -> f32 {
    let seen =
        (0..rig.probes.len()).filter(|&bone| rig.boxes[bone].is_some() || scene.meshes.is_empty());
    let by_bones = seen
        .fold(0.0, |max_gap, bone| rig.probes[bone].gap(&a.bones[bone], &b.bones[bone], max_gap));
    let morphs = rig.morph_reaches(&a.bones).zip(a.weights.iter().zip(&b.weights));
    morphs.map(|(reach, (a, b))| reach * (a - b).abs()).fold(by_bones, f32::max)
}
