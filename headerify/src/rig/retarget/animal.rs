//! Retargets between non-humanoid rigs, using only their paired joints.

use glam::{DAffine3, DMat3, DVec3};

use super::frame::{Mapping, Slide, SourcePose};
use super::hull::{Hull, Region};
use super::links::JointLink;
use crate::rig::humanoid::{Body, Figure, Hierarchy, Implied, RoleMap, arc};
use crate::scene::Scene;

/// Radians by which a limb's rest direction may differ from its partner's, and still count as the
/// animal's own build.
const MAX_POSTURE_ANGLE: f64 = 0.6;

/// How the model stands in the reference pose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Posture {
    /// Its rest pose, except for limbs that rest very differently from the source's, such as a
    /// folded wing.
    Own,
    /// With every bone pointing as the source's does.
    Matched,
}

pub struct Animals {
    /// The model's and the source's, each with the height of its floor.
    hulls: [(Hull, f64); 2],
    /// For each of the model's joints, whether it or one that carries it has a partner.
    is_in_body: Vec<bool>,
}

impl Animals {
    pub fn new(
        [model, source]: [&Scene; 2],
        partners: &[Option<usize>],
        up: DVec3,
    ) -> (Mapping, Self) {
        // A file with no skin may rest in any frame of its clip.
        let has_rest_pose = source.meshes.iter().any(|mesh| mesh.binds.len() > 1);
        let posture = if has_rest_pose { Posture::Own } else { Posture::Matched };
        let [mut ours, theirs] = bodies(model, source, partners, posture, up);
        let mut carriers = ours.hierarchy.carriers.clone();
        let paws = loose_paws(model, &ours, partners);
        paws.iter().for_each(|&(paw, leg)| carriers[paw] = Some(leg));
        ours.hierarchy = Hierarchy::of_carriers(carriers);

        let slide = |(joint, partner): (usize, &Option<usize>)| {
            let (partner, leg) = ((*partner)?, paws.iter().find(|(paw, _)| *paw == joint));
            let is_top = model.ancestors(joint).all(|above| partners[above].is_none());
            let anchor = leg
                .map_or(source.joints[partner].parent.filter(|_| !is_top), |&(_, leg)| {
                    partners[leg]
                });
            Some(Slide { joint, partner, anchor })
        };
        let mut is_in_body = vec![false; partners.len()];
        for &joint in &ours.hierarchy.order {
            is_in_body[joint] = partners[joint].is_some()
                || ours.hierarchy.carriers[joint].is_some_and(|c| is_in_body[c]);
        }
        let hulls = [(model, &ours), (source, &theirs)].map(|(scene, body)| {
            let hull = Hull::of_animal(scene, body);
            let floor = hull.lowest(&body.rest, &[Region::Trunk]);
            (hull, floor)
        });
        let links = partners.iter().map(|partner| partner.map(JointLink::follow)).collect();
        let mut mapping = Mapping::new(model, [ours, theirs], links);
        mapping.slides = partners.iter().enumerate().filter_map(slide).collect();
        (mapping, Self { hulls, is_in_body })
    }

    /// Passes `record` the model's pose for each of the source's, with the same clearance from the
    /// floor, to scale.
    pub fn play<'a>(
        &self,
        mapping: &Mapping,
        sources: impl Iterator<Item = SourcePose<'a>>,
        mut record: impl FnMut(&[DAffine3]),
    ) {
        let scale = mapping.ours.size / mapping.theirs.size;
        let clearance = |(hull, floor): &(Hull, f64), pose: &[DAffine3]| {
            hull.lowest(pose, &[Region::Trunk]) - floor
        };
        for source in sources {
            let mut pose = mapping.pose(&mapping.frame(&source), scale);
            let lift = clearance(&self.hulls[1], &source.joints) * scale
                - clearance(&self.hulls[0], &pose);
            let body =
                pose.iter_mut().zip(&self.is_in_body).filter(|(_, is)| **is && lift.is_finite());
            body.for_each(|(joint, _)| joint.translation.y += lift);
            record(&pose);
        }
    }
}

