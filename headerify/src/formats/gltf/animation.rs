//! Animations, as clips.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::document::Document;
use super::sampler::{Inputs, Sampler};
use super::{graph, json};
use crate::diagnostic::{WarningKind, short};
use crate::import::{Item, Quota, Result, Site, check_motion, check_span};
use crate::scene::{Clip, Curve, Keys, Motion, Track, Trs, WeightTrack};

/// What the file's nodes stand for. A channel for any other node, such as a camera, is left out.
#[derive(Default)]
pub struct Targets {
    joints: HashMap<usize, usize>,
    /// A node's mesh, and for each of its morphs whether it is wanted.
    meshes: HashMap<usize, (usize, Vec<bool>)>,
    /// The bones of a clip file that the model lacks.
    unmatched: HashSet<usize>,
}

impl Targets {
    pub fn add_joint(&mut self, node: usize, joint: usize) {
        self.joints.insert(node, joint);
    }

    pub fn add_mesh(&mut self, node: usize, mesh: usize, morphs: Vec<bool>) {
        self.meshes.insert(node, (mesh, morphs));
    }

    pub fn add_unmatched(&mut self, node: usize) {
        self.unmatched.insert(node);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

/// The node and the property that a channel drives, by its path or by `KHR_animation_pointer`.
fn aim(target: &json::Target) -> Option<(usize, Property)> {
    let pointed = || {
        let (node, path) =
            target.extensions.pointer.pointer.strip_prefix("/nodes/")?.split_once('/')?;
        Some((node.parse().ok()?, path))
    };
    let (node, path) = target.node.map(|node| (node, target.path.as_str())).or_else(pointed)?;
    Some(match path {
        "translation" => (node, Property::Translation),
        "rotation" => (node, Property::Rotation),
        "scale" => (node, Property::Scale),
        "weights" => (node, Property::Weights),
        _ => return None,
    })
}

/// A clip for each animation that moves a target, in the file's order.
pub fn clips<'a>(document: &'a Document<'a>, targets: &Targets) -> Result<Vec<Clip>> {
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
        let (transforms, weights) = Default::default();
        let mut reader =
            Reader { document, targets, inputs: &mut inputs, transforms, weights, end: 0.0 };
        for (at, channel) in animation.channels.iter().enumerate() {
            reader.add(animation, channel, &site.join(format_args!("channels[{at}]")))?;
        }
        clips.extend(reader.finish(name, &site)?);
    }
    Ok(clips)
}

/// One animation's channels.
struct Reader<'a, 'b> {
    document: &'a Document<'a>,
    targets: &'b Targets,
    inputs: &'b mut Inputs,
    /// By joint, each with its node.
    transforms: BTreeMap<usize, (usize, Trs)>,
    /// By mesh and morph.
    weights: BTreeMap<(usize, usize), Curve>,
    end: f64,
}

impl Reader<'_, '_> {
    fn add(
        &mut self,
        animation: &json::Animation,
        channel: &json::Channel,
        site: &Item,
    ) -> Result<()> {
        let (document, targets) = (self.document, self.targets);
        let skip = |kind, why: &str| site.warn(kind, || format!("{site} is left out: {why}"));
        let Some((node, property)) = aim(&channel.target) else {
            skip(WarningKind::SkippedAnimation, "only transforms and morph weights are played");
            return Ok(());
        };
        let (owner, _) = document.follow("nodes", &document.root.nodes, node, site)?;
        let sampler = animation.samplers.get(channel.sampler).ok_or_else(|| {
            let (index, count) = (channel.sampler, animation.samplers.len());
            site.error(format!("{site} names samplers[{index}], but there are {count}"))
        })?;
        let times = self.inputs.times(document, sampler.input, site)?;
        Quota::Steps.spend(times.len(), site)?;
        // An animation lasts as long as its longest channel, whatever that one moves.
        self.end = times.iter().copied().filter(|time| time.is_finite()).fold(self.end, f64::max);
        let lacks = |what: &str| {
            let name = short(json::named(owner.name.as_ref()).unwrap_or_default());
            skip(WarningKind::UnmatchedJoint, &format!("the model has no {what} `{name}`"));
        };

        if property == Property::Weights {
            let Some((mesh, wanted)) =
                targets.meshes.get(&node).filter(|(_, morphs)| !morphs.is_empty())
            else {
                return Ok(());
            };
            let Some(keys) = Sampler::<1>::read(document, sampler, times, (wanted.len(), 1), site)?
            else {
                return Ok(());
            };
            for (morph, &is_wanted) in wanted.iter().enumerate() {
                let curve = keys.curve(morph);
                Quota::Keys.spend(16, site)?;
                if is_wanted {
                    self.weights.insert((*mesh, morph), curve);
                } else if !curve.is_constant() {
                    lacks("morph like one of");
                }
            }
            return Ok(());
        }
        let joint = targets.joints.get(&node);
        if joint.is_none() && !targets.unmatched.contains(&node) {
            return Ok(());
        }
        let width = if property == Property::Rotation { 4 } else { 3 };
        let keys = Sampler::<4>::read(document, sampler, times, (1, width), site)?;
        match (joint, keys.map(Sampler::into_keys)) {
            (Some(&joint), Some(keys)) => {
                let (_, trs) = self.transforms.entry(joint).or_insert_with(|| (node, still(owner)));
                match property {
                    Property::Translation => trs.translation = keys,
                    Property::Rotation => trs.rotation = keys,
                    _ => trs.scale = keys,
                }
            }
            (None, Some(keys)) if !keys.is_constant() => lacks("joint"),
            _ => {}
        }
        Ok(())
    }

    fn finish(self, name: String, site: &Item) -> Result<Option<Clip>> {
        if self.transforms.is_empty() && self.weights.is_empty() {
            return Ok(None);
        }
        check_span(&name, 0.0, self.end, site)?;
        let mut tracks = Vec::new();
        for (joint, (node, keys)) in self.transforms {
            let mut motion = Motion::default();
            motion.push_keys(keys, &self.document.basis);
            check_motion(&motion, self.document.site("nodes", node))?;
            tracks.push(Track { joint, motion });
        }
        let weights = self.weights.into_iter();
        let weights =
            weights.map(|((mesh, morph), curve)| WeightTrack { mesh, morph, curve }).collect();
        Ok(Some(Clip { tracks, weights, ..Clip::new(name, 0.0, self.end) }))
    }
}

/// What a node keeps where no channel drives it.
fn still(node: &json::Node) -> Trs {
    let (scale, rotation, translation) = graph::parts(node);
    Trs {
        translation: Keys::constant(translation.as_vec3().extend(0.0).into()),
        rotation: Keys::constant(rotation.as_quat().into()),
        scale: Keys::constant(scale.as_vec3().extend(0.0).into()),
    }
}
