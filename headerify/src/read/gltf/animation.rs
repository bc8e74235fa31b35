//! Animations, as clips.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::graph::{self, GltfGraph};
use super::material::{self, UvLayout};
use super::pointer::{self, NodeProperty, Pointee};
use super::sampler::{Inputs, SamplerKeys};
use super::{json, vrm};
use crate::diagnostic::{WarningKind, short};
use crate::read::common::{
    Item, NodeVisibility, Quota, Result, Site, check_motion, check_span, knots_of, material_tracks,
    visibility_tracks,
};
use crate::scene::{
    Clip, Curve, CurveTrack, KeySide, Keys, Map, Motion, Target, Track, Trs, WeightTrack,
};

/// Maps the file's objects to the scene's. A channel for any other, such as a camera, is left out.
#[derive(Default)]
pub struct Targets {
    /// By the file's node.
    pub joints: HashMap<usize, usize>,
    /// For each mesh, its node in the graph, and for each of its morphs whether it is wanted.
    pub meshes: Vec<(usize, Vec<bool>)>,
    /// By the file's material.
    pub materials: HashMap<usize, usize>,
    /// For each of the scene's materials, the transform that is in its meshes' first UV set.
    pub baked_uvs: Vec<glam::Affine2>,
    /// The bones of a clip file that the model lacks.
    pub unmatched: HashSet<usize>,
}

/// A clip for each animation that moves a target, in the file's order.
pub fn clips(graph: &GltfGraph, targets: &Targets) -> Result<Vec<Clip>> {
    let document = graph.document;
    let (all, mut inputs, mut clips) = (&document.root.animations, Inputs::default(), Vec::new());
    Quota::Clips.check(all.len(), Item::new(document.reading, "animations"))?;
    for (index, animation) in all.iter().enumerate() {
        let site = document.site("animations", index);
        // Mixamo calls every clip `mixamo.com`, and Blender passes that on.
        let name = json::named(animation.name.as_ref());
        let name = name.filter(|name| all.len() > 1 || !name.contains("mixamo.com"));
        let name = name.map(str::to_owned).unwrap_or_else(|| match all.len() {
            1 => document.reading.file.stem(),
            _ => format!("animation_{index}"),
        });
        let mut reader =
            AnimationReader { graph, targets, keyed: AnimationKeys::default(), end: 0.0 };
        for (at, channel) in animation.channels.iter().enumerate() {
            let site = site.join(format_args!("channels[{at}]"));
            let pointee = Pointee::of(&channel.target);
            if matches!(pointee, Pointee::Unknown) {
                skip(&site, WarningKind::SkippedAnimation, UNKNOWN);
                continue;
            }
            let sampler = animation.samplers.get(channel.sampler).ok_or_else(|| {
                let (index, count) = (channel.sampler, animation.samplers.len());
                site.error(format!("{site} names samplers[{index}], but there are {count}"))
            })?;
            let times = inputs.times(document, sampler.input, &site)?;
            Quota::Steps.spend(times.len(), &site)?;
            reader.add(pointee, &GltfChannel { sampler, times, site })?;
        }
        clips.extend(reader.finish(name, &site)?);
    }
    Ok(clips)
}

const UNKNOWN: &str = "what it drives is not converted";

fn skip(channel: &Item, kind: WarningKind, why: &str) {
    channel.warn(kind, || format!("{channel} is left out: {why}"));
}

struct GltfChannel<'a> {
    sampler: &'a json::AnimationSampler,
    times: Arc<[f64]>,
    site: Item<'a>,
}

/// One animation's channels.
struct AnimationReader<'a> {
    graph: &'a GltfGraph<'a>,
    targets: &'a Targets,
    keyed: AnimationKeys<'a>,
    end: f64,
}

#[derive(Default)]
struct AnimationKeys<'a> {
    /// By joint, each with its node.
    transforms: BTreeMap<usize, (usize, Trs)>,
    /// By mesh and morph.
    weights: BTreeMap<(usize, usize), Curve>,
    /// By the file's node.
    visibility: HashMap<usize, Curve>,
    /// By name.
    expressions: BTreeMap<&'a str, Curve>,
    /// By the file's material: each path, with a curve for each of its numbers.
    materials: BTreeMap<usize, Vec<(&'a str, Vec<Curve>)>>,
}

