//! Clips: a file's channels, grouped, and cut to time.

mod behaviour;
mod binding;
mod channel;
mod grouping;
mod looks;
mod sampler;
mod target;

use std::collections::{BTreeMap, HashMap};

use roxmltree::NodeId;

pub use self::binding::TargetBinding;
use self::channel::ColladaChannel;
use self::grouping::Group;
pub use self::looks::{MaterialTargets, has_mesh};
use super::document::ColladaDocument;
use super::element::Element;
use super::transform::Transform;
use super::{Result, blender};
use crate::read::common::{Quota, check_motion, check_span};
use crate::scene::{Clip, Curve, Motion, Operation, Track, WeightTrack};

/// The clips of `document`. `binding` resolves channels to joints and morphs, and `looks` to
/// visibility and materials.
pub fn clips<'a>(
    document: &'a ColladaDocument<'a>,
    binding: &TargetBinding<'a>,
    looks: &MaterialTargets<'a, '_>,
) -> Result<Vec<Clip>> {
    let channels = channel::read_all(document, binding, looks)?;
    let mut groups = grouping::group(document, &channels)?;
    // A clip file with a skeleton and no animation at all is a pose.
    if groups.is_empty()
        && binding.poses_every_joint
        && document.root().descendants("channel").next().is_none()
    {
        groups.push(Group::new(document.reading.file.stem(), document.root(), Vec::new()));
    }
    let clip = |group: Group<'a, '_>| {
        let (start, end) = span(&group)?;
        let mut keyed = ClipChannels { channels: HashMap::new(), start, end, clip: group.element };
        let (values, others): (Vec<&ColladaChannel>, Vec<_>) =
            group.channels.iter().copied().partition(|channel| channel.target.is_look);
        for channel in others {
            keyed.channels.entry(channel.target.element.key()).or_default().push(channel);
        }
        let (tracks, weights) = (keyed.tracks(binding, &group)?, keyed.weights(binding, &group)?);
        Ok(Clip {
            tracks,
            weights,
            curves: looks.tracks(&values, [start, end], group.element)?,
            is_leftover: group.is_leftover,
            ..Clip::new(group.name, start, end)
        })
    };
    groups.into_iter().map(clip).collect()
}

/// What the clip states, else the first and last of its keys.
fn span(group: &Group) -> Result<(f64, f64)> {
    let first = group.channels.iter().map(|channel| channel.span().0).min_by(f64::total_cmp);
    let last = group.channels.iter().max_by(|a, b| a.span().1.total_cmp(&b.span().1));
    let start = group.start.or(first).unwrap_or(0.0);
    let end = group.end.unwrap_or_else(|| last.map_or(start, |last| last.span().1.max(start)));
    let site =
        last.filter(|_| group.end.is_none()).map_or(group.element, |last| last.sampler.times);
    check_span(&group.name, start, end, site)?;
    Ok((start, end))
}

/// One clip's channels.
struct ClipChannels<'a, 'b> {
    /// By the element that they drive, in document order.
    channels: HashMap<NodeId, Vec<&'b ColladaChannel<'a>>>,
    start: f64,
    end: f64,
    clip: Element<'a>,
}

impl ClipChannels<'_, '_> {
    fn tracks(&self, binding: &TargetBinding, group: &Group) -> Result<Vec<Track>> {
        let mut joints: Vec<usize> = if binding.poses_every_joint {
            (0..binding.nodes.len()).collect()
        } else {
            let mut nodes: Vec<_> =
                group.channels.iter().filter_map(|channel| channel.target.node()).collect();
            nodes.sort_by_key(|node| node.key().get());
            nodes.dedup_by_key(|node| node.key());
            nodes.into_iter().flat_map(|node| binding.joints_of(node)).copied().collect()
        };
        joints.sort_unstable();
        joints.dedup();
        let track = |(joint, node): (usize, Element)| {
            let mut motion = Motion::default();
            self.push_node(node, &mut motion)?;
            check_motion(&motion, node)?;
            Ok(Track { joint, motion })
        };
        let nodes = joints.into_iter().filter_map(|joint| Some((joint, binding.nodes[joint]?)));
        nodes.map(track).collect()
    }

    fn push_node(&self, node: Element, motion: &mut Motion) -> Result<()> {
        Quota::Keys.spend(16 + node.node.children().count(), self.clip)?;
        if let Some(step) = blender::bone_tail_offset(node)? {
            motion.push_fixed(step);
        }
        let Some(channels) = self.channels.get(&node.key()) else {
            return Transform::stack(node).try_for_each(|transform| {
                let Transform { element, operation } = transform;
                self.push_step((element, 0), operation, &transform.numbers()?, motion)
            });
        };
        if channels.iter().any(|channel| channel.target.index.is_none()) {
            return self.push_step((node, 0), Operation::Matrix, &[0.0; 12], motion);
        }
        let mut parts = blender::PARTS.into_iter().zip(blender::parts_of(node)?);
        parts.try_for_each(|((_, operation, first), rest)| {
            self.push_step((node, first), operation, &rest, motion)
        })
    }

    /// The operation's numbers are those of `element` from `first` on.
    fn push_step(
        &self,
        (element, first): (Element, usize),
        operation: Operation,
        rest: &[f64],
        motion: &mut Motion,
    ) -> Result<()> {
        Quota::Keys.spend(4 * operation.width(), self.clip)?;
        let mut curves: Vec<_> =
            rest[..operation.width()].iter().copied().map(Curve::constant).collect();
        let basis = element.basis();
        for channel in self.channels.get(&element.key()).into_iter().flatten() {
            // An animation has its own units and axes, from its <asset> or its file's.
            let keyed = channel.sampler.values.basis();
            let change = (keyed != basis).then(|| basis.matrix3.inverse() * keyed.matrix3);
            for (column, at) in channel.components() {
                let Some(at) = at.checked_sub(first).filter(|&at| at < operation.width()) else {
                    continue;
                };
                let curve = channel.curve(column, self.start, self.end)?;
                if operation.angle() == Some(at) {
                    Quota::Keys.spend(curve.rotation_knot_count() as usize, channel.element)?;
                }
                let (at, factor) =
                    change.map_or((at, 1.0), |change| operation.remap_component(at, &change));
                curves[at] = curve.scaled(factor);
            }
        }
        motion.push(operation, curves, &basis);
        Ok(())
    }

    fn weights(&self, binding: &TargetBinding, group: &Group) -> Result<Vec<WeightTrack>> {
        let mut curves = BTreeMap::new();
        for channel in group.channels.iter().filter(|channel| channel.target.node().is_none()) {
            for (column, at) in channel.components() {
                for &morph in binding.morphs_of(channel.target.element, at) {
                    curves.insert(morph, channel.curve(column, self.start, self.end)?);
                }
            }
        }
        Ok(curves
            .into_iter()
            .map(|((mesh, morph), curve)| WeightTrack { mesh, morph, curve })
            .collect())
    }
}
