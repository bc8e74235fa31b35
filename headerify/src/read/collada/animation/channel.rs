//! The `<channel>` elements that move the model.

use super::binding::TargetBinding;
use super::looks::{MaterialTargets, has_mesh};
use super::sampler::ColladaSampler;
use super::target::{ChannelTarget, ResolvedTarget, resolve_target};
use crate::diagnostic::{WarningKind, short};
use crate::read::collada::asset::Exporter;
use crate::read::collada::document::ColladaDocument;
use crate::read::collada::element::is_joint;
use crate::read::collada::element::{Element, is_recent_blender};
use crate::read::collada::{Result, blender};
use crate::read::common::{Quota, Site};
use crate::scene::Curve;

pub struct ColladaChannel<'a> {
    pub element: Element<'a>,
    /// The outermost `<animation>` around it.
    pub top: Element<'a>,
    pub target: ChannelTarget<'a>,
    pub sampler: ColladaSampler<'a>,
}

impl ColladaChannel<'_> {
    /// The times of its first and last keys.
    pub fn span(&self) -> (f64, f64) {
        self.sampler.curves[0].span()
    }

    /// Each column of its keys, with the index of the target's number that it drives.
    pub fn components(&self) -> impl Iterator<Item = (usize, usize)> {
        (self.target.index.unwrap_or(0)..).take(self.sampler.curves.len()).enumerate()
    }

    /// One column from `start` to `end`, with its extrapolation baked into keys.
    pub fn curve(&self, column: usize, start: f64, end: f64) -> Result<Curve> {
        let ColladaSampler { curves, behaviours, .. } = &self.sampler;
        behaviours.bake_keys(&curves[column], start, end, self.element)
    }
}

/// In document order.
pub fn read_all<'a>(
    document: &'a ColladaDocument<'a>,
    binding: &TargetBinding<'a>,
    looks: &MaterialTargets,
) -> Result<Vec<ColladaChannel<'a>>> {
    let mut channels = Vec::new();
    for top in document.shared_library("library_animations", "animation") {
        for element in top.descendants("channel") {
            let Some(target) = playable_target(element, binding, looks)? else { continue };
            let Some(mut sampler) = ColladaSampler::read(element, target.width())? else {
                continue;
            };
            if is_recent_blender(element)
                && target.is_angle()
                && target.node().is_some_and(is_joint)
            {
                blender::restore_tangents(&mut sampler.curves[0]);
            }
            channels.push(ColladaChannel { element, top, target, sampler });
        }
    }
    if document.exporter == Exporter::Assimp {
        restore_seconds(&mut channels);
    }
    Ok(channels)
}

/// Assimp 5.2 writes key times in its own ticks, which are milliseconds for a file from glTF. Keys
/// that all lie several seconds apart, over minutes, give that away.
fn restore_seconds(channels: &mut [ColladaChannel]) {
    let times = || channels.iter().map(|channel| channel.sampler.curves[0].times());
    let mut gaps = times().flat_map(|times| times.array_windows().map(|[a, b]| b - a));
    let is_long = times().any(|times| times[times.len() - 1] >= 100.0);
    if !is_long || gaps.any(|gap| gap > 0.0 && gap < 4.0) {
        return;
    }
    let source = channels[0].sampler.times;
    source.warn(WarningKind::BadKeys, || {
        format!(
            "Assimp wrote the times in {source} and others in milliseconds; they were made seconds"
        )
    });
    for sampler in channels.iter_mut().map(|channel| &mut channel.sampler) {
        sampler.curves = sampler.curves.drain(..).map(|curve| curve.sped_up(1000.0)).collect();
    }
}

/// The target, if it is part of the model. Cameras, lights and control rigs are skipped silently.
fn playable_target<'a>(
    channel: Element<'a>,
    binding: &TargetBinding<'a>,
    looks: &MaterialTargets,
) -> Result<Option<ChannelTarget<'a>>> {
    let warn = |kind, reason: &str| {
        let target = channel.attribute("target").unwrap_or_default();
        channel.warn(kind, || format!("the channel for `{}` is left out: {reason}", short(target)));
    };
    // Exporters key every attribute, and most never change.
    let changes = || {
        let sampler = ColladaSampler::read(channel, None).ok().flatten();
        sampler.is_some_and(|sampler| !sampler.curves.iter().all(Curve::is_constant))
    };
    Quota::Steps.spend(16, channel)?;
    match resolve_target(channel, binding)? {
        ResolvedTarget::Playable(target) if target.is_bound(binding) => return Ok(Some(target)),
        ResolvedTarget::Playable(target) => {
            if binding.poses_every_joint && target.node().is_none_or(is_joint) && changes() {
                warn(WarningKind::UnmatchedJoint, "the model has nothing of that name");
            }
        }
        ResolvedTarget::Other(target @ ChannelTarget { element, index, is_look }) => {
            if let Some(rest) = looks.rest_value(element).filter(|_| is_look) {
                let first = ColladaSampler::read(channel, None)
                    .ok()
                    .flatten()
                    .map(|sampler| sampler.curves[0].key(0).value);
                return Ok((changes()
                    || first.is_some_and(|first| first != rest || index > Some(0)))
                .then_some(target));
            }
            let mut owners = element.ancestors().take(8);
            let owner = owners.find(|owner| matches!(owner.tag(), "node" | "geometry"));
            if owner.is_some_and(|owner| owner.tag() != "node" || has_mesh(owner)) && changes() {
                warn(WarningKind::SkippedAnimation, "what it drives is not converted");
            }
        }
        ResolvedTarget::Nothing => warn(WarningKind::SkippedAnimation, "there is no such target"),
    }
    Ok(None)
}
