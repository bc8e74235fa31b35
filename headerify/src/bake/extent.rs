//! The bounding box of each bone's vertices, used to measure errors and compute bounds.

use glam::Vec3;
use skin_runtime::BoneMatrix;

use super::bones::Bones;
use crate::scene::{Mesh, Morph, Scene};

/// A box in a bone's bind space. A bone's error is greatest at one of its corners.
#[derive(Clone, Copy, Debug)]
pub struct BoneBox {
    pub centre: [f32; 3],
    pub half: [f32; 3],
}

impl BoneBox {
    fn between(min: Vec3, max: Vec3) -> Self {
        Self { centre: min.midpoint(max).into(), half: ((max - min) / 2.0).into() }
    }

    pub fn union(self, other: Self) -> Self {
        let [(a, b), (c, d)] =
            [self, other].map(|own| (Vec3::from(own.centre), Vec3::from(own.half)));
        Self::between((a - b).min(c - d), (a + b).max(c + d))
    }

    /// The largest intermediate sum in transforming a point of the box by `bone`.
    pub fn magnitude(&self, bone: &BoneMatrix) -> f32 {
        let (c, h) = (&self.centre, &self.half);
        let (x, y, z) = (c[0].abs() + h[0], c[1].abs() + h[1], c[2].abs() + h[2]);
        let sum =
            |row: &[f32; 4]| row[0].abs() * x + row[1].abs() * y + row[2].abs() * z + row[3].abs();
        let [a, b, c] = &bone.to_rows();
        sum(a).max(sum(b)).max(sum(c))
    }

    /// The larger of `floor` and the greatest distance between a point of the box under `a` and
    /// under `b`.
    ///
    /// It runs for every bone at every sample, and is written out for unoptimised builds.
    pub fn gap(&self, a: &BoneMatrix, b: &BoneMatrix, floor: f32) -> f32 {
        let (a, b, c, h) = (a.to_rows(), b.to_rows(), &self.centre, &self.half);
        let (mut rows, mut bound, mut r) = ([[0.0; 4]; 3], 0.0, 0);
        while r < 3 {
            let (a, b) = (&a[r], &b[r]);
            let (x, y, z) = (a[0] - b[0], a[1] - b[1], a[2] - b[2]);
            let row =
                [x * h[0], y * h[1], z * h[2], x * c[0] + y * c[1] + z * c[2] + (a[3] - b[3])];
            let reach = row[0].abs() + row[1].abs() + row[2].abs() + row[3].abs();
            (rows[r], bound, r) = (row, bound + reach * reach, r + 1);
        }
        if bound <= floor * floor {
            return floor;
        }
        let corner = |corner: u8| {
            let sign = |bit: u8| if corner & bit == 0 { 1.0 } else { -1.0 };
            let (x, y, z) = (sign(1), sign(2), sign(4));
            rows.iter()
                .map(|row| (row[0] * x + row[1] * y + row[2] * z + row[3]).powi(2))
                .sum::<f32>()
        };
        // A NaN counts as infinitely far.
        if bound.is_finite() {
            (0..8).map(corner).fold(0.0, f32::max).sqrt().max(floor)
        } else {
            f32::INFINITY
        }
    }
}

pub fn boxes(scene: &Scene, bones: &Bones) -> Vec<Option<BoneBox>> {
    let mut corners = vec![(Vec3::INFINITY, Vec3::NEG_INFINITY); bones.binds.len()];
    let meshes = scene.meshes.iter().zip(&bones.of_binds);
    for ((mesh, of_binds), ranges) in meshes.zip(weight_ranges(scene)) {
        let offsets = morph_offset_ranges(mesh, &ranges);
        for (vertex, &position) in mesh.positions.iter().enumerate() {
            let (down, up) = offsets.get(vertex).copied().unwrap_or_default();
            let (low, high) = (Vec3::from(position) + down, Vec3::from(position) + up);
            for influence in mesh.influences_of(vertex) {
                let (min, max) = &mut corners[usize::from(of_binds[influence.bind as usize])];
                (*min, *max) = (min.min(low), max.max(high));
            }
        }
    }
    corners
        .into_iter()
        .map(|(min, max)| (min.x <= max.x).then(|| BoneBox::between(min, max)))
        .collect()
}

/// For each morph of each mesh, the range of weights that boxes allow for: 0 to 1, widened by any
/// in the file.
pub fn weight_ranges(scene: &Scene) -> Vec<Vec<(f32, f32)>> {
    let usual = |morph: &Morph| (morph.default_weight.min(0.0), morph.default_weight.max(1.0));
    let mut ranges: Vec<Vec<_>> =
        scene.meshes.iter().map(|mesh| mesh.morphs.iter().map(usual).collect()).collect();
    for track in scene.clips.iter().flat_map(|clip| &clip.weights) {
        let ((low, high), (min_weight, max_weight)) =
            (&mut ranges[track.mesh][track.morph], track.curve.range());
        (*low, *high) = (low.min(min_weight as f32), high.max(max_weight as f32));
    }
    ranges
}

/// Each vertex's minimum and maximum morph offset along each axis. Empty with no morphs.
pub fn morph_offset_ranges(mesh: &Mesh, ranges: &[(f32, f32)]) -> Vec<(Vec3, Vec3)> {
    if mesh.morphs.is_empty() {
        return Vec::new();
    }
    let mut offsets = vec![(Vec3::ZERO, Vec3::ZERO); mesh.positions.len()];
    for (morph, &(low, high)) in mesh.morphs.iter().zip(ranges) {
        for delta in &morph.deltas {
            let (a, b) = (Vec3::from(delta.position) * low, Vec3::from(delta.position) * high);
            let (down, up) = &mut offsets[delta.vertex as usize];
            (*down, *up) = (*down + a.min(b), *up + a.max(b));
        }
    }
    offsets
}
