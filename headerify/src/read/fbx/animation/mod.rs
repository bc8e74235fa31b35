//! Each take, as a clip.

mod curve;
mod curves;
mod motion;
mod take;
mod weights;

use self::curves::CustomProperty;
use self::motion::NodeSampler;
use self::take::FbxTake;
use super::blend::FbxBlendChannel;
use super::graph::FbxGraph;
use crate::diagnostic::WarningKind;
use crate::read::common::{Quota, Result, Site, check_motion, check_span};
use crate::scene::{Clip, Track, WeightTrack};

/// What Mixamo calls the take of every file.
const MIXAMO_TAKE: &str = "mixamo.com";

/// What the clips move.
#[derive(Default)]
pub struct ClipTargets<'a> {
    /// For each joint, its node, unless its motion is not wanted.
    pub nodes: Vec<Option<usize>>,
    /// For each mesh.
    pub channels: Vec<Vec<FbxBlendChannel<'a>>>,
    /// For each mesh, its node.
    pub owners: Vec<usize>,
    /// The scene's materials, each with the file's.
    pub materials: Vec<(usize, &'a ufbx::Material)>,
    /// The bones and channels of a clip file that the model lacks.
    pub unmatched: Vec<&'a ufbx::Element>,
}

/// A clip for each take that has a key, in the file's order.
pub fn clips<'a>(graph: &'a FbxGraph<'a>, binding: &ClipTargets<'a>) -> Result<Vec<Clip>> {
    let mut takes = Vec::new();
    for stack in &graph.document.fbx.anim_stacks {
        let Some(mut take) = FbxTake::read(stack, graph.document)? else { continue };
        Quota::Clips.spend(1, take.site)?;
        let nodes = binding.nodes.iter().flatten().map(|&node| &graph.nodes[node].fbx.element);
        let channels = binding.channels.iter().flatten().map(|channel| &channel.fbx.element);
        let meshes = binding.owners.iter().map(|&node| &graph.nodes[node].fbx.element);
        let looks = binding.materials.iter().flat_map(|(_, material)| curves::parts_of(material));
        take.resolve_span(nodes.chain(channels).chain(meshes).chain(looks));
        takes.push(take);
    }
    let properties = CustomProperty::all(&takes, graph)?;
    let clip = |take| {
        Ok(Clip {
            curves: curves::read(take, graph, binding, &properties)?,
            ..clip(take, graph, binding)?
        })
    };
    takes.iter().map(clip).collect()
}

fn clip<'a>(
    take: &'a FbxTake<'a>,
    graph: &'a FbxGraph<'a>,
    binding: &ClipTargets<'a>,
) -> Result<Clip> {
    let name = match take.site.name_or(MIXAMO_TAKE)? {
        MIXAMO_TAKE => graph.document.reading.file.stem(),
        name => name.to_owned(),
    };
    check_span(&name, take.start, take.end, take.site)?;

    let sampler = NodeSampler::new(graph, take, binding.nodes.iter().flatten().copied())?;
    let mut tracks = Vec::new();
    for (joint, node) in binding.nodes.iter().enumerate() {
        let Some(node) = *node else { continue };
        if let Some(motion) = sampler.motion(node)? {
            Quota::Keys.spend(16, take.site)?;
            check_motion(&motion, graph.site(node))?;
            tracks.push(Track { joint, motion });
        }
    }

    warn_of_unmatched(take, &binding.unmatched)?;

    let mut weights = Vec::new();
    for (mesh, channels) in binding.channels.iter().enumerate() {
        for channel in channels {
            let curves = channel.morphs().zip(weights::read(channel, take)?);
            weights.extend(curves.map(|(morph, curve)| WeightTrack { mesh, morph, curve }));
        }
    }
    Ok(Clip { tracks, weights, ..Clip::new(name, take.start, take.end) })
}

fn warn_of_unmatched<'a>(take: &FbxTake<'a>, unmatched: &[&'a ufbx::Element]) -> Result<()> {
    Quota::Steps.spend(unmatched.len(), take.site)?;
    for object in unmatched {
        if take.own_drivers(object).iter().any(|driver| driver.changes()) {
            let site = take.document.object(object);
            site.warn(WarningKind::UnmatchedJoint, || {
                format!("{} moves {site}, which the model lacks", take.site)
            });
        }
    }
    Ok(())
}