impl<'a> AnimationReader<'a> {
    fn add(&mut self, pointee: Pointee<'a>, channel: &GltfChannel) -> Result<()> {
        let (graph, site) = (self.graph, &channel.site);
        // An animation lasts as long as its longest channel, whatever that one moves.
        self.end =
            channel.times.iter().copied().filter(|time| time.is_finite()).fold(self.end, f64::max);
        match pointee {
            Pointee::Node(node, property) => {
                let (owner, _) =
                    graph.document.follow("nodes", &graph.document.root.nodes, node, site)?;
                match property {
                    NodeProperty::Weights(morph) => {
                        self.add_weights(|own| own.index == node, morph, channel)
                    }
                    NodeProperty::Visible => {
                        let keys = self.read::<1>(channel, (1, 1))?;
                        self.keyed.visibility.extend(keys.map(|keys| (node, keys.curve(0, 0))));
                        Ok(())
                    }
                    NodeProperty::Translation
                        if let Some(name) = vrm::expression_at(graph.document.root, node) =>
                    {
                        let keys = self.read::<4>(channel, (1, 3))?;
                        self.keyed.expressions.extend(keys.map(|keys| (name, keys.curve(0, 0))));
                        Ok(())
                    }
                    _ => self.add_transform((node, owner), property, channel),
                }
            }
            Pointee::Mesh(mesh, morph) => {
                self.add_weights(|own| own.json.mesh == Some(mesh), morph, channel)
            }
            Pointee::Material(material, path) => self.add_material(material, path, channel),
            Pointee::Scenery | Pointee::Unknown => Ok(()),
        }
    }

    fn read<const N: usize>(
        &self,
        channel: &GltfChannel,
        size: (usize, usize),
    ) -> Result<Option<SamplerKeys<N>>> {
        SamplerKeys::read(
            self.graph.document,
            channel.sampler,
            Arc::clone(&channel.times),
            size,
            &channel.site,
        )
    }

    fn add_transform(
        &mut self,
        (node, owner): (usize, &json::Node),
        property: NodeProperty,
        channel: &GltfChannel,
    ) -> Result<()> {
        let joint = self.targets.joints.get(&node);
        if joint.is_none() && !self.targets.unmatched.contains(&node) {
            return Ok(());
        }
        let width = if property == NodeProperty::Rotation { 4 } else { 3 };
        match (joint, self.read::<4>(channel, (1, width))?.map(SamplerKeys::into_keys)) {
            (Some(&joint), Some(keys)) => {
                let (_, trs) =
                    self.keyed.transforms.entry(joint).or_insert_with(|| (node, rest_keys(owner)));
                match property {
                    NodeProperty::Translation => trs.translation = keys,
                    NodeProperty::Rotation => trs.rotation = keys,
                    _ => trs.scale = keys,
                }
            }
            (None, Some(keys)) if !keys.is_constant() => lacks("joint", owner, &channel.site),
            _ => {}
        }
        Ok(())
    }

    /// Drives `only` one morph, or all, of the meshes whose nodes are `chosen`.
    fn add_weights(
        &mut self,
        chosen: impl Fn(&graph::GltfNode) -> bool,
        only: Option<usize>,
        channel: &GltfChannel,
    ) -> Result<()> {
        Quota::Steps.spend(self.targets.meshes.len(), &channel.site)?;
        for (mesh, (node, wanted)) in self.targets.meshes.iter().enumerate() {
            let (node, morphs) = (
                &self.graph.nodes[*node],
                only.map_or(0..wanted.len(), |morph| {
                    morph..wanted.len().min(morph.saturating_add(1))
                }),
            );
            if !chosen(node) || morphs.is_empty() {
                continue;
            }
            let Some(keys) = self.read::<1>(channel, (morphs.len(), 1))? else { continue };
            for (column, morph) in morphs.enumerate() {
                let curve = keys.curve(column, 0);
                Quota::Keys.spend(16, &channel.site)?;
                if wanted[morph] {
                    self.keyed.weights.insert((mesh, morph), curve);
                } else if !curve.is_constant() {
                    lacks("morph like one of", node.json, &channel.site);
                }
            }
        }
        Ok(())
    }

