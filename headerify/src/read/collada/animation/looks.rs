//! Channels that show and hide nodes, or change materials.

use std::collections::{BTreeMap, HashMap};

use roxmltree::NodeId;

use super::channel::ColladaChannel;
use crate::read::collada::Result;
use crate::read::collada::element::Element;
use crate::read::collada::graph::{self, ColladaGraph};
use crate::read::collada::material::effect::{self, AnimatedValues};
use crate::read::common::{NodeVisibility, knots_of, material_tracks, visibility_tracks};
use crate::scene::{Curve, CurveTrack, KeySide};

/// The scene's meshes and materials, as targets for channels.
pub struct MaterialTargets<'a, 'g> {
    graph: &'g ColladaGraph<'a>,
    /// For each mesh, its node.
    owners: Vec<usize>,
    /// The scene's materials with their elements, keyed both by that element and by its effect.
    materials: HashMap<NodeId, Vec<(usize, Element<'a>)>>,
}

pub fn has_mesh(node: Element) -> bool {
    node.child("instance_geometry").or(node.child("instance_controller")).is_some()
}

/// The node whose visibility an element holds. The FBX exporter targets the node itself.
fn hidden_node(element: Element<'_>) -> Option<Element<'_>> {
    let is_flag = matches!(element.tag(), "visibility" | "node");
    element.ancestors().take(4).find(|owner| is_flag && owner.tag() == "node")
}

impl<'a, 'g> MaterialTargets<'a, 'g> {
    pub fn new(
        graph: &'g ColladaGraph<'a>,
        owners: Vec<usize>,
        sources: &[(usize, Element<'a>)],
    ) -> Self {
        let mut materials = HashMap::<_, Vec<_>>::new();
        for &(index, material) in sources {
            for scope in effect::element_of(material).into_iter().chain([material]) {
                materials.entry(scope.key()).or_default().push((index, material));
            }
        }
        Self { graph, owners, materials }
    }

    /// The first number that an element has at rest, if it is a visibility or part of a material.
    pub fn rest_value(&self, element: Element) -> Option<f64> {
        match hidden_node(element) {
            Some(node) => Some((!graph::is_hidden(node)).into()),
            None => self
                .materials_with(element)
                .first()
                .and_then(|_| element.numbers().ok()?.first().copied()),
        }
    }

    fn materials_with(&self, element: Element) -> &[(usize, Element<'a>)] {
        element
            .ancestors()
            .take(12)
            .find_map(|scope| self.materials.get(&scope.key()))
            .map_or(&[], Vec::as_slice)
    }

    pub fn tracks(
        &self,
        channels: &[&ColladaChannel<'a>],
        [start, end]: [f64; 2],
        clip: Element,
    ) -> Result<Vec<CurveTrack>> {
        let (mut flags, mut values) = (HashMap::new(), BTreeMap::<_, (_, Vec<_>)>::new());
        for channel in channels {
            let element = channel.target.element;
            if let Some(node) = hidden_node(element) {
                flags.insert(node.key(), channel.curve(0, start, end)?);
            }
            for &(index, material) in self.materials_with(element) {
                for (column, at) in channel.components() {
                    values.entry(index).or_insert((material, Vec::new())).1.push((
                        element,
                        at,
                        channel.curve(column, start, end)?,
                    ));
                }
            }
        }
        let mut tracks = Vec::new();
        if !flags.is_empty() {
            let switch = |node: &graph::Node| NodeVisibility {
                parent: node.parent,
                is_on: !graph::is_hidden(node.element),
                keys: flags.get(&node.element.key()).cloned(),
            };
            tracks = visibility_tracks(
                self.graph.nodes.iter().map(switch).collect(),
                &self.owners,
                [start, end],
                clip,
            )?;
        }
        for (index, (material, curves)) in values {
            let at = |time| effect::read(material, Some(&keyed_at(&curves, time)?), None).ok();
            let knots = knots_of(curves.iter().map(|(.., curve)| curve), start, end);
            tracks.extend(material_tracks(
                (index, &effect::read(material, None, None)?),
                &knots,
                (at, 16 * curves.len()),
                clip,
            )?);
        }
        Ok(tracks)
    }
}

/// Each curve drives one number of an element.
fn keyed_at(curves: &[(Element, usize, Curve)], time: f64) -> Option<AnimatedValues> {
    let mut keyed = AnimatedValues::new();
    for (element, index, curve) in curves {
        let numbers = keyed.entry(element.key()).or_insert(element.numbers().ok()?.to_vec());
        numbers
            .get_mut(*index)
            .into_iter()
            .for_each(|number| *number = curve.at(time, KeySide::After));
    }
    Some(keyed)
}
