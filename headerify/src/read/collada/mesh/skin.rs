//! `<skin>`: joints, inverse binds, the bind shape and weights.

use std::collections::HashMap;

use glam::DAffine3;

use super::joints::JointFinder;
use crate::diagnostic::{WarningKind, nearest, short};
use crate::limits;
use crate::read::collada::Result;
use crate::read::collada::element::{Element, is_recent_blender};
use crate::read::collada::graph::{ColladaGraph, Node};
use crate::read::collada::numbers::NO_INDEX;
use crate::read::collada::source::{NameSource, NumberSource};
use crate::read::collada::transform::{Transform, convert};
use crate::read::common::{Quota, Site, Weights};
use crate::scene::{Bind, Mesh, Operation, is_moderate};

/// An entry in a skin's list of joints. One that no vertex uses need not exist.
struct SkinJoint {
    name: String,
    /// The index of the name's first word in its array.
    word: usize,
    node: Option<usize>,
}

/// A skin, as one instance sees it.
pub struct ColladaSkin<'a> {
    /// In the output's space.
    pub bind_shape: DAffine3,
    element: Element<'a>,
    graph: &'a ColladaGraph<'a>,
    finder: JointFinder<'a>,
    names: Element<'a>,
    slots: Vec<SkinJoint>,
    inverse_binds: NumberSource<'a>,
}

impl<'a> ColladaSkin<'a> {
    pub fn read(
        element: Element<'a>,
        instance: Element<'a>,
        user: usize,
        graph: &'a ColladaGraph<'a>,
    ) -> Result<Self> {
        Quota::Steps.spend(element.node.children().count(), instance)?;
        let joints = element.required_child("joints")?;
        let finder = JointFinder::new(graph, instance, user)?;
        let names = NameSource::of(joints.required_input("JOINT")?)?;
        let mut slots = Vec::new();
        for (word, name) in names.list(|name| finder.knows(name))? {
            slots.push(SkinJoint { node: finder.find(&name, names.array)?, name, word });
        }
        let inverse_binds = NumberSource::of(joints.required_input("INV_BIND_MATRIX")?, 16)?;
        let inverse_binds = inverse_binds.regroup(slots.len(), 16).at_least(12)?;
        let bind_shape = match element.child("bind_shape_matrix").and_then(Transform::of) {
            Some(matrix) if !matrix.element.numbers()?.is_empty() => matrix.matrix()?,
            _ => DAffine3::IDENTITY,
        };
        let mut skin =
            Self { bind_shape, element, graph, finder, names: names.array, slots, inverse_binds };
        if let Some(parent) = skin.blender_parent_at_bind_time(user)? {
            skin.bind_shape = parent * bind_shape;
        }
        Ok(skin)
    }

    /// Blender from 2.80 on writes the bind shape relative to the mesh's parent. This is that
    /// parent's world matrix. An armature may have moved since, so its matrix is recovered from its
    /// joints' inverse binds.
    fn blender_parent_at_bind_time(&self, user: usize) -> Result<Option<DAffine3>> {
        let graph = self.graph;
        let parent = graph.nodes[user].parent.filter(|_| is_recent_blender(self.element));
        let Some(parent) = parent else { return Ok(None) };
        let found =
            self.slots.iter().enumerate().filter_map(|(slot, joint)| Some((joint.node?, slot)));
        let Some((root, slot)) = found.min() else { return Ok(None) };
        let armature = graph.ancestors(root).find(|&node| !graph.nodes[node].is_joint);
        if armature != Some(parent) {
            return graph.rest_within(parent, None).map(Some);
        }
        let from_world = graph.rest_within(root, armature)? * self.bind(Some(slot))?.inverse_bind;
        Ok((from_world.matrix3.determinant().is_normal()).then(|| from_world.inverse()))
    }

