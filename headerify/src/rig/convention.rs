//! Reconciles two files' conventions for one skeleton.
//!
//! Blender keeps a Mixamo rig in centimetres under a node that is scaled and rotated, where
//! Mixamo's own file has no such node. The joints have the same positions, but their axes and units
//! differ, so a local transform from one file is wrong in the other. A joint's *change* is the
//! change of basis from its space in the clip file to its space in the model.

use glam::{DAffine3, DMat3, DVec3};

use super::axes::{AxisEstimator, Bone, angle_between, as_axis_change, size};
use super::hierarchy::Pairing;
use crate::scene::{Clip, KeySide, Motion, Scene, Track};

/// Sizes that differ by more than this factor mean different units, not different characters.
const OTHER_UNIT_RATIO: f64 = 5.0;
/// Orientations that differ by more than this many radians mean different axes, not a slightly
/// different pose.
const OTHER_AXES_ANGLE: f64 = std::f64::consts::FRAC_PI_4;

/// A joint's transform as a product: `before`, then the `nodes` of the clip file, then `after`.
pub struct Route {
    pub joint: usize,
    before: DAffine3,
    nodes: Vec<usize>,
    after: DAffine3,
}

impl Route {
    /// A constant track, of the joint's rest transform in the clip file.
    pub fn rest_track(&self, source: &Scene) -> Track {
        let rest = self
            .nodes
            .iter()
            .fold(self.before, |product, &node| product * source.joints[node].rest);
        Track { joint: self.joint, motion: Motion::fixed(rest * self.after) }
    }

    /// The joint's node in the clip file, and the change of basis from the joint's space to that
    /// node's.
    pub fn source_node(&self) -> (usize, DMat3) {
        (self.nodes[self.nodes.len() - 1], self.after.matrix3)
    }

    /// `None` if the clip does not animate the joint.
    pub fn track(&self, source: &Scene, clip: &Clip) -> Option<Track> {
        self.nodes.iter().find_map(|&node| clip.motion_of(node))?;
        let mut motion = Motion::fixed(self.before);
        for &node in &self.nodes {
            match clip.motion_of(node) {
                Some(own) => motion.append(own),
                None => motion.push_fixed(source.joints[node].rest),
            }
        }
        motion.push_fixed(self.after);
        Some(Track { joint: self.joint, motion })
    }
}

/// Both skeletons at rest.
struct RestPoses<'a> {
    model: &'a Scene,
    source: &'a Scene,
    in_model: Vec<DAffine3>,
    in_source: Vec<DAffine3>,
    /// The paired bones that have the same parent in both.
    bones: Vec<Bone>,
    /// The greatest distance of a model's joint from the origin.
    reach: f64,
    up: DVec3,
}

