//! Which of the source's joints move which of the model's.

use std::collections::HashMap;

use glam::{DMat3, DVec3};

use crate::bind::humanoid::{Body, Humanoid, Map, Part, Side};
use crate::bind::names::match_joints;
use crate::scene::Scene;

#[derive(Clone, Copy, Debug)]
pub enum Link {
    /// The joint turns from its reference as a point between two of the source's joints does.
    Turn { from: usize, to: usize, share: f64 },
    /// The joint is a whole limb with no elbow or knee. It points from the top of the source's limb
    /// to its end. `axis` is the way that both point in the reference pose.
    Span { top: usize, end: usize, axis: DVec3 },
    /// The joint, which is no part of the body, moves on its parent as its namesake does. `change`
    /// takes its own space to the namesake's.
    Local { source: usize, change: DMat3, slides: bool },
}

impl Link {
    pub fn follow(source: usize) -> Self {
        Self::Turn { from: source, to: source, share: 0.0 }
    }
}

/// A joint that takes a share of the wrist's roll.
#[derive(Clone, Copy, Debug)]
pub struct Twist {
    pub joint: usize,
    pub forearm: usize,
    pub hand: usize,
    pub share: f64,
}

/// A link for each of the model's joints that has a partner in the humanoid map.
pub fn by_role(model: &Humanoid, source: &Humanoid) -> Vec<Option<Link>> {
    let (ours, theirs) = (&model.map, &source.map);
    let mut links = vec![None; model.body.rest.len()];
    for (role, joints) in ours.iter() {
        let partners = match role.side {
            _ if matches!(role.part, Part::Spine | Part::Neck | Part::ForearmTwist) => &[],
            Some(side) if Part::FINGERS.contains(&role.part) => {
                nearest_finger(theirs, role.part, side)
            }
            _ => theirs.chain(role),
        };
        for (&joint, &partner) in joints.iter().zip(partners) {
            links[joint] = Some(Link::follow(partner));
        }
    }
    let spine = [theirs.chain(Part::Hips), theirs.chain(Part::Spine)].concat();
    spread(ours.chain(Part::Spine), &spine, &mut links);
    let neck = [&spine[spine.len() - 1..], theirs.chain(Part::Neck), theirs.chain(Part::Head)];
    spread(&[ours.chain(Part::Neck), ours.chain(Part::Head)].concat(), &neck.concat(), &mut links);
    // A trunk of one piece leans as the whole spine does.
    if let (Some(hips), []) = (ours.joint(Part::Hips), ours.chain(Part::Spine)) {
        links[hips] = Some(Link::Turn { from: spine[0], to: spine[spine.len() - 1], share: 0.6 });
    }
    for (limb, [top, middle, end]) in
        limb_pairs(model, source).filter(|(limb, _)| model.is_stiff(*limb))
    {
        let axis = source.body.bone(top, middle).normalize_or_zero();
        links[limb[0]] = Some(Link::Span { top, end, axis });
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

/// A mitten's one finger moves all four.
fn nearest_finger(map: &Map, finger: Part, side: Side) -> &[usize] {
    let present = Part::FINGERS.into_iter().filter(|part| map.joint(part.on(side)).is_some());
    let nearest = present.min_by_key(|&part| (part as usize).abs_diff(finger as usize));
    nearest.map_or(&[], |part| map.chain(part.on(side)))
}

/// Spreads the bend of the source's chain, which starts with the joint that it stands on, evenly
/// over `joints`. Their last turns as its last does.
fn spread(joints: &[usize], source: &[usize], links: &mut [Option<Link>]) {
    for (index, &joint) in joints.iter().enumerate() {
        let along = (index + 1) * (source.len() - 1);
        let (whole, part) = (along / joints.len(), along % joints.len());
        let (from, to) = (source[whole], source[whole + usize::from(part > 0)]);
        links[joint] = Some(Link::Turn { from, to, share: part as f64 / joints.len() as f64 });
    }
}

/// Links the joints that have no role in either rig but have the same name and hang from the same
/// part, such as a jaw, a tail or a weapon's socket.
pub fn by_name(scenes: [&Scene; 2], rigs: [&Humanoid; 2], links: &mut [Option<Link>]) {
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
    let mut bears_body = vec![false; links.len()];
    for &joint in model.body.hierarchy.order.iter().rev() {
        if let Some(carrier) = model.body.hierarchy.carriers[joint] {
            bears_body[carrier] |= bears_body[joint] || links[joint].is_some();
        }
    }
    let scale = model.body.size / source.body.size;
    for (joint, namesake) in
        match_joints(&scenes[0].joints, &scenes[1].joints).into_iter().enumerate()
    {
        let Some(namesake) = namesake else { continue };
        let (Some((ours, our_top)), Some((theirs, their_top))) =
            (our_parts[joint], their_parts[namesake])
        else {
            continue;
        };
        let change =
            source.body.reference(namesake).inverse() * model.body.reference(joint) / scale;
        if ours == theirs
            && our_top != joint
            && their_top != namesake
            && change.determinant().is_normal()
        {
            links[joint] =
                Some(Link::Local { source: namesake, change, slides: !bears_body[joint] });
        }
    }
}

/// DAZ and Rigify keep an upper arm's or a thigh's roll in a second joint halfway down it. A model
/// that does not copy that joint takes the whole bone's turn from it.
pub fn through_twist_joints(model: &Humanoid, source: &Humanoid, links: &mut [Option<Link>]) {
    for (ours, theirs) in limb_pairs(model, source).filter(|(limb, _)| !model.is_stiff(*limb)) {
        let carrier = |body: &Body, joint: usize| body.hierarchy.carriers[joint].unwrap_or(joint);
        let (our_last, their_last) =
            (carrier(&model.body, ours[1]), carrier(&source.body, theirs[1]));
        let is_in_line = source
            .body
            .bone(their_last, theirs[1])
            .angle_between(source.body.bone(theirs[0], theirs[1]))
            < 0.3;
        if is_in_line && !matches!(links[our_last], Some(Link::Local { .. })) {
            links[ours[0]] = Some(Link::follow(their_last));
        }
    }
}

/// The model's joints that spread each wrist's roll.
pub fn twists(model: &Humanoid, source: &Humanoid, links: &[Option<Link>]) -> Vec<Twist> {
    let mut twists = Vec::new();
    for side in Side::BOTH {
        let [_, forearm, hand] = model.limbs.arms[side as usize];
        let role = Part::ForearmTwist.on(side);
        let bone: DVec3 = model.body.bone(forearm, hand);
        for &joint in model.map.chain(role).iter().filter(|&&joint| links[joint].is_none()) {
            let share = model.body.bone(forearm, joint).dot(bone) / bone.length_squared();
            twists.push(Twist { joint, forearm, hand, share: share.clamp(0.25, 1.0) });
        }
        // The source rolls its wrists more than a forearm without twist joints can hide.
        if model.map.chain(role).is_empty() && !source.map.chain(role).is_empty() {
            twists.push(Twist { joint: forearm, forearm, hand, share: 0.5 });
        }
    }
    twists
}