/// Each paw that is parented to the root, as one that was its own IK target is, with the leg that
/// ends at it.
fn loose_paws(model: &Scene, body: &Body, partners: &[Option<usize>]) -> Vec<(usize, usize)> {
    let (count, at) = (partners.len(), |joint: usize| body.rest[joint].translation);
    let (mut has_child_bone, mut tips) = (vec![false; count], vec![None; count]);
    for (joint, own) in model.joints.iter().enumerate() {
        let Some(parent) = own.parent else { continue };
        has_child_bone[parent] |= own.is_bone;
        tips[parent] = Some(at(joint));
    }
    // A leg's last bone ends at a marker, or else is about as long as the one before it.
    let leg_end = |leg: usize| {
        let parent = model.joints[leg]
            .parent
            .filter(|_| model.joints[leg].is_bone && !has_child_bone[leg])?;
        let is_deep =
            model.ancestors(leg).filter(|&above| model.joints[above].is_bone).nth(2).is_some();
        (partners[leg].is_some() && is_deep)
            .then(|| (leg, tips[leg].unwrap_or(at(leg) * 2.0 - at(parent))))
    };
    let ends: Vec<_> = (0..count).filter_map(leg_end).collect();
    let leg_of = |paw: usize| {
        let parent = model.joints[paw].parent;
        let is_shallow =
            model.ancestors(paw).filter(|&above| model.joints[above].is_bone).nth(1).is_none();
        (model.joints[paw].is_bone && partners[paw].is_some() && is_shallow).then_some(())?;
        let ends = ends.iter().filter(|(leg, _)| model.ancestors(*leg).all(|above| above != paw));
        let &(leg, end) =
            ends.min_by(|a, b| a.1.distance(at(paw)).total_cmp(&b.1.distance(at(paw))))?;
        let gap = end.distance(at(paw));
        (gap < 0.5 * end.distance(at(leg))
            && parent.is_none_or(|parent| gap < at(parent).distance(at(paw))))
        .then_some((paw, leg))
    };
    let mut paws: Vec<(usize, usize)> = Vec::new();
    for (paw, leg) in (0..count).filter_map(leg_of) {
        // Avoid a cycle of carriers.
        let is_under = |joint: usize, top: usize| model.ancestors(joint).any(|above| above == top);
        if paws.iter().all(|&(other, its_leg)| !is_under(leg, other) && !is_under(its_leg, paw)) {
            paws.push((paw, leg));
        }
    }
    paws
}

/// The model's and the source's bodies, facing one way.
/// `partners` has the source's joint for each of the model's.
pub fn bodies(
    model: &Scene,
    source: &Scene,
    partners: &[Option<usize>],
    posture: Posture,
    up: DVec3,
) -> [Body; 2] {
    let body = |scene: &Scene, left: DVec3| {
        let frame = DMat3::from_cols(left, up, left.cross(up));
        Body::at_rest(Figure { scene, implied: Implied::NONE }, &RoleMap::default(), frame)
    };
    let pairs: Vec<_> = partners.iter().enumerate().filter_map(|(j, p)| Some((j, (*p)?))).collect();
    let paired_above = |joint: usize| model.ancestors(joint).find_map(|j| Some((j, partners[j]?)));
    let bones: Vec<_> = pairs.iter().filter_map(|&end| Some((paired_above(end.0)?, end))).collect();

    let left = DVec3::AXES[(up.abs().max_position() + 2) % 3];
    let mut theirs = body(source, left);
    let agreement = |ours: &Body| -> f64 {
        bones.iter().map(|(from, to)| ours.bone(from.0, to.0).dot(theirs.bone(from.1, to.1))).sum()
    };
    // Ties go to the last, which is the source's own facing.
    let facings = [up.cross(left), left.cross(up), -left, left].map(|left| body(model, left));
    let mut ours = (facings.into_iter().max_by(|a, b| agreement(a).total_cmp(&agreement(b))))
        .expect("there are four facings");

    let mut children = vec![Vec::new(); partners.len()];
    bones.iter().for_each(|&(from, to)| children[from.0].push(to));
    for (joint, own) in model.joints.iter().enumerate() {
        let inherited = own.parent.map(|parent| ours.to_reference[parent]).unwrap_or_default();
        ours.to_reference[joint] = inherited;
        if let (Some(partner), [child]) = (partners[joint], &children[joint][..]) {
            let (own, wanted) = (ours.bone(joint, child.0), theirs.bone(partner, child.1));
            let is_central = [joint, child.0]
                .iter()
                .all(|&j| ours.rest[j].translation.x.abs() < 0.1 * own.length());
            if posture == Posture::Matched
                || !is_central && own.angle_between(wanted) > MAX_POSTURE_ANGLE
            {
                ours.to_reference[joint] = arc(own, wanted) * inherited;
            }
        }
    }

    // The height of the joint with the most child bones approximates the legs' length.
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