/// A route for each paired joint, in their order.
pub fn routes(model: &Scene, source: &Scene, mut pairing: Pairing, up: DVec3) -> Vec<Route> {
    let rests = RestPoses::new(model, source, &pairing, up);
    let roots: Vec<_> =
        pairing.roots.iter().filter_map(|&root| Some((root, pairing.nodes[root]?))).collect();
    // A rig's other roots are IK targets and the like.
    let main = roots.iter().rev().max_by_key(|&&(root, _)| {
        let end = (root + 1..model.joints.len())
            .find(|&joint| model.joints[joint].parent.is_none_or(|parent| parent < root));
        end.unwrap_or(model.joints.len()) - root
    });
    let shared = main.map_or(DMat3::IDENTITY, |&(root, node)| rests.shared_change(root, node));
    let mut changes = vec![shared; model.joints.len()];
    let uses_model_parent =
        main.is_some_and(|&(root, node)| rests.should_use_model_parent(root, node, shared));
    let has_own_axes = rests.differ_bone_by_bone(shared);

    let is_apart = |&&(root, node): &&(usize, usize)| {
        let is_alike = shared == DMat3::IDENTITY && !has_own_axes;
        !(is_alike
            && pairing.has_same_parent(root)
            && rests.has_same_parent_space(root, node, &pairing))
    };
    let apart: Vec<_> = roots.iter().filter(is_apart).map(|&(root, _)| root).collect();
    pairing.unpair_above(&apart);

    let mut routes = Vec::new();
    for (joint, node) in pairing.nodes.iter().enumerate() {
        let Some(node) = *node else { continue };
        let parent = model.joints[joint].parent;
        let (before, nodes) = if apart.binary_search(&joint).is_ok() {
            let mut nodes: Vec<_> = source.ancestors(node).collect();
            nodes.reverse();
            nodes.push(node);
            (rests.placement(joint, node, shared, uses_model_parent && !has_own_axes), nodes)
        } else {
            let change = parent.map_or(DMat3::IDENTITY, |parent| {
                if pairing.nodes[parent].is_some() || pairing.is_bone[parent] {
                    changes[parent]
                } else {
                    DMat3::IDENTITY
                }
            });
            (DAffine3::from_mat3(change), pairing.chain(joint))
        };
        let at_rest =
            nodes.iter().fold(before, |product, &node| product * source.joints[node].rest);
        let own = Some(model.joints[joint].rest.matrix3.inverse() * at_rest.matrix3)
            .filter(|own| own.determinant().is_normal());
        changes[joint] = if has_own_axes {
            own.unwrap_or(shared)
        } else if pairing.is_bone[joint] {
            shared
        } else {
            // Exporters that agree on bones still differ on the axes of a prop.
            let own = if apart.is_empty() && model.basis == source.basis {
                None
            } else {
                own.and_then(as_axis_change)
            };
            own.unwrap_or(before.matrix3)
        };
        let after = DAffine3::from_mat3(changes[joint].inverse());
        routes.push(Route { joint, before, nodes, after });
    }
    routes
}

impl<'a> RestPoses<'a> {
    fn new(model: &'a Scene, source: &'a Scene, pairing: &Pairing, up: DVec3) -> Self {
        let (in_model, in_source) = (model.rest_in_model_space(), source.rest_in_model_space());
        let bone = |joint: usize| {
            let (parent, node) = (model.joints[joint].parent?, pairing.nodes[joint]?);
            let above = pairing.nodes[parent].filter(|_| pairing.has_same_parent(joint))?;
            let nodes = pairing.chain(joint).into_iter().map(|node| as_played(source, node));
            (pairing.is_bone[joint] && pairing.is_bone[parent]).then(|| Bone {
                in_model: model.joints[joint].rest,
                in_source: nodes.fold(DAffine3::IDENTITY, |product, node| product * node),
                span_in_model: in_model[joint].translation - in_model[parent].translation,
                span_in_source: in_source[node].translation - in_source[above].translation,
            })
        };
        let bones = (0..model.joints.len()).filter_map(bone).collect();
        let reach = in_model.iter().map(|world| world.translation.length()).fold(0.0, f64::max);
        Self { model, source, in_model, in_source, bones, reach, up }
    }

    /// How many times larger a root's own unit is in the clip file than in the model.
    fn unit_ratio(&self, root: usize, node: usize) -> f64 {
        let ratio = size(&self.in_source[node].matrix3) / size(&self.in_model[root].matrix3);
        if ratio.is_normal() { ratio } else { 1.0 }
    }

    /// The change that all bones share.
    fn shared_change(&self, root: usize, node: usize) -> DMat3 {
        // The change if both exporters wrote the same numbers.
        let verbatim = self.model.basis * self.source.basis.inverse();
        let (in_model, in_source) = (self.in_model[root].matrix3, self.in_source[node].matrix3);
        let evidence = AxisEstimator {
            bones: &self.bones,
            root_in_model: in_model,
            root_in_source: in_source,
        };
        let unit = self.unit_ratio(root, node);
        let measured =
            evidence.length_ratio().unwrap_or(if is_other_unit(unit) { unit } else { 1.0 });
        let gap = |scale: &f64| (scale / measured).ln().abs();
        // Within 1%, prefer the earlier candidate, which is likelier.
        let nearest = [unit, size(&verbatim)]
            .into_iter()
            .fold(1.0, |best, scale| if gap(&scale) + 0.01 < gap(&best) { scale } else { best });
        let scale = if is_other_unit(nearest / measured) { measured } else { nearest };
        evidence.axes(verbatim / size(&verbatim)) * scale
    }

