//! Blend shape channels: one weight that moves through one or more target shapes (in-betweens).
//!
//! Each target is a morph. Between two neighbouring targets, the weight is shared by those two.

use std::ops::Range;

use super::document::{FbxDocument, Object};
use crate::read::common::{Quota, Result, Site, is_usable};

#[derive(Clone)]
pub struct FbxBlendChannel<'a> {
    pub fbx: &'a ufbx::BlendChannel,
    pub site: Object<'a>,
    /// The index of its first target among its mesh's morphs.
    first_morph: usize,
    /// At least one, in order of `full_weight`.
    pub targets: Vec<BlendTarget<'a>>,
}

#[derive(Clone)]
pub struct BlendTarget<'a> {
    pub name: String,
    pub shape: &'a ufbx::BlendShape,
    /// The channel's weight at which this shape is fully applied. 1 is 100%.
    pub full_weight: f64,
}

impl<'a> FbxBlendChannel<'a> {
    pub fn all_of(mesh: &'a ufbx::Mesh, document: &FbxDocument<'a>) -> Result<Vec<Self>> {
        let mut channels = Vec::<Self>::new();
        for deformer in &mesh.blend_deformers {
            Quota::Steps.spend(1 + deformer.channels.len(), document.object(&mesh.element))?;
            for fbx in deformer.channels.iter().filter(|channel| !channel.keyframes.is_empty()) {
                let first_morph = channels.last().map_or(0, |last| last.morphs().end);
                channels.push(Self::read(fbx, deformer, first_morph, document)?);
            }
        }
        Ok(channels)
    }

    fn read(
        fbx: &'a ufbx::BlendChannel,
        deformer: &ufbx::BlendDeformer,
        first_morph: usize,
        document: &FbxDocument<'a>,
    ) -> Result<Self> {
        let site = document.object(&fbx.element);
        let last = fbx.keyframes.len() - 1;
        let name = site.name_or("morph")?;
        let name = if document.is_from_blender {
            name
        } else {
            plain_name(name, &deformer.element.name, &fbx.keyframes[last].shape.element.name)
        };
        Quota::Deformations.spend(fbx.keyframes.len() * (name.len() + 8), site)?;
        let target = |(at, key): (usize, &'a ufbx::BlendKeyframe)| {
            let percent = (key.target_weight * 100.0) as f32;
            BlendTarget {
                name: if at == last { name.to_owned() } else { format!("{name}_{percent}") },
                shape: &key.shape,
                // Some writers leave `FullWeights` at zero for a channel with one target.
                full_weight: if last == 0 && percent == 0.0 { 1.0 } else { key.target_weight },
            }
        };
        let targets: Vec<_> = fbx.keyframes.iter().enumerate().map(target).collect();
        if !targets.iter().all(|target| is_usable(target.full_weight)) {
            return Err(site.error(format!("the FullWeights of {site} are not all usable numbers")));
        }
        Ok(Self { fbx, site, first_morph, targets })
    }

    /// Its targets' indices among its mesh's morphs.
    pub fn morphs(&self) -> Range<usize> {
        self.first_morph..self.first_morph + self.targets.len()
    }

    /// Each target's weight, where the channel's is `weight`. It extrapolates linearly past either end.
    pub fn weights(&self, weight: f64) -> Vec<f64> {
        // The base shape is one more stop, at zero.
        let base = self.targets.partition_point(|target| target.full_weight < 0.0);
        let mut stops: Vec<_> = self.targets.iter().map(|target| target.full_weight).collect();
        stops.insert(base, 0.0);
        let next = stops.partition_point(|&stop| stop <= weight).clamp(1, stops.len() - 1);
        let width = stops[next] - stops[next - 1];
        let fraction = if width > 0.0 { (weight - stops[next - 1]) / width } else { 1.0 };
        let mut weights = vec![0.0; stops.len()];
        (weights[next - 1], weights[next]) = (1.0 - fraction, fraction);
        weights.remove(base);
        weights
    }
}

/// Maya calls the channel for the shape `Smile` by its deformer too: `blendShape1.Smile`.
fn plain_name<'a>(name: &'a str, deformer: &str, shape: &str) -> &'a str {
    let without_namespace = |name| str::rsplit(name, ':').next();
    let plain = name.split_once('.').filter(|&(prefix, rest)| {
        !rest.is_empty()
            && (rest == shape || without_namespace(prefix) == without_namespace(deformer))
    });
    plain.map_or(name, |(_, rest)| rest)
}
