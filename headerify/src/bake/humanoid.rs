//! Packs the humanoid map that the runtime's retargeter reads.

use std::path::Path;

use glam::{DAffine3, DQuat, Quat};
use skin_runtime::v1::Channel;
use skin_runtime::v2::humanoid::{Carried, Header, MOST_NODES, NONE, Node};

use super::local::Local;
use crate::bind::{Humanoid, Part, Role, Side, ball_of_foot, rotation_of};
use crate::diagnostic::{Error, Place};
use crate::scene::Scene;

#[derive(Debug)]
pub struct PackedHumanoid {
    /// Each role's name and joints.
    pub roles: Vec<(String, Vec<usize>)>,
    /// `None` if a limb lacks a joint, or the runtime has no room for so many.
    pub words: Option<Vec<u32>>,
}

impl PackedHumanoid {
    pub fn new(scene: &Scene, humanoid: &Humanoid) -> Self {
        let roles = humanoid.roles().map(|(role, joints)| (role.to_string(), joints.to_vec()));
        Self { roles: roles.collect(), words: words(scene, humanoid) }
    }

    /// Refuses a map that cannot be emitted.
    pub fn check(&self, model: &Path) -> Result<(), Error> {
        let cause = format!(
            "retargeting at run time needs three joints in each limb, and at most {MOST_NODES} in the map and above it"
        );
        let help =
            "retarget when converting, or export only the bones that deform the mesh".to_owned();
        self.words
            .as_ref()
            .map(drop)
            .ok_or_else(|| Error::new(Place::file(model), cause).help(help))
    }
}

fn words(scene: &Scene, Humanoid { map, limbs, body }: &Humanoid) -> Option<Vec<u32>> {
    let legs = limbs.legs;
    (body.implied.count() == 0).then_some(())?;
    let mut is_node = vec![false; scene.joints.len()];
    for &joint in map.iter().flat_map(|(_, joints)| joints) {
        [joint].into_iter().chain(scene.ancestors(joint)).for_each(|above| is_node[above] = true);
    }
    let joints: Vec<_> = (0..is_node.len()).filter(|&joint| is_node[joint]).collect();
    (joints.len() <= MOST_NODES).then_some(())?;

    let narrow = |rotation: DQuat| rotation.as_quat().normalize().to_array();
    let node = |&joint: &usize| {
        let own = &scene.joints[joint];
        let stored = Quat::from_array(Local::split_alone(&own.rest)[Channel::Rotation]).as_dquat();
        let rest = rotation_of(&own.rest.matrix3);
        let role = map.role_of(joint).filter(|role| role.part != Part::Root);
        let along_forearm = |role: Role| {
            let [_, elbow, hand] = map.limb(Part::ARM, role.side?)?;
            let bone = body.bone(elbow, hand);
            (role.part == Part::ForearmTwist)
                .then(|| body.bone(elbow, joint).dot(bone) / bone.length_squared())
        };
        Node {
            joint: joint as u32,
            parent: own
                .parent
                .map_or(NONE, |parent| joints.partition_point(|&j| j < parent) as u32),
            role: role.map_or(NONE, role_code),
            roll_share: role.and_then(along_forearm).map_or(0.0, |share| share.clamp(0.25, 1.0))
                as f32,
            rest: narrow(rest),
            flip: narrow(stored.inverse() * rest),
            reference: narrow(rotation_of(&body.reference(joint))),
        }
    };
    let carried = body.hierarchy.order.iter().filter_map(|&joint| {
        let carrier =
            body.hierarchy.carriers[joint].filter(|&c| Some(c) != scene.joints[joint].parent)?;
        let offset = body.rest[carrier].inverse().transform_point3(body.rest[joint].translation);
        Some(Carried {
            joint: joint as u32,
            carrier: carrier as u32,
            offset: offset.as_vec3().into(),
        })
    });

    let hips = map.joint(Part::Hips)?;
    let above_hips = scene.joints[hips]
        .parent
        .map_or(DAffine3::from_mat3(body.frame), |parent| body.rest[parent].inverse());
    let ball = |side: Side| {
        ball_of_foot(scene, body, legs[side as usize][2], map.joint(Part::Toes.on(side)))
    };
    let header = Header {
        nodes: joints.len() as u32,
        frame: body.frame.as_mat3().to_cols_array(),
        frame_rotation: narrow(rotation_of(&body.frame)),
        into_hips_parent: above_hips.to_cols_array().map(|number| number as f32),
        base: body.base.as_vec3().into(),
        usual_ankle_height: body.usual_ankle_height as f32,
        leg_length: body.size as f32,
        hip_joints: legs.map(|leg| body.bone(hips, leg[0]).as_vec3().into()),
        balls: Side::BOTH.map(|side| ball(side).as_vec3().into()),
    };
    let mut words = bytemuck::cast_slice(&[header]).to_vec();
    words.extend(bytemuck::cast_slice::<_, u32>(&joints.iter().map(node).collect::<Vec<_>>()));
    words.extend(bytemuck::cast_slice::<_, u32>(&carried.collect::<Vec<_>>()));
    Some(words)
}

fn role_code(role: Role) -> u32 {
    use skin_runtime::v2::humanoid as code;
    let part = match role.part {
        Part::Root | Part::Hips => code::HIPS,
        Part::Spine => code::SPINE,
        Part::Neck => code::NECK,
        Part::Head => code::HEAD,
        Part::Shoulder => code::SHOULDER,
        Part::UpperArm => code::UPPER_ARM,
        Part::LowerArm => code::LOWER_ARM,
        Part::ForearmTwist => code::FOREARM_TWIST,
        Part::Hand => code::HAND,
        Part::Thumb => code::THUMB,
        Part::Index => code::INDEX,
        Part::Middle => code::INDEX + 1,
        Part::Ring => code::INDEX + 2,
        Part::Little => code::LITTLE,
        Part::UpperLeg => code::UPPER_LEG,
        Part::LowerLeg => code::LOWER_LEG,
        Part::Foot => code::FOOT,
        Part::Toes => code::TOES,
    };
    part + if role.side == Some(Side::Right) { code::RIGHT } else { 0 }
}
