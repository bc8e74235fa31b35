//! Mirrors a clip, left for right.
//!
//! A joint plays its twin's motion between two changes of basis, so nothing is resampled.

use std::collections::HashMap;

use glam::{DAffine3, DMat3, DVec3};

use super::humanoid::{Humanoid, Name, Side, swap_sides};
use crate::scene::{Clip, CurveTrack, Motion, Scene, Target, Track, WeightTrack};

pub struct Mirror<'a> {
    scene: &'a Scene,
    /// Each joint's twin on the other side, or itself for a centre joint.
    twins: Vec<Option<usize>>,
    /// For each joint, the reflected change of basis from its space to its twin's.
    changes: Vec<DAffine3>,
    /// In model space.
    reflection: DAffine3,
}

impl<'a> Mirror<'a> {
    /// `None` if no joint has a twin.
    pub fn new(scene: &'a Scene, humanoid: Option<&Humanoid>, up: DVec3) -> Option<Self> {
        let rest = scene.rest_in_model_space();
        let mut twins = twins_by_name(scene);
        for (role, joints) in humanoid.iter().flat_map(|humanoid| humanoid.roles()) {
            let others = humanoid.map_or(&[][..], |humanoid| humanoid.map.chain(role.mirrored()));
            let others = others.iter().filter(|&&twin| twin < scene.joints.len());
            joints.iter().zip(others).for_each(|(&joint, &twin)| twins[joint] = Some(twin));
        }
        pair_parents(scene, &mut twins);
        let pairs = twins.iter().enumerate().filter_map(|(joint, twin)| Some((joint, (*twin)?)));
        let pairs: Vec<_> = pairs.filter(|(joint, twin)| joint < twin).collect();
        let spans = pairs.iter().map(|&(a, b)| rest[a].translation - rest[b].translation);
        let (left, centre) = match humanoid {
            Some(Humanoid { body, .. }) => (body.frame.x_axis, body.frame * body.base),
            None => {
                let across =
                    spans.fold(DVec3::ZERO, |sum, span| sum + span * span.dot(sum).signum());
                let middles =
                    pairs.iter().map(|&(a, b)| rest[a].translation.midpoint(rest[b].translation));
                (
                    across.reject_from(up).try_normalize()?,
                    middles.sum::<DVec3>() / pairs.len() as f64,
                )
            }
        };
        let flip = DMat3::from_cols(
            DVec3::X.reflect(left),
            DVec3::Y.reflect(left),
            DVec3::Z.reflect(left),
        );
        let reflection = DAffine3::from_mat3_translation(flip, centre - flip * centre);

        // A child of a centre joint that has no twin mirrors its own motion.
        for (index, joint) in scene.joints.iter().enumerate() {
            if twins[index].is_none()
                && joint.parent.is_none_or(|parent| twins[parent] == Some(parent))
            {
                twins[index] = Some(index);
            }
        }
        // A rest pose need not be symmetrical, but the reference pose is.
        let axes = |joint: usize| {
            humanoid.map_or(rest[joint].matrix3, |h| h.body.frame * h.body.reference(joint))
        };
        let change = |(joint, twin): (usize, &Option<usize>)| {
            let change = (flip * axes(twin.unwrap_or(joint))).inverse() * axes(joint);
            DAffine3::from_mat3(if change.determinant().is_normal() {
                change
            } else {
                DMat3::IDENTITY
            })
        };
        let changes = twins.iter().enumerate().map(change).collect();
        Some(Self { scene, twins, changes, reflection })
    }

    pub fn twin(&self, joint: usize) -> usize {
        self.twins[joint].unwrap_or(joint)
    }

    /// A direction in model space.
    pub fn vector(&self, vector: DVec3) -> DVec3 {
        self.reflection.transform_vector3(vector)
    }

