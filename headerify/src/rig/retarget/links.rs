//! Which of the source's joints move which of the model's.

use std::collections::HashMap;

use glam::{DMat3, DVec3};
use skin_runtime::internal::retarget_rules::{Between, partner, wrist_roll};

use crate::rig::humanoid::{Body, Humanoid, Part, Side};
use crate::rig::names::match_joints;
use crate::scene::Scene;

#[derive(Clone, Copy, Debug)]
pub enum JointLink {
    /// The joint takes the rotation from the reference pose that is interpolated between two of the
    /// source's joints.
    Rotation { from: usize, to: usize, fraction: f64 },
    /// The joint is a whole limb with no elbow or knee. It points from the top of the source's limb
    /// to its end. `axis` is the direction of both in the reference pose.
    Span { top: usize, end: usize, axis: DVec3 },
    /// The joint is not part of the body, and copies the local motion of the source's joint of the
    /// same name. `change` is the change of basis from its space to that joint's.
    Local { source: usize, change: DMat3, slides: bool },
}

impl JointLink {
    pub fn follow(source: usize) -> Self {
        Self::Rotation { from: source, to: source, fraction: 0.0 }
    }
}

/// A joint that takes a fraction of the wrist's roll.
#[derive(Clone, Copy, Debug)]
pub struct Twist {
    pub joint: usize,
    pub forearm: usize,
    pub hand: usize,
    pub fraction: f64,
}

/// A link for each of the model's joints that has a partner in the humanoid map.
pub fn by_role(model: &Humanoid, source: &Humanoid) -> Vec<Option<JointLink>> {
    let mut links = vec![None; model.body.rest.len()];
    for (role, joints) in model.map.iter() {
        for (index, &joint) in joints.iter().enumerate() {
            let found =
                role.number().and_then(|role| partner(&source.map, &model.map, role, index));
            links[joint] = found.map(|Between { from, to, fraction }| JointLink::Rotation {
                from,
                to,
                fraction: fraction.into(),
            });
        }
    }
    if let Some((ours, theirs)) = model.map.joint(Part::Root).zip(source.map.joint(Part::Root)) {
        links[ours] = Some(JointLink::follow(theirs));
    }
    for (limb, [top, middle, end]) in
        limb_pairs(model, source).filter(|(limb, _)| model.is_stiff(*limb))
    {
        let axis = source.body.bone(top, middle).normalize_or_zero();
        links[limb[0]] = Some(JointLink::Span { top, end, axis });
        links[limb[1]] = None;
    }
    links
}

/// Each of the model's limbs, with the source's.
fn limb_pairs(
    model: &Humanoid,
    source: &Humanoid,
) -> impl Iterator<Item = ([usize; 3], [usize; 3])> {
    let [ours, theirs] =
        [model, source].map(|rig| rig.limbs.arms.into_iter().chain(rig.limbs.legs));
    ours.zip(theirs)
}

/// Links the joints that have no role in either rig but have the same name and are under the same
/// body part, such as a jaw, a tail or a weapon's socket.
pub fn by_name(scenes: [&Scene; 2], rigs: [&Humanoid; 2], links: &mut [Option<JointLink>]) {
    let [model, source] = rigs;
    let [our_parts, their_parts] = rigs.map(|rig| {
        let roles: HashMap<_, _> = rig
            .map
            .iter()
            .flat_map(|(role, joints)| joints.iter().map(move |&j| (j, role)))
            .collect();
        let mut parts = vec![None; rig.body.rest.len()];
        for &joint in &rig.body.hierarchy.order {
            let own = roles.get(&joint).filter(|role| role.part != Part::ForearmTwist);
            let carrier = rig.body.hierarchy.carriers[joint].and_then(|carrier| parts[carrier]);
            parts[joint] = own.map(|&role| (role, joint)).or(carrier);
        }
        parts
    });
    let mut is_above_body = vec![false; links.len()];
    for &joint in model.body.hierarchy.order.iter().rev() {
        if let Some(carrier) = model.body.hierarchy.carriers[joint] {
            is_above_body[carrier] |= is_above_body[joint] || links[joint].is_some();
        }
    }
    let scale = model.body.size / source.body.size;
    for (joint, source_node) in
        match_joints(&scenes[0].joints, &scenes[1].joints).into_iter().enumerate()
    {
        let Some(source_node) = source_node else { continue };
        let (Some((ours, our_top)), Some((theirs, their_top))) =
            (our_parts[joint], their_parts[source_node])
        else {
            continue;
        };
        let change =
            source.body.reference(source_node).inverse() * model.body.reference(joint) / scale;
        if ours == theirs
            && our_top != joint
            && their_top != source_node
            && change.determinant().is_normal()
        {
            links[joint] = Some(JointLink::Local {
                source: source_node,
                change,
                slides: !is_above_body[joint],
            });
        }
    }
}

/// DAZ and Rigify keep an upper arm's or a thigh's roll in a second joint halfway down it. A model
/// that does not copy that joint takes the whole bone's rotation from it.
pub fn through_twist_joints(model: &Humanoid, source: &Humanoid, links: &mut [Option<JointLink>]) {
    for (ours, theirs) in limb_pairs(model, source).filter(|(limb, _)| !model.is_stiff(*limb)) {
        let carrier = |body: &Body, joint: usize| body.hierarchy.carriers[joint].unwrap_or(joint);
        let (our_last, their_last) =
            (carrier(&model.body, ours[1]), carrier(&source.body, theirs[1]));
        let is_in_line = source
            .body
            .bone(their_last, theirs[1])
            .angle_between(source.body.bone(theirs[0], theirs[1]))
            < 0.3;
        if is_in_line && !matches!(links[our_last], Some(JointLink::Local { .. })) {
            links[ours[0]] = Some(JointLink::follow(their_last));
        }
    }
}

/// The model's joints that spread each wrist's roll.
pub fn twists(model: &Humanoid, source: &Humanoid, links: &[Option<JointLink>]) -> Vec<Twist> {
    let mut twists = Vec::new();
    for side in Side::BOTH {
        let [_, forearm, hand] = model.limbs.arms[side as usize];
        let bone = model.body.bone(forearm, hand);
        let unlinked = model
            .map
            .chain(Part::ForearmTwist.on(side))
            .iter()
            .filter(|&&joint| links[joint].is_none());
        for (part, &joint) in
            unlinked.map(|joint| (Part::ForearmTwist, joint)).chain([(Part::LowerArm, &forearm)])
        {
            let along = model.body.bone(forearm, joint).dot(bone) / bone.length_squared();
            let fraction = part
                .on(side)
                .number()
                .and_then(|role| wrist_roll(&source.map, &model.map, role, along as f32));
            twists.extend(fraction.map(|fraction| Twist {
                joint,
                forearm,
                hand,
                fraction: fraction.into(),
            }));
        }
    }
    twists
}