    /// Whether the bones have the same positions but each has different axes, as after an importer
    /// has pointed every bone at its child.
    fn differ_bone_by_bone(&self, shared: DMat3) -> bool {
        let is_near = |a: DVec3, b: DVec3, fraction: f64| {
            a.distance(b) <= fraction * a.length().max(b.length())
        };
        let long =
            || self.bones.iter().filter(|bone| bone.span_in_model.length() > 1e-3 * self.reach);
        long().all(|bone| is_near(bone.span_in_model, bone.span_in_source, 0.02))
            && long().any(|bone| {
                !is_near(bone.in_model.translation, shared * bone.in_source.translation, 0.1)
            })
    }

    /// Whether a root's parent has the same orientation and unit in both files. It does not if its
    /// rotation or scale was applied to the bones in only one of them.
    fn has_same_parent_space(&self, root: usize, node: usize, pairing: &Pairing) -> bool {
        let parent = self.model.joints[root].parent;
        let above = parent.and_then(|parent| Some((parent, pairing.nodes[parent]?)));
        let is_rotated = |joint: usize, node: usize| {
            angle_between(&self.in_model[joint].matrix3, &self.in_source[node].matrix3)
                > OTHER_AXES_ANGLE
        };
        let is_applied = above.is_some_and(|(parent, above)| {
            is_rotated(parent, above) && !is_rotated(root, node)
                || is_other_unit(self.unit_ratio(parent, above))
        });
        !is_applied && !is_other_unit(self.unit_ratio(root, node))
    }

    /// The transform that goes before all of a root's nodes. `uses_model_parent` keeps the root
    /// where the model's own nodes put it; otherwise it goes where the clip file's do.
    fn placement(
        &self,
        root: usize,
        node: usize,
        shared: DMat3,
        uses_model_parent: bool,
    ) -> DAffine3 {
        let undo = |worlds: &[DAffine3], parent: Option<usize>| {
            let inverse = parent.map(|parent| worlds[parent].inverse());
            inverse.filter(DAffine3::is_finite).unwrap_or_default()
        };
        if uses_model_parent {
            return DAffine3::from_mat3(shared)
                * undo(&self.in_source, self.source.joints[node].parent);
        }
        let growth = size(&shared) / self.unit_ratio(root, node);
        let growth = if is_other_unit(growth) { growth } else { 1.0 };
        undo(&self.in_model, self.model.joints[root].parent)
            * DAffine3::from_scale(DVec3::splat(growth))
    }

    /// Whether the model's own nodes should position the root. They do if it has a parent, and
    /// otherwise the clip file's do, unless the other choice puts the root clearly closer to its
    /// rest transform.
    fn should_use_model_parent(&self, root: usize, node: usize, shared: DMat3) -> bool {
        let (model, parent) = (&self.in_model[root], self.model.joints[root].parent);
        let error = |uses_model_parent: bool| {
            let above = parent.map_or(DAffine3::IDENTITY, |parent| self.in_model[parent]);
            let transformed = above
                * self.placement(root, node, shared, uses_model_parent)
                * self.in_source[node];
            let offset = transformed.translation - model.translation;
            angle_between(&(transformed.matrix3 * shared.inverse()), &model.matrix3)
                + (offset.dot(self.up).abs() / self.reach.max(1e-12)).min(2.0)
        };
        let usual = parent.is_some();
        if error(!usual) + 0.3 < error(usual) { !usual } else { usual }
    }
}

/// A node's rest transform, with the translation from the start of the first clip, since that is
/// what plays.
fn as_played(source: &Scene, node: usize) -> DAffine3 {
    let rest = source.joints[node].rest;
    let played = source
        .clips
        .first()
        .and_then(|clip| Some(clip.motion_of(node)?.at(clip.start, KeySide::After)));
    DAffine3 { translation: played.unwrap_or(rest).translation, ..rest }
}

fn is_other_unit(ratio: f64) -> bool {
    !(1.0 / OTHER_UNIT_RATIO..=OTHER_UNIT_RATIO).contains(&ratio)
}
