//! Requests for a clip file's clips, and checks on every clip.

use super::Result;
use super::file::File;
use super::quota::Quota;
use super::site::Site;
use crate::diagnostic::short;
use crate::limits;
use crate::scene::{Clip, Motion, Scene, Track};

/// Asks a reader for a file's clips alone.
///
/// The reader lists every node as a joint and every morph by name, and `select` chooses among them.
/// It reads no other channel, so a camera's keys neither lengthen nor spoil a clip.
#[derive(Clone, Copy)]
pub struct ClipRequest<'a> {
    pub select: &'a dyn Fn(&Scene) -> Selection,
    /// The file whose scene a Collada document targets if it has none of its own.
    pub model: &'a File,
}

pub struct Selection {
    pub joints: Vec<bool>,
    /// For each morph of each mesh.
    pub morphs: Vec<Vec<bool>>,
}

/// Finishes a clip file's clips, in a format whose clip names may be meaningless.
///
/// A file with no animation is a pose, and a single clip takes the file's name. A selected joint
/// that a clip does not move holds the transform that this file gives it.
pub fn complete_clips(scene: &mut Scene, selection: &Selection, file: impl Site) -> Result<()> {
    let name = file.reading().file.stem();
    match &mut scene.clips[..] {
        [] => scene.clips.push(Clip::new(name, 0.0, 0.0)),
        [only] => only.name = name,
        _ => {}
    }
    for clip in &mut scene.clips {
        Quota::Keys.spend(16 * selection.joints.len(), &file)?;
        let still = (scene.joints.iter().enumerate())
            .filter(|&(joint, _)| selection.joints[joint] && clip.motion_of(joint).is_none())
            .map(|(joint, node)| Track { joint, motion: Motion::fixed(node.rest) });
        clip.tracks.extend(still.collect::<Vec<_>>());
        clip.tracks.sort_by_key(|track| track.joint);
    }
    Ok(())
}

/// Refuses a clip that runs backwards or is too long.
pub fn check_span(name: &str, start: f64, end: f64, site: impl Site) -> Result<()> {
    let (name, limit) = (short(name), limits::CLIP_SECONDS);
    if end < start {
        Err(site
            .error(format!("the clip `{name}` ends at {end:?} s, before its start at {start:?} s")))
    } else if end - start <= limit && start.abs() <= limits::MAGNITUDE {
        Ok(())
    } else {
        let cause = format!(
            "the clip `{name}` runs from {start:?} s to {end:?} s, past the limit of {limit} s"
        );
        Err(site
            .error(cause)
            .help("look for a stray key, or for times that are not in seconds".to_owned()))
    }
}

/// Refuses a motion whose numbers grow too large.
pub fn check_motion(motion: &Motion, node: impl Site) -> Result<()> {
    if motion.is_moderate() {
        return Ok(());
    }
    let limit = limits::MAGNITUDE;
    Err(node.error(format!("a clip moves or scales {node} past the limit of {limit:e}")))
}
