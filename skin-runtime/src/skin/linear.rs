//! Linear blend skinning, eight vertices at a time.

use fearless_simd::{Level, dispatch, f32x4, f32x8, i32x8, prelude::*, u16x8};
use glam::Vec3;

use crate::check_len;
use crate::simd::transpose;
use crate::{BoneMatrix, Influences, Mesh, SkinnedVertex, Vertex};

const BATCH: usize = 8;

impl Mesh<'_> {
    /// Morphs and skins every vertex. Normals follow the inverse transpose, so they stay true under
    /// non-uniform scale.
    ///
    /// `morph_weights` is [`Pose::morph_weights`](crate::Pose::morph_weights); a mesh with no morphs
    /// ignores it.
    ///
    /// # Panics
    /// If `bones` or `morph_weights` is not of its skeleton's length, or `out` is not
    /// [`vertex_count`](Self::vertex_count) long.
    #[doc(alias("linear_blend_skinning", "LBS"))]
    #[track_caller]
    pub fn skin(&self, bones: &[BoneMatrix], morph_weights: &[f32], out: &mut [SkinnedVertex]) {
        self.skin_with(crate::simd::level(), bones, morph_weights, out);
    }

    /// Skins the [`tangents`](Self::tangents). Each comes out of unit length, with its sign.
    ///
    /// # Panics
    /// If the mesh has no tangents, or a buffer is not as long as [`skin`](Self::skin) needs.
    #[track_caller]
    pub fn skin_tangents(&self, bones: &[BoneMatrix], out: &mut [[f32; 4]]) {
        let tangents = self.tangents().expect("the mesh was converted without tangents");
        check_len("bones", bones.len(), self.bone_count as usize);
        check_len("skinned tangents", out.len(), tangents.len());
        for (index, (out, &[x, y, z, sign])) in out.iter_mut().zip(tangents).enumerate() {
            let parts = self
                .weighted_bones(index)
                .map(|(bone, weight)| bones[bone].to_affine().matrix3 * weight);
            let matrix: glam::Mat3A = parts.sum();
            let tangent = (matrix * Vec3::new(x, y, z)).normalize_or_zero();
            *out = tangent.extend(sign * 1.0_f32.copysign(matrix.determinant())).into();
        }
    }

    #[track_caller]
    pub(crate) fn skin_with(
        &self,
        level: Level,
        bones: &[BoneMatrix],
        morph_weights: &[f32],
        out: &mut [SkinnedVertex],
    ) {
        self.check_buffers(bones.len(), morph_weights, out.len());
        dispatch!(level, simd => self.skin_batches(simd, bones, morph_weights, out));
    }

    #[inline(always)]
    fn skin_batches<S: Simd>(
        &self,
        simd: S,
        bones: &[BoneMatrix],
        morph_weights: &[f32],
        out: &mut [SkinnedVertex],
    ) {
        assert!(!bones.is_empty(), "a skeleton has a joint");
        let mut done = 0;
        if !self.has_morphs() && self.extra_influences().is_none() {
            let batches = self.vertices().as_chunks().0;
            for (vertices, out) in batches.iter().zip(out.as_chunks_mut().0) {
                // Neighbours are weighted alike, and most have one or two bones.
                let mut used = 0;
                for vertex in vertices {
                    used |= bytemuck::must_cast::<_, u64>(vertex.influences.weights);
                }
                match used {
                    ..=0xffff => skin_batch::<S, 1>(simd, vertices, None, bones, out),
                    0x1_0000..=0xffff_ffff => skin_batch::<S, 2>(simd, vertices, None, bones, out),
                    _ => skin_batch::<S, 4>(simd, vertices, None, bones, out),
                }
            }
            done = batches.len() * BATCH;
        }
        // The remaining vertices are gathered first, and the last one pads the last batch.
        for (out, start) in out[done..].chunks_mut(BATCH).zip((done..).step_by(BATCH)) {
            let indices: [usize; BATCH] =
                core::array::from_fn(|lane| start + lane.min(out.len() - 1));
            let vertices = indices.map(|index| self.morphed(index, morph_weights));
            let extra = self.extra_influences().map(|extra| indices.map(|index| extra[index]));
            let mut batch = [SkinnedVertex::default(); BATCH];
            skin_batch::<S, 4>(simd, &vertices, extra.as_ref(), bones, &mut batch);
            out.copy_from_slice(&batch[..out.len()]);
        }
    }
}