    /// The nodes that it names, whether they have weights or not.
    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        self.slots.iter().filter_map(|slot| slot.node)
    }

    /// The bind for one of its joints, which names a node. `None` is the bind shape itself.
    pub fn bind(&self, slot: Option<usize>) -> Result<Bind> {
        let Some(slot) = slot else {
            return Ok(Bind { joint: None, inverse_bind: DAffine3::IDENTITY });
        };
        let SkinJoint { name, word, node } = &self.slots[slot];
        if node.is_none() {
            let cause = format!(
                "the skin names the joint `{}`, but no node of the scene is called that",
                short(name)
            );
            let near = nearest(name, self.graph.nodes.iter().take(limits::JOINTS).map(Node::name));
            let help =
                near.unwrap_or_else(|| "export the skeleton together with the mesh".to_owned());
            return Err(self.names.error_at_word(*word, cause).help(help));
        }
        let source = self.inverse_binds.element;
        if slot >= self.inverse_binds.rows {
            return Err(
                source.error(format!("{source} has no inverse bind matrix for `{}`", short(name)))
            );
        }
        let inverse_bind =
            convert(Operation::Matrix.apply(&self.inverse_binds.usable_row::<12>(slot)?), source);
        if !is_moderate(&inverse_bind) {
            let (name, limit) = (short(name), limits::MAGNITUDE);
            return Err(
                source.error(format!("the inverse bind of `{name}` passes the limit of {limit:e}"))
            );
        }
        Ok(Bind { joint: *node, inverse_bind })
    }

    /// Gives each vertex the weights of the position in `origins`. Returns each bind's slot.
    pub fn weigh(&self, origins: &[u32], mesh: &mut Mesh) -> Result<Vec<Option<usize>>> {
        let table = WeightTable::read(self)?;
        let mut weights = Weights::new(self.slots.len());
        for &origin in origins {
            table.weights_of(origin as usize, &mut weights)?;
            weights.end_vertex(mesh);
        }
        Ok(weights.finish())
    }

    /// Maps the joint list that `<vertex_weights>` indexes, which may differ from the skin's, to slots.
    fn slots_for(&self, input: Element) -> Result<Vec<usize>> {
        let names = NameSource::of(input)?;
        if names.array.key() == self.names.key() {
            return Ok((0..self.slots.len()).collect());
        }
        let slots: HashMap<_, _> = self.slots.iter().map(|slot| &slot.name).zip(0..).collect();
        let slot = |(word, name): &(usize, String)| {
            slots.get(name).copied().ok_or_else(|| {
                names.array.error_at_word(
                    *word,
                    format!("`{}` is not among the skin's <joints>", short(name)),
                )
            })
        };
        names.list(|name| self.finder.knows(name))?.iter().map(slot).collect()
    }
}

/// `<vertex_weights>`.
struct WeightTable<'a> {
    /// The `<v>`.
    list: Element<'a>,
    indices: Vec<u32>,
    /// Where each position's pairs start, and then where the last one's end.
    starts: Vec<usize>,
    stride: usize,
    joint_offset: usize,
    weight_offset: usize,
    slots: Vec<usize>,
    weights: NumberSource<'a>,
}

impl<'a> WeightTable<'a> {
    fn read(skin: &ColladaSkin<'a>) -> Result<Self> {
        let element = skin.element.required_child("vertex_weights")?;
        element.count()?;
        let (joint, weight) = (element.required_input("JOINT")?, element.required_input("WEIGHT")?);
        let offset = |input: Element| Ok(input.integer_attribute("offset")?.unwrap_or(0));
        let stride = element
            .children("input")
            .try_fold(1, |stride, input| Ok(stride.max(offset(input)? + 1)))?;
        let (mut sizes, mut indices) = (Vec::new(), Vec::new());
        element.children("vcount").try_for_each(|vcount| vcount.indices(&mut sizes))?;
        element.children("v").try_for_each(|list| list.indices(&mut indices))?;
        let list = element.child("v").unwrap_or(element);
        let mut starts = vec![0];
        starts.extend(sizes.iter().scan(0, |end: &mut usize, &size| {
            *end = end.saturating_add(size as usize);
            Some(*end)
        }));
        let (needed, found) = (starts[sizes.len()].saturating_mul(stride), indices.len());
        let miscount = || format!("<v> has {found} indices, but <vcount> calls for {needed}");
        if found < needed {
            return Err(list.error(miscount()));
        } else if found > needed {
            list.warn(WarningKind::BadValue, || miscount() + "; the rest are left out");
        }
        Ok(Self {
            list,
            indices,
            starts,
            stride,
            joint_offset: offset(joint)?,
            weight_offset: offset(weight)?,
            slots: skin.slots_for(joint)?,
            weights: NumberSource::of(weight, 1)?,
        })
    }

    fn index(&self, at: usize, count: usize, what: &str) -> Result<usize> {
        let index = self.indices[at];
        if index as usize >= count {
            let cause =
                format!("index {} is outside the skin's {count} {what}", index.cast_signed());
            return Err(self.list.error_at_word(at, cause));
        }
        Ok(index as usize)
    }

    /// Adds a position's slots and weights.
    fn weights_of(&self, origin: usize, weights: &mut Weights) -> Result<()> {
        let pairs = self.starts.get(origin..origin + 2).map_or(0..0, |ends| ends[0]..ends[1]);
        Quota::Deformations.spend(pairs.len(), self.list)?;
        for at in pairs.map(|pair| pair * self.stride) {
            let row = self.index(at + self.weight_offset, self.weights.rows, "weights")?;
            let is_nan = self.weights.row(row, [0.0])[0].is_nan();
            let [weight] = if is_nan { [f64::NAN] } else { self.weights.usable_row(row)? };
            if Weights::counts(weight, self.weights.element) {
                let slot = match self.indices[at + self.joint_offset] {
                    NO_INDEX => None,
                    _ => Some(
                        self.slots
                            [self.index(at + self.joint_offset, self.slots.len(), "joints")?],
                    ),
                };
                weights.add(slot, weight);
            }
        }
        Ok(())
    }
}
