//! Adds an outfit's or a prop's meshes and joints to the body, so that all share one pose.

use std::path::Path;

use glam::{DAffine3, DVec3};

use super::names::match_joints;
use crate::diagnostic::{Error, Place};
use crate::import::Result;
use crate::limits;
use crate::scene::{Clip, Joint, Motion, Scene, Track};

/// Where one of the outfit's joints is in the body's skeleton.
#[derive(Clone, Copy)]
struct JointInBody {
    joint: usize,
    /// Takes the space of the outfit's joint to that one's.
    change: DAffine3,
    is_new: bool,
}

/// An outfit shares the joints that have the same names as the body's. A prop shares none, and its
/// origin goes on the `socket`.
pub fn wear(body: &mut Scene, mut outfit: Scene, socket: Option<usize>, file: &Path) -> Result<()> {
    let fault = |cause: String| Error::new(Place::file(file), cause);
    let (ours, theirs) = (body.rest_in_model_space(), outfit.rest_in_model_space());
    let mut shared = match_joints(&outfit.joints, &body.joints);
    for (node, joint) in shared.iter_mut().enumerate() {
        // Two files' meshes are often both called `Cube`.
        *joint = joint.filter(|&joint| {
            socket.is_none() && (outfit.joints[node].is_bone || body.joints[joint].is_bone)
        });
    }
    let pairs = || shared.iter().enumerate().filter_map(|(node, joint)| Some((node, (*joint)?)));
    if socket.is_none() && pairs().next().is_none() {
        let help = "export it with the body's skeleton, or put it on a joint with `props`";
        return Err(
            fault("this outfit has none of the model's joints".to_owned()).help(help.to_owned())
        );
    }
    // Where the joints stand in the same places, their axes and units may still differ.
    let size = ours
        .iter()
        .map(|joint| joint.translation.distance(ours[0].translation))
        .fold(0.0, f64::max);
    let is_in_place = pairs().all(|(node, joint)| {
        ours[joint].translation.distance(theirs[node].translation) <= 0.01 * size
    });

    // A prop keeps its size on a skeleton that is in centimetres.
    let socket = socket.map(|joint| {
        let scale = ours[joint].matrix3.determinant().abs().cbrt().recip();
        let change =
            DAffine3::from_scale(DVec3::splat(if scale.is_normal() { scale } else { 1.0 }));
        JointInBody { joint, change, is_new: false }
    });
    let is_needed = needed(&outfit, &shared);
    let mut homes: Vec<Option<JointInBody>> = Vec::new();
    for (node, own) in outfit.joints.iter().enumerate() {
        let home = if let Some(joint) = shared[node] {
            let change = Some(ours[joint].inverse() * theirs[node])
                .filter(|change| is_in_place && change.is_finite());
            Some(JointInBody { joint, change: change.unwrap_or_default(), is_new: false })
        } else if is_needed[node] {
            let above = own.parent.map_or(socket, |parent| homes[parent]);
            let rest = above.map_or(own.rest, |above| above.change * own.rest);
            body.joints.push(Joint { parent: above.map(|above| above.joint), rest, ..own.clone() });
            Some(JointInBody {
                joint: body.joints.len() - 1,
                change: DAffine3::IDENTITY,
                is_new: true,
            })
        } else {
            None
        };
        homes.push(home);
    }

    add_clips(body, &outfit, &homes, socket);
    for mesh in &mut outfit.meshes {
        for bind in &mut mesh.binds {
            if let Some(home) = bind.joint.map_or(socket, |node| homes[node]) {
                (bind.joint, bind.inverse_bind) =
                    (Some(home.joint), home.change * bind.inverse_bind);
            }
        }
        mesh.submeshes.iter_mut().for_each(|submesh| submesh.material += body.materials.len());
    }
    let maps = outfit.materials.iter_mut().flat_map(|material| material.maps.iter_mut());
    maps.for_each(|map| map.image += body.images.len());
    body.meshes.append(&mut outfit.meshes);
    body.materials.append(&mut outfit.materials);
    body.images.append(&mut outfit.images);

    let vertices: usize = body.meshes.iter().map(|mesh| mesh.positions.len()).sum();
    for (count, limit, what) in
        [(body.joints.len(), limits::JOINTS, "joints"), (vertices, limits::VERTICES, "vertices")]
    {
        if count > limit {
            return Err(fault(format!("with the model's, its {what} pass the limit of {limit}")));
        }
    }
    sort_depth_first(body);
    Ok(())
}

/// For each of the outfit's own joints, whether anything hangs from it but the body's joints.
fn needed(outfit: &Scene, shared: &[Option<usize>]) -> Vec<bool> {
    let (mut is_needed, mut bears_body) = (vec![false; shared.len()], vec![false; shared.len()]);
    let binds = outfit.meshes.iter().flat_map(|mesh| &mesh.binds);
    binds.filter_map(|bind| bind.joint).for_each(|node| is_needed[node] = true);
    for (node, joint) in outfit.joints.iter().enumerate().rev() {
        is_needed[node] |= joint.is_bone && !bears_body[node];
        if let Some(parent) = joint.parent {
            bears_body[parent] |= bears_body[node] || shared[node].is_some();
            is_needed[parent] |= is_needed[node] && shared[node].is_none();
        }
    }
    is_needed
}

/// Keeps what the outfit's clips do to its own joints and morphs, in the body's clip of the same
/// name or else in a new one.
fn add_clips(
    body: &mut Scene,
    outfit: &Scene,
    homes: &[Option<JointInBody>],
    socket: Option<JointInBody>,
) {
    for clip in &outfit.clips {
        let track = |track: &Track| {
            let home = homes[track.joint].filter(|home| home.is_new)?;
            let above = outfit.joints[track.joint].parent.map_or(socket, |parent| homes[parent]);
            let mut motion = Motion::fixed(above.map(|above| above.change).unwrap_or_default());
            motion.append(&track.motion);
            (!motion.is_fixed()).then_some(Track { joint: home.joint, motion })
        };
        let (tracks, mut weights) =
            (clip.tracks.iter().filter_map(track).collect::<Vec<_>>(), clip.weights.clone());
        weights.iter_mut().for_each(|track| track.mesh += body.meshes.len());
        if let Some(namesake) = body.clips.iter_mut().find(|own| own.name == clip.name) {
            namesake.tracks.extend(tracks);
            namesake.weights.extend(weights);
        } else if !tracks.is_empty() || !weights.is_empty() {
            body.clips.push(Clip { name: clip.name.clone(), tracks, weights, ..*clip });
        }
    }
}

fn sort_depth_first(scene: &mut Scene) {
    let (mut children, mut pending) = (vec![Vec::new(); scene.joints.len()], Vec::new());
    for (index, joint) in scene.joints.iter().enumerate().rev() {
        joint.parent.map_or(&mut pending, |parent| &mut children[parent]).push(index);
    }
    let (mut joints, mut places) = (Vec::new(), vec![0; children.len()]);
    while let Some(old) = pending.pop() {
        places[old] = joints.len();
        let joint = &scene.joints[old];
        joints.push(Joint { parent: joint.parent.map(|parent| places[parent]), ..joint.clone() });
        pending.append(&mut children[old]);
    }
    scene.joints = joints;
    for bind in scene.meshes.iter_mut().flat_map(|mesh| &mut mesh.binds) {
        bind.joint = bind.joint.map(|joint| places[joint]);
    }
    for clip in &mut scene.clips {
        clip.tracks.iter_mut().for_each(|track| track.joint = places[track.joint]);
        clip.tracks.sort_by_key(|track| track.joint);
    }
}