/// Has the compiler align the stack, so that no spilled vector straddles two cache lines.
#[repr(align(64))]
struct Aligned<T>(T);

/// The weights of two vertices.
#[inline(always)]
fn weights<S: Simd>(simd: S, a: &Influences, b: &Influences) -> [[f32; 4]; 2] {
    let (a, b) = u16x8::load_array(simd, bytemuck::must_cast([a.weights, b.weights])).widen();
    let floats: f32x8<S> = a.combine(b).bitcast::<i32x8<S>>().to_float();
    bytemuck::must_cast::<[f32; 8], _>((floats * (1.0 / 65535.0)).into())
}

/// A weighted sum of bones: the first two rows, and the third.
#[derive(Clone, Copy)]
struct Sum<S: Simd>(f32x8<S>, f32x4<S>);

impl<S: Simd> Sum<S> {
    /// Sums the first `BONES` influences: one, two or four.
    #[inline(always)]
    fn of<const BONES: usize>(
        simd: S,
        set: &Influences,
        weights: &[f32; 4],
        bones: &[BoneMatrix],
    ) -> Self {
        let mut sum = Self::bone(simd, bones, set.bones[0]);
        if BONES > 1 {
            let weight = f32x8::splat(simd, weights[0]);
            sum = Self(sum.0 * weight, sum.1 * weight.split().0);
            sum = sum.plus(Self::bone(simd, bones, set.bones[1]), weights[1]);
        }
        if BONES > 2 {
            sum = sum.plus(Self::bone(simd, bones, set.bones[2]), weights[2]);
            sum = sum.plus(Self::bone(simd, bones, set.bones[3]), weights[3]);
        }
        sum
    }

    #[inline(always)]
    fn bone(simd: S, bones: &[BoneMatrix], index: u16) -> Self {
        // Baking keeps indices in range. Bounds checks would all be hoisted, and spill every index.
        let rows = bones[usize::from(index).min(bones.len() - 1)].rows.as_flattened();
        Self(f32x8::from_slice(simd, &rows[..8]), f32x4::from_slice(simd, &rows[8..]))
    }

    #[inline(always)]
    fn plus(self, other: Self, weight: f32) -> Self {
        let weight = f32x8::splat(self.0.simd, weight);
        Self(other.0.mul_add(weight, self.0), other.1.mul_add(weight.split().0, self.1))
    }
}

/// The three rows of the matrix, and the first eight floats, of vertices `I` and `I + 4`. They share
/// each vector, so that a transpose puts one vertex in each lane.
#[inline(always)]
fn pair<S: Simd, const BONES: usize, const I: usize>(
    simd: S,
    vertices: &[Vertex; BATCH],
    vertex_weights: &[[f32; 4]; BATCH],
    extra: Option<&[Influences; BATCH]>,
    bones: &[BoneMatrix],
) -> [f32x8<S>; 5] {
    let mut low = Sum::of::<BONES>(simd, &vertices[I].influences, &vertex_weights[I], bones);
    let mut high =
        Sum::of::<BONES>(simd, &vertices[I + 4].influences, &vertex_weights[I + 4], bones);
    if let Some(extra) = extra {
        let vertex_weights = weights(simd, &extra[I], &extra[I + 4]);
        low = low.plus(Sum::of::<BONES>(simd, &extra[I], &vertex_weights[0], bones), 1.0);
        high = high.plus(Sum::of::<BONES>(simd, &extra[I + 4], &vertex_weights[1], bones), 1.0);
    }
    let ((a, b), (c, d)) = (low.0.split(), high.0.split());
    let floats: &[[[f32; 4]; 3]; BATCH] = bytemuck::must_cast_ref(vertices);
    let ([e, f, _], [g, h, _]) = (&floats[I], &floats[I + 4]);
    [
        a.combine(c),
        b.combine(d),
        low.1.combine(high.1),
        f32x4::load_array_ref(simd, e).combine(f32x4::load_array_ref(simd, g)),
        f32x4::load_array_ref(simd, f).combine(f32x4::load_array_ref(simd, h)),
    ]
}

