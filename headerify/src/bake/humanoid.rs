//! Packs the humanoid map that the runtime's retargeter reads.

use std::path::Path;

use glam::{DAffine3, DQuat, Quat};
use skin_runtime::internal::Channel;
use skin_runtime::internal::humanoid::{Carried, Header, MAX_NODES, NONE, Node};

use super::hit_shapes::Anatomy;
use super::local::Local;
use super::props::JointOrder;
use crate::diagnostic::{Error, Location};
use crate::rig::{Humanoid, Part, Role, Side, ball_of_foot, rotation_of};
use crate::scene::Scene;

#[derive(Debug)]
pub struct PackedHumanoid {
    pub roles: Vec<(Role, Vec<usize>)>,
    pub(super) anatomy: Anatomy,
    /// `None` if a limb lacks a joint, or the map exceeds the runtime's capacity.
    map: Option<(Header, Vec<Node>, Vec<Carried>)>,
}

impl PackedHumanoid {
    pub fn new(scene: &Scene, humanoid: &Humanoid) -> Self {
        let roles = humanoid.roles().map(|(role, joints)| (role, joints.to_vec()));
        Self {
            roles: roles.collect(),
            anatomy: Anatomy::of(scene, humanoid),
            map: map(scene, humanoid),
        }
    }

    /// Each role's name and joints.
    pub fn named_roles(self) -> Vec<(String, Vec<usize>)> {
        self.roles.into_iter().map(|(role, joints)| (role.to_string(), joints)).collect()
    }

    /// Remaps the joints to their baked order, and returns the map's words, if it has any.
    pub(super) fn renumber(&mut self, order: &JointOrder) -> Vec<u32> {
        self.roles
            .iter_mut()
            .flat_map(|role| &mut role.1)
            .for_each(|joint| *joint = order.indices[*joint]);
        self.anatomy.renumber(&order.indices);
        let Some((header, nodes, carried)) = &self.map else { return Vec::new() };
        let moved = |joint: u32| order.indices[joint as usize] as u32;
        let nodes: Vec<_> =
            nodes.iter().map(|node| Node { joint: moved(node.joint), ..*node }).collect();
        let carried = carried.iter().map(|own| Carried {
            joint: moved(own.joint),
            carrier: moved(own.carrier),
            ..*own
        });
        // The map is shared by every character of the rig, so it must not refer to props.
        let carried: Vec<_> = carried
            .filter(|own| own.joint.max(own.carrier) < order.identity.rig_len.into())
            .collect();
        [
            bytemuck::cast_slice(&[*header]),
            bytemuck::cast_slice(&nodes),
            bytemuck::cast_slice(&carried),
        ]
        .concat()
    }

    /// Refuses a map that cannot be emitted.
    pub fn check(&self, model: &Path) -> Result<(), Error> {
        let cause = format!(
            "retargeting at run time needs three joints in each limb, and at most {MAX_NODES} in the map and above it"
        );
        let help =
            "retarget when converting, or export only the bones that deform the mesh".to_owned();
        self.map
            .as_ref()
            .map(drop)
            .ok_or_else(|| Error::new(Location::file(model), cause).help(help))
    }
}

fn map(
    scene: &Scene,
    Humanoid { map, limbs, body }: &Humanoid,
) -> Option<(Header, Vec<Node>, Vec<Carried>)> {
    let legs = limbs.legs;
    (body.implied.count() == 0).then_some(())?;
    let mut is_node = vec![false; scene.joints.len()];
    for &joint in map.iter().flat_map(|(_, joints)| joints) {
        [joint].into_iter().chain(scene.ancestors(joint)).for_each(|above| is_node[above] = true);
    }
    let joints: Vec<_> = (0..is_node.len()).filter(|&joint| is_node[joint]).collect();
    (joints.len() <= MAX_NODES).then_some(())?;

    let narrow = |rotation: DQuat| rotation.as_quat().normalize().to_array();
    let node = |&joint: &usize| {
        let own = &scene.joints[joint];
        let stored =
            Quat::from_array(Local::decompose_rest(&own.rest)[Channel::Rotation]).as_dquat();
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
            role: role.and_then(Role::number).unwrap_or(NONE),
            roll_share: role.and_then(along_forearm).unwrap_or(0.0) as f32,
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
    Some((header, joints.iter().map(node).collect(), carried.collect()))
}

/// Each role's name and joints, from a baked map.
pub fn roles_in(humanoid: &skin_runtime::Humanoid<'_>) -> Vec<(String, Vec<usize>)> {
    let nodes = skin_runtime::internal::humanoid_nodes(humanoid);
    let joints = |role: Role| {
        nodes
            .iter()
            .filter(|node| Some(node.role) == role.number())
            .map(|node| node.joint as usize)
            .collect()
    };
    let roles = Role::all().map(|role| (role.to_string(), joints(role)));
    roles.filter(|(_, joints): &(_, Vec<_>)| !joints.is_empty()).collect()
}
