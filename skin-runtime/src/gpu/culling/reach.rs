//! Bounds that hold whatever a member's clips do, alone or blended.
//!
//! A blend of two turns can leave both clips' boxes: an arm that fades from left to right sweeps
//! through the front. So a blend gets a sphere about the model's origin, whose radius is that of
//! the longest chain of joints, straightened. Each clip adds what it lengthens or scales that by.

use std::vec;
use std::vec::Vec;

use glam::Vec3;

use super::view::stretch;
use crate::gpu::{Blending, Library};
use crate::{BoneMatrix, Bounds, Clip, Pose, Skeleton};

/// Samples a second.
const RATE: f32 = 60.0;
/// Allows for what happens between samples.
const MARGIN: f32 = 1.02;
/// Dual quaternions blend a vertex along arcs, which bulge past the bones' own spheres.
const DUAL_QUAT_MARGIN: f32 = 1.25;

pub struct Reach {
    pub library: u32,
    blending: Blending,
    /// The radius for any turns of the rest pose's joints.
    rest_radius: f32,
    clips: Vec<ClipReach>,
}

struct ClipReach {
    /// While it plays alone.
    bounds: Bounds,
    /// The most that it adds to the length of a chain, and that it scales one by.
    extension: f32,
    growth: f32,
}

/// A joint's part in the length of a chain.
#[derive(Clone, Copy)]
struct Link {
    translation: Vec3,
    scale: Vec3,
    shear: f32,
}

impl Link {
    fn all(pose: &Pose<'_>) -> impl Iterator<Item = Self> {
        pose.skeleton().joints().map(|joint| {
            let local = pose.local_transform(joint);
            Self {
                translation: local.translation.into(),
                scale: Vec3::from(local.scale).abs(),
                shear: Vec3::from(pose.local_shear(joint.index())).length(),
            }
        })
    }

    /// At least the most that it lengthens a vector.
    fn stretch(&self) -> f32 {
        self.scale.max_element() + self.shear
    }

    /// The stretch of a joint at rest. One that is hidden by a scale of 0 counts as unscaled, so
    /// that a clip's growth is finite.
    fn rest_stretch(&self) -> f32 {
        if self.stretch() > 1e-9 { self.stretch() } else { 1.0 }
    }
}

impl Reach {
    pub fn new(library: &Library<'_>, blending: Blending) -> Self {
        let skeleton = library.skeleton();
        let rest: Vec<_> = Link::all(&Pose::new(skeleton)).collect();
        let scales = products(skeleton, rest.iter().map(Link::rest_stretch));
        let lengths = lengths(skeleton, &scales, rest.iter().map(|link| link.translation.length()));

        let boxes: &[[[f32; 3]; 2]] = bytemuck::cast_slice(skeleton.boxes);
        let joints = (0..skeleton.joint_count())
            .chain(skeleton.extra_bones.iter().map(|&joint| joint as usize));
        let bones = joints.zip(skeleton.inverse_binds()).zip(boxes);
        let radius = |((joint, bind), &[centre, half]): ((usize, &BoneMatrix), &[[f32; 3]; 2])| {
            let own = Vec3::from(bind.transform_point(centre)).length()
                + Vec3::from(half).length() * stretch(*bind);
            // A bone that follows no joint stands still.
            let radius = lengths.get(joint).map_or(own, |length| length + scales[joint] * own);
            if half[0] < 0.0 { 0.0 } else { radius }
        };
        Self {
            library: library.id(),
            blending,
            rest_radius: bones.map(radius).fold(0.0, f32::max),
            clips: library
                .clips
                .iter()
                .map(|clip| ClipReach::new(clip, skeleton, &rest, &scales))
                .collect(),
        }
    }

    /// A box in the world for a member that plays these clips. `stretch` is the placement's.
    #[inline]
    pub fn bounds(
        &self,
        clips: impl ExactSizeIterator<Item = u16>,
        placement: BoneMatrix,
        stretch: f32,
    ) -> Bounds {
        let is_alone = clips.len() == 1 && self.blending == Blending::Linear;
        let (mut radius, mut growth) = (self.rest_radius, MARGIN);
        for clip in clips.map(|clip| &self.clips[usize::from(clip)]) {
            if is_alone {
                return clip.bounds.transformed(placement);
            }
            (radius, growth) = (radius + clip.extension, growth * clip.growth);
        }
        let bulge = if self.blending == Blending::Linear { 1.0 } else { DUAL_QUAT_MARGIN };
        let (centre, radius) =
            (Vec3::from(placement.translation()), radius * growth * bulge * stretch);
        Bounds { min: (centre - radius).into(), max: (centre + radius).into() }
    }
}

impl ClipReach {
    fn new(clip: &Clip<'_>, skeleton: &Skeleton<'_>, rest: &[Link], scales: &[f32]) -> Self {
        let (mut pose, mut bones) =
            (Pose::new(skeleton), vec![BoneMatrix::IDENTITY; skeleton.bone_count()]);
        // The clip's own box may be for another conversion's meshes.
        let mut bounds = clip.bounds();
        let (mut extensions, mut growths) = (vec![0.0_f32; rest.len()], vec![1.0_f32; rest.len()]);
        let steps = (clip.duration() * RATE).ceil().max(1.0) as usize;
        for step in 0..=steps {
            pose.sample(clip, clip.duration() * step as f32 / steps as f32);
            pose.bone_matrices(&mut bones);
            bounds = bounds.union(skeleton.bounds(&bones));
            for (joint, (link, rest)) in Link::all(&pose).zip(rest).enumerate() {
                let mut extension = link.translation.length() - rest.translation.length();
                let mut growth = link.stretch() / rest.rest_stretch();
                // Its differences from the rest pose are added to any other pose, in any direction.
                if clip.is_additive() {
                    extension = link.translation.distance(rest.translation);
                    let ratios = (link.scale / rest.scale).to_array().into_iter();
                    growth = ratios.filter(|ratio| ratio.is_finite()).fold(1.0, f32::max)
                        + (link.shear + rest.shear) / rest.rest_stretch();
                }
                extensions[joint] = extensions[joint].max(extension);
                growths[joint] = growths[joint].max(growth);
            }
        }
        let most = |values: Vec<f32>| values.into_iter().fold(0.0, f32::max);
        let pad = (Vec3::from(bounds.max) - Vec3::from(bounds.min)).max(Vec3::ZERO).length()
            * (MARGIN - 1.0);
        Self {
            bounds: Bounds {
                min: bounds.min.map(|low| low - pad),
                max: bounds.max.map(|high| high + pad),
            },
            extension: most(lengths(skeleton, scales, extensions.into_iter())),
            growth: most(products(skeleton, growths.into_iter())),
        }
    }
}

/// For each joint, the product of its factor and those of all its ancestors.
fn products(skeleton: &Skeleton<'_>, factors: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut products: Vec<f32> = Vec::new();
    for (joint, factor) in factors.enumerate() {
        products.push(factor * skeleton.parent_of(joint).map_or(1.0, |parent| products[parent]));
    }
    products
}

/// For each joint, the length of the chain to it, from links in their parents' units.
fn lengths(skeleton: &Skeleton<'_>, scales: &[f32], links: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut lengths: Vec<f32> = Vec::new();
    for (joint, link) in links.enumerate() {
        let parent = skeleton.parent_of(joint);
        lengths.push(parent.map_or(link, |parent| lengths[parent] + scales[parent] * link));
    }
    lengths
}
