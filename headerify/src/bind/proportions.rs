//! Notices clips that were made for a body of other proportions.

use std::path::Path;

use crate::diagnostic::{Log, Place, WarningKind, short};
use crate::scene::{Clip, Scene, Side};

/// A bone whose length differs by a smaller share than this is the same bone.
const TOLERANCE: f64 = 0.05;

/// Warns if a clip file holds several of the model's bones at another length throughout.
pub fn check(model: &Scene, clips: &[Clip], file: &Path, log: &mut Log) {
    let rest = model.rest_in_model_space();
    let bone_of = |joint: usize| {
        let parent = model.joints[joint].parent?;
        // The hips' place under a root is no bone.
        let is_bone = model.joints[joint].is_bone
            && model.joints[parent].is_bone
            && model.joints[parent].parent.is_some();
        is_bone.then(|| {
            (rest[parent].matrix3, rest[joint].translation.distance(rest[parent].translation))
        })
    };
    let longest = (0..rest.len()).filter_map(bone_of).map(|(_, length)| length).fold(0.0, f64::max);
    let difference = |joint: usize| {
        let (axes, own) = bone_of(joint)?;
        let mut lengths = Vec::new();
        for clip in clips.iter().take(8) {
            let motion = clip.motion_of(joint)?;
            let times = [0.0, 0.3, 0.7].map(|share| clip.start + (clip.end - clip.start) * share);
            lengths.extend(
                times.map(|time| (axes * motion.at(time, Side::After).translation).length()),
            );
        }
        // A joint that the clip slides about is animated so.
        let (&length, least) = (lengths.first()?, (TOLERANCE * own).max(0.01 * longest));
        let is_steady = lengths.iter().all(|other| (other - length).abs() < least / 2.0);
        (is_steady && (length - own).abs() > least).then_some((joint, own, length))
    };
    let differing: Vec<_> = (0..rest.len()).filter_map(difference).collect();
    let worst = differing.iter().max_by(|a, b| (a.1 - a.2).abs().total_cmp(&(b.1 - b.2).abs()));
    if let Some(&(joint, own, length)) = worst.filter(|_| differing.len() >= 2) {
        let message = format!(
            "{} bones differ in length from the model's, which distorts it: the one that ends at \
             `{}` is {length:.3} and not {own:.3}; name the rig that the clips were made for, or \
             this file itself, with `--retarget-from` (`retarget_from`)",
            differing.len(),
            short(&model.joints[joint].name),
        );
        log.warn(WarningKind::OtherProportions, file, || (Place::file(file), message));
    }
}
