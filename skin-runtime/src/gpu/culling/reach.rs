//! Conservative bounds for a member, whether its clips play alone or blended.
//!
//! A blend of two rotations can leave both clips' boxes: an arm that fades from left to right
//! sweeps through the front. So a blend gets a sphere about the model's origin, whose radius is the
//! length of the longest joint chain, straightened. Each clip enlarges it by its translations and
//! scales, but non-additive clips together cannot exceed the maximum of any one of them at each
//! joint.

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
    /// The radius of the rest pose under any joint rotations.
    rest_radius: f32,
    clips: Vec<ClipReach>,
    /// For any blend of the clips that are not additive.
    any_blend: Enlargement,
}

struct ClipReach {
    /// While it plays alone.
    bounds: Bounds,
    is_additive: bool,
    enlargement: Enlargement,
}

/// The maximum length that is added to a chain, and the maximum scale of a chain.
#[derive(Clone, Copy)]
struct Enlargement {
    extension: f32,
    growth: f32,
}

impl Enlargement {
    const NONE: Self = Self { extension: 0.0, growth: 1.0 };

    fn then(self, other: Self) -> Self {
        Self { extension: self.extension + other.extension, growth: self.growth * other.growth }
    }

    fn combine(self, other: Self, pick: impl Fn(f32, f32) -> f32) -> Self {
        Self {
            extension: pick(self.extension, other.extension),
            growth: pick(self.growth, other.growth),
        }
    }

    /// The worst chain's enlargement, from each joint's.
    fn of_chains(skeleton: &Skeleton<'_>, scales: &[f32], joints: &[Self]) -> Self {
        let maximum = |values: Vec<f32>| values.into_iter().fold(0.0, f32::max);
        Self {
            extension: maximum(lengths(skeleton, scales, joints.iter().map(|own| own.extension))),
            growth: maximum(products(skeleton, joints.iter().map(|own| own.growth))),
        }
    }
}

/// One joint's contribution to the length of a chain.
#[derive(Clone, Copy)]
struct JointExtent {
    translation: Vec3,
    scale: Vec3,
    shear: f32,
}

impl JointExtent {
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

    /// An upper bound on how much it scales a vector.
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
        let rest: Vec<_> = JointExtent::all(&Pose::new(skeleton)).collect();
        let scales = products(skeleton, rest.iter().map(JointExtent::rest_stretch));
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
        let mut any_blend = vec![Enlargement::NONE; rest.len()];
        let of_clip = |clip: &Clip<'_>| {
            let (bounds, joints) = measure(clip, skeleton, &rest);
            for (maximum, own) in any_blend.iter_mut().zip(&joints).filter(|_| !clip.is_additive())
            {
                *maximum = maximum.combine(*own, f32::max);
            }
            let enlargement = Enlargement::of_chains(skeleton, &scales, &joints);
            ClipReach { bounds, is_additive: clip.is_additive(), enlargement }
        };
        Self {
            library: library.id(),
            blending,
            rest_radius: bones.map(radius).fold(0.0, f32::max),
            clips: library.clips.iter().copied().map(of_clip).collect(),
            any_blend: Enlargement::of_chains(skeleton, &scales, &any_blend),
        }
    }

    /// A world-space box for a member that plays these clips. `stretch` is the placement's maximum
    /// scale.
    #[inline]
    pub fn bounds(
        &self,
        clips: impl ExactSizeIterator<Item = u16>,
        placement: BoneMatrix,
        stretch: f32,
    ) -> Bounds {
        let is_alone = clips.len() == 1 && self.blending == Blending::Linear;
        let (mut plain, mut added) = (Enlargement::NONE, Enlargement::NONE);
        for clip in clips.map(|clip| &self.clips[usize::from(clip)]) {
            if is_alone {
                return clip.bounds.transformed(placement);
            }
            let total = if clip.is_additive { &mut added } else { &mut plain };
            *total = total.then(clip.enlargement);
        }
        let Enlargement { extension, growth } = plain.combine(self.any_blend, f32::min).then(added);
        let radius = (self.rest_radius + extension) * growth * MARGIN;
        let bulge = if self.blending == Blending::Linear { 1.0 } else { DUAL_QUAT_MARGIN };
        let (centre, radius) = (Vec3::from(placement.translation()), radius * bulge * stretch);
        Bounds { min: (centre - radius).into(), max: (centre + radius).into() }
    }
}

/// A clip's bounds while it plays alone, and its maximum enlargement of each joint.
fn measure(
    clip: &Clip<'_>,
    skeleton: &Skeleton<'_>,
    rest: &[JointExtent],
) -> (Bounds, Vec<Enlargement>) {
    let (mut pose, mut bones) =
        (Pose::new(skeleton), vec![BoneMatrix::IDENTITY; skeleton.bone_count()]);
    // The clip's own box may be for another conversion's meshes.
    let mut bounds = clip.bounds();
    let mut joints = vec![Enlargement::NONE; rest.len()];
    let steps = (clip.duration() * RATE).ceil().max(1.0) as usize;
    for step in 0..=steps {
        pose.sample(clip, clip.duration() * step as f32 / steps as f32);
        pose.bone_matrices(&mut bones);
        bounds = bounds.union(skeleton.bounds(&bones));
        for (joint, (link, rest)) in JointExtent::all(&pose).zip(rest).enumerate() {
            let mut extension = link.translation.length() - rest.translation.length();
            let mut growth = link.stretch() / rest.rest_stretch();
            // Its differences from the rest pose are added to any other pose, in any direction.
            if clip.is_additive() {
                extension = link.translation.distance(rest.translation);
                let ratios = (link.scale / rest.scale).to_array().into_iter();
                growth = ratios.filter(|ratio| ratio.is_finite()).fold(1.0, f32::max)
                    + (link.shear + rest.shear) / rest.rest_stretch();
            }
            joints[joint] = joints[joint].combine(Enlargement { extension, growth }, f32::max);
        }
    }
    let (min, max) = (Vec3::from(bounds.min), Vec3::from(bounds.max));
    let pad = (max - min).max(Vec3::ZERO).length() * (MARGIN - 1.0);
    (Bounds { min: (min - pad).into(), max: (max + pad).into() }, joints)
}

/// For each joint, the product of its factor and those of all its ancestors.
fn products(skeleton: &Skeleton<'_>, factors: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut products: Vec<f32> = Vec::new();
    for (joint, factor) in factors.enumerate() {
        products.push(factor * skeleton.parent_of(joint).map_or(1.0, |parent| products[parent]));
    }
    products
}

/// For each joint, the length of the chain from its root. `links` are in their parents' units.
fn lengths(skeleton: &Skeleton<'_>, scales: &[f32], links: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut lengths: Vec<f32> = Vec::new();
    for (joint, link) in links.enumerate() {
        let parent = skeleton.parent_of(joint);
        lengths.push(parent.map_or(link, |parent| lengths[parent] + scales[parent] * link));
    }
    lengths
}
