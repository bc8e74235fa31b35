//! Adds an outfit's or a prop's meshes and joints to the body, so that all share one pose.

use std::path::Path;

use glam::DAffine3;

use crate::diagnostic::{Error, Location};
use crate::limits;
use crate::read::common::Result;
use crate::scene::{Clip, CurveTrack, Joint, Motion, Scene, Track};

/// A space that is fixed to one of the body's joints.
#[derive(Clone, Copy)]
pub struct JointAnchor {
    pub joint: usize,
    /// The transform from that space to the joint's.
    pub change: DAffine3,
}

/// `shared` has an anchor for each of the outfit's joints that the body has too. `socket` is the
/// anchor of its model space, if that moves with the body.
pub fn attach(
    body: &mut Scene,
    mut outfit: Scene,
    shared: &[Option<JointAnchor>],
    socket: Option<JointAnchor>,
    file: &Path,
) -> Result<()> {
    let file_error = |cause: String| Error::new(Location::file(file), cause);
    let (is_needed, mut anchors) = (needed(&outfit, shared), shared.to_vec());
    for (node, own) in outfit.joints.iter().enumerate() {
        if shared[node].is_none() && is_needed[node] {
            let above = own.parent.map_or(socket, |parent| anchors[parent]);
            let rest = above.map_or(own.rest, |above| above.change * own.rest);
            body.joints.push(Joint {
                parent: above.map(|above| above.joint),
                rest,
                is_added: true,
                ..own.clone()
            });
            anchors[node] =
                Some(JointAnchor { joint: body.joints.len() - 1, change: DAffine3::IDENTITY });
        }
    }

    add_clips(body, &outfit, &anchors, shared, socket);
    for mesh in &mut outfit.meshes {
        for bind in &mut mesh.binds {
            if let Some(anchor) = bind.joint.map_or(socket, |node| anchors[node]) {
                (bind.joint, bind.inverse_bind) =
                    (Some(anchor.joint), anchor.change * bind.inverse_bind);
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
            return Err(file_error(format!(
                "with the model's, its {what} pass the limit of {limit}"
            )));
        }
    }
    sort_depth_first(body);
    Ok(())
}

/// For each joint that only the outfit has, whether it is needed for more than parenting the body's
/// joints.
fn needed(outfit: &Scene, shared: &[Option<JointAnchor>]) -> Vec<bool> {
    let (mut is_needed, mut is_above_body) = (vec![false; shared.len()], vec![false; shared.len()]);
    let binds = outfit.meshes.iter().flat_map(|mesh| &mesh.binds);
    binds.filter_map(|bind| bind.joint).for_each(|node| is_needed[node] = true);
    for (node, joint) in outfit.joints.iter().enumerate().rev() {
        is_needed[node] |= joint.is_bone && !is_above_body[node];
        if let Some(parent) = joint.parent {
            is_above_body[parent] |= is_above_body[node] || shared[node].is_some();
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
    anchors: &[Option<JointAnchor>],
    shared: &[Option<JointAnchor>],
    socket: Option<JointAnchor>,
) {
    for clip in &outfit.clips {
        let track = |track: &Track| {
            let anchor = anchors[track.joint].filter(|_| shared[track.joint].is_none())?;
            let above = outfit.joints[track.joint].parent.map_or(socket, |parent| anchors[parent]);
            let mut motion = Motion::fixed(above.map(|above| above.change).unwrap_or_default());
            motion.append(&track.motion);
            (!motion.is_fixed()).then_some(Track { joint: anchor.joint, motion })
        };
        let (tracks, mut weights) =
            (clip.tracks.iter().filter_map(track).collect::<Vec<_>>(), clip.weights.clone());
        weights.iter_mut().for_each(|track| track.mesh += body.meshes.len());
        let renumber = |track: &CurveTrack| {
            track.renumbered(
                |mesh| Some(mesh + body.meshes.len()),
                |material| Some(material + body.materials.len()),
            )
        };
        let mut curves: Vec<_> = clip.curves.iter().filter_map(renumber).collect();
        if let Some(same_name) = body.clips.iter_mut().find(|own| own.name == clip.name) {
            same_name.tracks.extend(tracks);
            same_name.weights.extend(weights);
            curves.retain(|track| same_name.curves.iter().all(|own| own.target != track.target));
            same_name.curves.extend(curves);
        } else if !tracks.is_empty() || !weights.is_empty() || !curves.is_empty() {
            body.clips.push(Clip { name: clip.name.clone(), tracks, weights, curves, ..*clip });
        }
    }
}

fn sort_depth_first(scene: &mut Scene) {
    let (mut children, mut pending) = (vec![Vec::new(); scene.joints.len()], Vec::new());
    for (index, joint) in scene.joints.iter().enumerate().rev() {
        joint.parent.map_or(&mut pending, |parent| &mut children[parent]).push(index);
    }
    let mut order = Vec::new();
    while let Some(old) = pending.pop() {
        order.push(old);
        pending.append(&mut children[old]);
    }
    scene.reorder_joints(&order);
}