    pub fn clip(&self, clip: &Clip) -> Clip {
        let tracks = (0..self.twins.len()).filter_map(|joint| self.track(joint, clip)).collect();
        let Scene { meshes, materials, .. } = self.scene;
        let weight = |track: &WeightTrack| {
            let names = meshes[track.mesh].morphs.iter().map(|morph| &*morph.name);
            WeightTrack { morph: twin_by_name(names, track.morph), ..track.clone() }
        };
        let curve = |CurveTrack { target, curve }: &CurveTrack| {
            let target = match *target {
                Target::Visibility(mesh) => {
                    Target::Visibility(twin_by_name(meshes.iter().map(|own| &*own.name), mesh))
                }
                Target::Material(material, property) => Target::Material(
                    twin_by_name(materials.iter().map(|own| &*own.name), material),
                    property,
                ),
                Target::Game(ref name) => Target::Game(swap_sides(name)),
                Target::Expression(ref name) => Target::Expression(swap_sides(name)),
            };
            CurveTrack { target, curve: curve.clone() }
        };
        let (weights, curves) =
            (clip.weights.iter().map(weight).collect(), clip.curves.iter().map(curve).collect());
        Clip { name: clip.name.clone(), tracks, weights, curves, ..*clip }
    }

    fn track(&self, joint: usize, clip: &Clip) -> Option<Track> {
        let (joints, twin) = (&self.scene.joints, self.twins[joint]?);
        // Joints above it that have no twin stay at rest.
        let (mut paired, mut unpaired) = (joints[joint].parent, DAffine3::IDENTITY);
        while let Some(node) = paired.filter(|&node| self.twins[node].is_none()) {
            (paired, unpaired) = (joints[node].parent, joints[node].rest * unpaired);
        }
        let above = paired.map(|node| self.twin(node));
        let before = unpaired.inverse()
            * paired.map_or(self.reflection, |node| self.changes[node].inverse());
        let between = self.scene.ancestors(twin).take_while(|&node| Some(node) != above);
        let mut nodes: Vec<_> = [twin].into_iter().chain(between).collect();
        if joints[nodes[nodes.len() - 1]].parent != above {
            return None;
        }
        nodes.reverse();
        let at_rest = nodes.iter().fold(before, |product, &node| product * joints[node].rest)
            * self.changes[joint];
        let is_moved = nodes.iter().any(|&node| clip.motion_of(node).is_some());
        let own = &joints[joint].rest;
        if !is_moved && at_rest.matrix3.abs_diff_eq(own.matrix3, 1e-3 * own.matrix3.x_axis.length())
        {
            return None;
        }
        // A bone keeps its own length, though its twin's may differ.
        let mut motion = Motion::fixed(
            DAffine3::from_translation(own.translation - at_rest.translation) * before,
        );
        for node in nodes {
            match clip.motion_of(node) {
                Some(own) => motion.append(own),
                None => motion.push_fixed(joints[node].rest),
            }
        }
        motion.push_fixed(self.changes[joint]);
        motion.is_moderate().then_some(Track { joint, motion })
    }
}

/// The index of the opposite-side twin of the name at `index`, or else `index`.
fn twin_by_name<'a>(names: impl Iterator<Item = &'a str> + Clone, index: usize) -> usize {
    let twin_of = |index| {
        let swapped = swap_sides(names.clone().nth(index)?);
        names.clone().position(|name| name == swapped)
    };
    twin_of(index).filter(|&twin| twin_of(twin) == Some(index)).unwrap_or(index)
}

/// Pairs the joints that lie between paired ones, such as twist joints whose names have no side.
fn pair_parents(scene: &Scene, twins: &mut [Option<usize>]) {
    let parent = |joint: usize| scene.joints[joint].parent;
    for joint in (0..twins.len()).rev() {
        if let Some((a, b)) = parent(joint).zip(twins[joint].and_then(parent))
            && a != b
            && twins[a].or(twins[b]).is_none()
            && parent(a) != Some(b)
            && parent(b) != Some(a)
        {
            (twins[a], twins[b]) = (Some(b), Some(a));
        }
    }
}

fn twins_by_name(scene: &Scene) -> Vec<Option<usize>> {
    let mut sides: HashMap<String, [Vec<usize>; 2]> = HashMap::new();
    for (index, joint) in scene.joints.iter().enumerate() {
        let name = Name::new(&joint.name);
        if let Some(side) = name.side {
            sides.entry(name.stem).or_default()[usize::from(side == Side::Right)].push(index);
        }
    }
    let mut twins = vec![None; scene.joints.len()];
    for (left, right) in sides.into_values().flat_map(|[left, right]| left.into_iter().zip(right)) {
        (twins[left], twins[right]) = (Some(right), Some(left));
    }
    twins
}