#[inline(always)]
fn skin_batch<S: Simd, const BONES: usize>(
    simd: S,
    vertices: &[Vertex; BATCH],
    extra: Option<&[Influences; BATCH]>,
    bones: &[BoneMatrix],
    out: &mut [SkinnedVertex; BATCH],
) {
    let mut vertex_weights = &[[1.0, 0.0, 0.0, 0.0]; BATCH];
    let pairs;
    if BONES > 1 {
        pairs = Aligned([
            weights(simd, &vertices[0].influences, &vertices[1].influences),
            weights(simd, &vertices[2].influences, &vertices[3].influences),
            weights(simd, &vertices[4].influences, &vertices[5].influences),
            weights(simd, &vertices[6].influences, &vertices[7].influences),
        ]);
        // Broadcasting a weight is free from memory, but costs a shuffle from a register.
        vertex_weights = core::hint::black_box(bytemuck::must_cast_ref(&pairs.0));
    }
    let (a, b) = (
        pair::<S, BONES, 0>(simd, vertices, vertex_weights, extra, bones),
        pair::<S, BONES, 1>(simd, vertices, vertex_weights, extra, bones),
    );
    let (c, d) = (
        pair::<S, BONES, 2>(simd, vertices, vertex_weights, extra, bones),
        pair::<S, BONES, 3>(simd, vertices, vertex_weights, extra, bones),
    );
    let mut lanes = [[a[0]; 4]; 5];
    for (i, lanes) in lanes.iter_mut().enumerate() {
        *lanes = transpose([a[i], b[i], c[i], d[i]]);
    }
    let [rows @ .., [x, y, z, nx], [ny, nz, ..]] = lanes;

    // The rows' cross products are the inverse transpose, times the determinant.
    let mut position = [x; 3];
    let mut normal = [x; 3];
    let mut determinant = x;
    for r in 0..3 {
        let ([a, b, c, d], p, q) = (rows[r], rows[(r + 1) % 3], rows[(r + 2) % 3]);
        position[r] = a.mul_add(x, b.mul_add(y, c.mul_add(z, d)));
        let cross = [
            p[1].mul_sub(q[2], p[2] * q[1]),
            p[2].mul_sub(q[0], p[0] * q[2]),
            p[0].mul_sub(q[1], p[1] * q[0]),
        ];
        normal[r] = cross[0].mul_add(nx, cross[1].mul_add(ny, cross[2] * nz));
        determinant = cross[0].mul_add(a, cross[1].mul_add(b, cross[2] * c));
    }
    let [nx, ny, nz] = normal;
    let length = nx.mul_add(nx, ny.mul_add(ny, nz.mul_add(nz, f32::MIN_POSITIVE))).sqrt();
    let scale = length.recip().copysign(determinant);

    let heads = transpose([position[0], position[1], position[2], nx * scale]);
    let tails = transpose([position[2], nx * scale, ny * scale, nz * scale]);
    let out: &mut [[f32; 6]; BATCH] = bytemuck::must_cast_mut(out);
    for i in 0..4 {
        let (head, tail) = (heads[i].split(), tails[i].split());
        head.0.store_slice(&mut out[i][..4]);
        tail.0.store_slice(&mut out[i][2..]);
        head.1.store_slice(&mut out[i + 4][..4]);
        tail.1.store_slice(&mut out[i + 4][2..]);
    }
}
