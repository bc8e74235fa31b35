//! Spring bones and their colliders.

use glam::DVec3;
use skin_runtime::internal::MAX_COLLIDERS;

use super::json::{self, ColliderGroup, ColliderShape, Shapes, SpringBones, SpringJoint, Vector0};
use crate::read::common::{Item, Quota, Result, Site, is_usable};
use crate::read::gltf::graph::GltfGraph;
use crate::read::gltf::object::MaybeIndex;
use crate::scene::Scene;
use crate::scene::avatar::{Collider, Spring};

/// Metres from the last joint of a VRM 0 chain to its tail.
const LAST_BONE_METRES: f64 = 0.07;

/// The file's nodes that springs need as joints.
pub fn spring_nodes(graph: &GltfGraph) -> Result<Vec<usize>> {
    let SpringBones { colliders, springs, .. } = of_either_version(graph)?;
    let swung = springs
        .iter()
        .flat_map(|spring| spring.joints.iter().map(|joint| joint.node).chain([spring.center]));
    Ok(swung
        .chain(colliders.iter().map(|collider| collider.node))
        .filter_map(|node| graph.index_of(node.0?))
        .collect())
}

/// `joint_of` gives the joint of one of the file's nodes.
pub fn springs(
    graph: &GltfGraph,
    scene: &Scene,
    joint_of: impl Fn(usize) -> Option<usize>,
) -> Result<(Vec<Spring>, Vec<Collider>)> {
    let (json, site) =
        (of_either_version(graph)?, Item::new(graph.document.reading, "the spring bones"));
    if json.colliders.len() > MAX_COLLIDERS {
        return Err(site.error(format!("{site} pass the limit of {MAX_COLLIDERS} colliders")));
    }
    let (basis, worlds) = (graph.document.basis.matrix3, scene.rest_in_model_space());
    let vector = |stated: [f64; 3]| {
        if stated.into_iter().all(is_usable) { basis * DVec3::from(stated) } else { DVec3::ZERO }
    };
    let length = |stated: f32| vector([stated.max(0.0).into(), 0.0, 0.0]).length();
    let collider = |json::Collider { node, shape: Shapes { shape } }: &json::Collider| Collider {
        joint: node.0.and_then(&joint_of).unwrap_or(0),
        ends: [shape.offset, shape.tail.unwrap_or(shape.offset)].map(vector),
        radius: length(shape.radius),
    };
    let (mut springs, mut swings) = (Vec::new(), vec![false; scene.joints.len()]);
    for chain in &json.springs {
        let groups =
            chain.collider_groups.iter().filter_map(|group| json.collider_groups.get(group.0?));
        let has_joint = |&index: &usize| {
            json.colliders
                .get(index)
                .is_some_and(|collider| collider.node.0.and_then(&joint_of).is_some())
        };
        Quota::Steps.spend(
            groups
                .clone()
                .map(|group| group.colliders.len())
                .sum::<usize>()
                .saturating_mul(16 * chain.joints.len().max(1)),
            &site,
        )?;
        let mut colliders: Vec<_> = groups
            .flat_map(|group| &group.colliders)
            .filter_map(|index| index.0)
            .filter(has_joint)
            .collect();
        colliders.sort_unstable();
        colliders.dedup();
        for [head, next] in chain.joints.array_windows() {
            let Some(joint) = head.node.0.and_then(&joint_of) else { continue };
            let tail = match next.node.0.and_then(&joint_of) {
                Some(next) => worlds[next].translation,
                None => {
                    worlds[joint].translation
                        + worlds[joint].matrix3
                            * scene.joints[joint].rest.translation.normalize_or_zero()
                            * length(LAST_BONE_METRES as f32)
                }
            };
            let tail = worlds[joint].inverse().transform_point3(tail);
            if tail.length().is_normal()
                && is_usable(tail.length())
                && !std::mem::replace(&mut swings[joint], true)
            {
                springs.push(Spring {
                    joint,
                    center: chain.center.0.and_then(&joint_of),
                    tail,
                    gravity: vector(head.gravity_dir.unwrap_or([0.0, -1.0, 0.0]))
                        .normalize_or_zero()
                        * length(head.gravity_power),
                    stiffness: length(head.stiffness.unwrap_or(1.0)),
                    drag: head.drag_force.unwrap_or(0.5).clamp(0.0, 1.0),
                    radius: length(head.hit_radius),
                    colliders: colliders.clone(),
                });
            }
        }
    }
    Ok((springs, json.colliders.iter().map(collider).collect()))
}

/// In VRM 0 every node under a named one swings, towards its first child. Its offsets are Unity's,
/// with Z negated.
fn of_either_version(graph: &GltfGraph) -> Result<SpringBones> {
    let (root, site) = (graph.document.root, Item::new(graph.document.reading, "the spring bones"));
    let Some(old) = root
        .extensions
        .vrm_0
        .as_ref()
        .filter(|_| root.extensions.springs.springs.is_empty())
        .map(|vrm| &vrm.secondary_animation)
    else {
        return Ok(root.extensions.springs.clone());
    };
    let mut new = SpringBones::default();
    for group in &old.collider_groups {
        let indices = (new.colliders.len()..).take(group.colliders.len());
        new.collider_groups.push(ColliderGroup {
            colliders: indices.map(|index| MaybeIndex(Some(index))).collect(),
        });
        new.colliders.extend(group.colliders.iter().map(|json::Collider0 { offset, radius }| {
            json::Collider {
                node: group.node,
                shape: Shapes {
                    shape: ColliderShape {
                        offset: [offset.x, offset.y, -offset.z],
                        tail: None,
                        radius: *radius,
                    },
                },
            }
        }));
    }
    for group in &old.bone_groups {
        let joint = |node: Option<usize>| SpringJoint {
            node: MaybeIndex(node),
            hit_radius: group.hit_radius,
            stiffness: group.stiffness,
            gravity_power: group.gravity_power,
            gravity_dir: group.gravity_dir.as_ref().map(|&Vector0 { x, y, z }| [x, y, z]),
            drag_force: group.drag_force,
        };
        let mut pending: Vec<_> = group.bones.iter().filter_map(|node| node.0).collect();
        while let Some(node) = pending.pop() {
            let Some(flat_index) = graph.index_of(node) else { continue };
            let children = &graph.nodes[flat_index].json.children;
            Quota::Steps
                .spend(1000 + 16 * (group.collider_groups.len() + children.len()), &site)?;
            let joints = vec![joint(Some(node)), joint(children.first().copied())];
            new.springs.push(json::Spring {
                joints,
                collider_groups: group.collider_groups.clone(),
                center: group.center,
            });
            pending.extend(children);
        }
    }
    Ok(new)
}