    fn add_material(&mut self, index: usize, path: &'a str, channel: &GltfChannel) -> Result<()> {
        if !self.targets.materials.contains_key(&index) {
            return Ok(());
        }
        let mut json = self.graph.document.root.materials[index].clone();
        let Some(width) = pointer::numbers(&mut json, path).map(|numbers| numbers.len()) else {
            skip(&channel.site, WarningKind::SkippedAnimation, UNKNOWN);
            return Ok(());
        };
        if let Some(keys) = self.read::<4>(channel, (1, width))? {
            self.keyed
                .materials
                .entry(index)
                .or_default()
                .push((path, (0..width).map(|part| keys.curve(0, part)).collect()));
        }
        Ok(())
    }

    fn finish(mut self, name: String, site: &Item) -> Result<Option<Clip>> {
        let AnimationKeys { transforms, weights, visibility, expressions, materials } = &self.keyed;
        if transforms.is_empty()
            && weights.is_empty()
            && visibility.is_empty()
            && materials.is_empty()
            && expressions.is_empty()
        {
            return Ok(None);
        }
        check_span(&name, 0.0, self.end, site)?;
        let (curves, document, mut tracks) = (self.curves(site)?, self.graph.document, Vec::new());
        for (joint, (node, keys)) in self.keyed.transforms {
            let mut motion = Motion::default();
            motion.push_keys(keys, &document.basis);
            check_motion(&motion, document.site("nodes", node))?;
            tracks.push(Track { joint, motion });
        }
        let weights = self
            .keyed
            .weights
            .into_iter()
            .map(|((mesh, morph), curve)| WeightTrack { mesh, morph, curve })
            .collect();
        Ok(Some(Clip { tracks, weights, curves, ..Clip::new(name, 0.0, self.end) }))
    }

    fn curves(&mut self, site: &Item) -> Result<Vec<CurveTrack>> {
        let mut tracks = Vec::new();
        if !self.keyed.visibility.is_empty() {
            let switch = |node: &graph::GltfNode| NodeVisibility {
                parent: node.parent,
                is_on: node.json.extensions.visibility.visible != Some(false),
                keys: self.keyed.visibility.remove(&node.index),
            };
            let owners: Vec<_> = self.targets.meshes.iter().map(|(node, _)| *node).collect();
            tracks = visibility_tracks(
                self.graph.nodes.iter().map(switch).collect(),
                &owners,
                [0.0, self.end],
                site,
            )?;
        }
        let expressions = std::mem::take(&mut self.keyed.expressions).into_iter();
        tracks.extend(expressions.map(|(name, curve)| CurveTrack {
            target: Target::Expression(name.to_owned()),
            curve,
        }));
        for (&index, paths) in &self.keyed.materials {
            let read = |json: &json::Material, layout: &mut UvLayout| {
                material::read(json, index, layout, site, |_| Ok(Some(Map::of(0))))
            };
            let (json, mut layout) =
                (&self.graph.document.root.materials[index], UvLayout::default());
            let rest = read(json, &mut layout)?;
            layout.is_settled = true;
            let at = |time| {
                let mut json = json.clone();
                for (path, curves) in paths {
                    let numbers = pointer::numbers(&mut json, path)?.iter_mut().zip(curves);
                    numbers.for_each(|(number, curve)| {
                        *number = curve.at(time, KeySide::After) as f32
                    });
                }
                read(&json, &mut { layout }).ok()
            };
            let knots = knots_of(paths.iter().flat_map(|(_, curves)| curves), 0.0, self.end);
            tracks.extend(material_tracks(
                (self.targets.materials[&index], &rest),
                &knots,
                (at, 100 + 16 * paths.len()),
                site,
            )?);
        }
        Ok(tracks)
    }
}

fn lacks(what: &str, node: &json::Node, channel: &Item) {
    let name = short(json::named(node.name.as_ref()).unwrap_or_default());
    skip(channel, WarningKind::UnmatchedJoint, &format!("the model has no {what} `{name}`"));
}

/// A node's rest transform, for the parts that no channel drives.
fn rest_keys(node: &json::Node) -> Trs {
    let (scale, rotation, translation) = graph::parts(node);
    Trs {
        translation: Keys::constant(translation.as_vec3().extend(0.0).into()),
        rotation: Keys::constant(rotation.as_quat().into()),
        scale: Keys::constant(scale.as_vec3().extend(0.0).into()),
    }
}
