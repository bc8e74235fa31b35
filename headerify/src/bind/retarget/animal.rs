//! Matches two rigs that are no humanoids, by their pairs of joints alone.

use glam::{DMat3, DVec3};

use crate::bind::humanoid::{Body, Hierarchy, Map, arc};
use crate::scene::Scene;

/// The model's and the source's bodies, facing one way and with paired bones pointing alike.
/// `partners` has the source's joint for each of the model's.
pub fn bodies(model: &Scene, source: &Scene, partners: &[Option<usize>], up: DVec3) -> [Body; 2] {
    let body = |scene: &Scene, left: DVec3| {
        let frame = DMat3::from_cols(left, up, left.cross(up));
        Body::at_rest(scene, Hierarchy::new(scene, &Map::default()), frame)
    };
    let pairs: Vec<_> = partners.iter().enumerate().filter_map(|(j, p)| Some((j, (*p)?))).collect();
    let paired_above = |joint: usize| model.ancestors(joint).find_map(|j| Some((j, partners[j]?)));
    let bones: Vec<_> = pairs.iter().filter_map(|&end| Some((paired_above(end.0)?, end))).collect();

    let left = DVec3::AXES[(up.abs().max_position() + 2) % 3];
    let mut theirs = body(source, left);
    let agreement = |ours: &Body| -> f64 {
        bones.iter().map(|(from, to)| ours.bone(from.0, to.0).dot(theirs.bone(from.1, to.1))).sum()
    };
    // The last of equals is kept, which is the source's own facing.
    let facings = [up.cross(left), left.cross(up), -left, left].map(|left| body(model, left));
    let mut ours = (facings.into_iter().max_by(|a, b| agreement(a).total_cmp(&agreement(b))))
        .expect("there are four facings");

    let mut children = vec![Vec::new(); partners.len()];
    bones.iter().for_each(|&(from, to)| children[from.0].push(to));
    for (joint, own) in model.joints.iter().enumerate() {
        let inherited = own.parent.map(|parent| ours.to_reference[parent]).unwrap_or_default();
        ours.to_reference[joint] = inherited;
        if let (Some(partner), [child]) = (partners[joint], &children[joint][..]) {
            let turn = arc(ours.bone(joint, child.0), theirs.bone(partner, child.1));
            ours.to_reference[joint] = turn * inherited;
        }
    }

    // The height of the joint that most bones start from stands for the legs' length.
    let hips =
        pairs.iter().rev().max_by_key(|pair| children[pair.0].len()).copied().unwrap_or_default();
    for (body, hips) in [(&mut ours, hips.0), (&mut theirs, hips.1)] {
        let heights = body.rest.iter().map(|joint| joint.translation.y);
        let ground = heights.fold(f64::INFINITY, f64::min);
        body.size = body.rest[hips].translation.y - ground;
    }
    let lengths = |body: &Body, side: fn(&(usize, usize)) -> usize| -> f64 {
        bones.iter().map(|(from, to)| body.bone(side(from), side(to)).length()).sum()
    };
    let (our_bones, their_bones) = (lengths(&ours, |pair| pair.0), lengths(&theirs, |pair| pair.1));
    // A snake or a fish has no height to speak of.
    if ours.size <= 0.02 * our_bones || theirs.size <= 0.02 * their_bones {
        let is_sized = (our_bones / their_bones).is_normal();
        (ours.size, theirs.size) = if is_sized { (our_bones, their_bones) } else { (1.0, 1.0) };
    }
    [ours, theirs]
}
