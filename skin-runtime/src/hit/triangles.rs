//! Casts a ray at skinned triangles, and skins only those that it passes near.
//!
//! A mesh's clusters are variable-length records. Each has a bind-pose box (centre and half size),
//! a `start`, its counts of triangles and of bones in the two halves of a word, and then those
//! bones, two to a word. One with no triangles is an inner node: its children follow, and `start`
//! is the word after them. Otherwise `start` is its first triangle. A skinned vertex lies in the
//! convex hull of the box as each of its bones transforms it.

use core::ops::Range;

use glam::{Affine3A, Mat3A, Vec3A, Vec4};

use super::{Ray, RayHit};
use crate::asset::block::Section;
use crate::{BoneMatrix, Indices, Influences, Mesh, Pose, Storage, check_len};

/// The size of the cache of skinned vertices, which neighbouring triangles share.
const CACHE_LEN: usize = 64;

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// Casts a ray at the triangles of `meshes`, as this pose morphs, skins and hides them. `bones` are its
    /// [`bone_matrices`](Self::bone_matrices), and `placement` takes it to the world.
    ///
    /// # Panics
    /// If `bones` or a mesh is for another skeleton.
    #[must_use]
    #[track_caller]
    pub fn raycast_meshes(
        &self,
        placement: impl Into<BoneMatrix>,
        ray: Ray,
        meshes: &[&Mesh<'_>],
        bones: &[BoneMatrix],
    ) -> Option<RayHit> {
        let (origin, direction) =
            (Vec3A::from(ray.origin), Vec3A::from(ray.direction).try_normalize()?);
        let (x, y) = direction.any_orthonormal_pair();
        let axes = Mat3A::from_cols(x, y, direction);
        let mut placement = placement.into().to_affine();
        placement.translation -= origin;
        let mut cast = TriangleCast::new(
            Affine3A::from_mat3(axes.transpose().into()) * placement,
            bones,
            self.morph_weights(),
        );
        let mut nearest = None;
        for (index, mesh) in meshes.iter().enumerate().filter(|(_, mesh)| self.shows(mesh)) {
            nearest = cast.mesh(mesh).map(|hit| (index, hit)).or(nearest);
        }
        let ((mesh, TriangleHit { triangle, vertex, normal }), skeleton) =
            (nearest?, self.state.skeleton);
        let joint = skeleton.bone_joint(meshes[mesh].vertices()[vertex].influences.bones[0].into());
        Some(RayHit {
            joint: joint.unwrap_or(skeleton.joint_at(0)),
            mesh: Some(mesh),
            submesh: meshes[mesh]
                .submeshes()
                .partition_point(|part| part.end_index as usize <= 3 * triangle),
            distance: cast.distance,
            point: (origin + direction * cast.distance).into(),
            normal: (axes * normal).normalize_or(-direction).into(),
        })
    }
}

/// A triangle, its corner that is nearest to the ray, and its normal in the ray's space.
#[derive(Clone, Copy)]
struct TriangleHit {
    triangle: usize,
    vertex: usize,
    normal: Vec3A,
}

/// Works in ray space, where the ray runs along +Z from the origin.
struct TriangleCast<'a> {
    from_model: Affine3A,
    bones: &'a [BoneMatrix],
    morph_weights: &'a [f32],
    /// The distance of the nearest hit so far.
    distance: f32,
    /// A cache of ray-space bone matrices, keyed by the low bits of the bone's index.
    cached_bones: [u16; 64],
    matrices: [Affine3A; 64],
}

impl<'a> TriangleCast<'a> {
    fn new(from_model: Affine3A, bones: &'a [BoneMatrix], morph_weights: &'a [f32]) -> Self {
        Self {
            from_model,
            bones,
            morph_weights,
            distance: f32::INFINITY,
            cached_bones: [u16::MAX; 64],
            matrices: [Affine3A::ZERO; 64],
        }
    }

    #[inline(always)]
    fn bone(&mut self, bone: u16) -> &Affine3A {
        let slot = usize::from(bone) % 64;
        if self.cached_bones[slot] != bone {
            self.cache_bone(bone, slot);
        }
        &self.matrices[slot]
    }

    #[inline(never)]
    fn cache_bone(&mut self, bone: u16, slot: usize) {
        self.cached_bones[slot] = bone;
        self.matrices[slot] =
            self.from_model * self.bones[usize::from(bone).min(self.bones.len() - 1)].to_affine();
    }

    /// `None` unless it is nearer than every earlier hit.
    #[track_caller]
    fn mesh(&mut self, mesh: &Mesh<'_>) -> Option<TriangleHit> {
        check_len("bones", self.bones.len(), mesh.bone_count as usize);
        let (words, count) = (mesh.block.words(Section::Clusters), mesh.indices().len() / 3);
        let mut cache = [(u32::MAX, Vec3A::ZERO); CACHE_LEN];
        if words.is_empty() {
            return self.triangles(mesh, 0..count, &mut cache);
        }
        // A file is not trusted to list each triangle only once.
        let (mut at, mut left, mut nearest) = (0, count, None);
        while let Some(&[x, y, z, width, height, depth, start, counts, ref rest @ ..]) =
            words.get(at..)
        {
            let (start, triangles, bones) =
                (start as usize, counts as usize & 0xffff, counts as usize >> 16);
            let (bones, bounds) = (
                bytemuck::must_cast_slice(rest).get(..bones)?,
                [[x, y, z], [width, height, depth]]
                    .map(|words| Vec3A::from(words.map(f32::from_bits))),
            );
            at += 8 + bones.len().div_ceil(2);
            if !self.passes_through(bounds, bones) {
                at = if triangles == 0 { at.max(start) } else { at };
            } else if triangles > 0 {
                left = left.checked_sub(triangles)?;
                nearest = self
                    .triangles(mesh, start..start.saturating_add(triangles).min(count), &mut cache)
                    .or(nearest);
            }
        }
        nearest
    }

    /// Projected along the ray, the first bone's box is a hexagon. Three lanes are the separating
    /// axes across its edges, and the last is the distance along the ray.
    #[inline]
    fn passes_through(&mut self, [centre, half]: [Vec3A; 2], bones: &[u16]) -> bool {
        let Some(&first) = bones.first() else { return false };
        let Mat3A { x_axis: across, y_axis: up, .. } = self.bone(first).matrix3.transpose();
        let (of_x, of_y) = (-up.extend(0.0), across.extend(0.0));
        let measure = |vector: Vec3A| of_x * vector.x + of_y * vector.y + Vec4::W * vector.z;
        let (mut low, mut high) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
        for &bone in bones {
            let bone = self.bone(bone);
            let (middle, Mat3A { x_axis, y_axis, z_axis }) =
                (measure(bone.transform_point3a(centre)), bone.matrix3);
            let extent = measure(x_axis).abs() * half.x
                + measure(y_axis).abs() * half.y
                + measure(z_axis).abs() * half.z;
            (low, high) = (low.min(middle - extent), high.max(middle + extent));
        }
        (low.cmple(Vec4::new(0.0, 0.0, 0.0, self.distance)) & high.cmpge(Vec4::ZERO)).all()
    }

    /// `cache` holds recently skinned vertices, keyed by their indices' low bits.
    fn triangles(
        &mut self,
        mesh: &Mesh<'_>,
        run: Range<usize>,
        cache: &mut [(u32, Vec3A); CACHE_LEN],
    ) -> Option<TriangleHit> {
        let (mut nearest, vertices) = (None, mesh.vertices());
        let is_plain = !mesh.has_morphs() && mesh.extra_influences.is_empty();
        for triangle in run {
            let corners = match mesh.indices() {
                Indices::U16(indices) => indices.as_chunks::<3>().0[triangle].map(u32::from),
                Indices::U32(indices) => indices.as_chunks().0[triangle],
            };
            let mut points = [Vec3A::ZERO; 3];
            for index in corners {
                if cache[index as usize % CACHE_LEN].0 != index {
                    let vertex = &vertices[index as usize];
                    let skinned = if is_plain {
                        self.moved(vertex.position, &vertex.influences)
                    } else {
                        self.skinned(mesh, index as usize)
                    };
                    cache[index as usize % CACHE_LEN] = (index, skinned);
                }
                // Two corners may share a slot.
                points = [points[1], points[2], cache[index as usize % CACHE_LEN].1];
            }
            let [a, b, c] = points;
            // Twice the signed area opposite each corner. Neighbours get the same value for a
            // shared edge, so the test is watertight.
            let areas =
                Vec3A::new(b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x);
            if areas.cmpge(Vec3A::ZERO).all() || areas.cmple(Vec3A::ZERO).all() {
                let distance = areas.dot(Vec3A::new(a.z, b.z, c.z)) / areas.element_sum();
                if (0.0..self.distance).contains(&distance) {
                    let (normal, vertex) =
                        ((b - a).cross(c - a), corners[areas.abs().max_position()] as usize);
                    (self.distance, nearest) = (
                        distance,
                        Some(TriangleHit { triangle, vertex, normal: normal * -normal.z.signum() }),
                    );
                }
            }
        }
        nearest
    }

    fn skinned(&mut self, mesh: &Mesh<'_>, index: usize) -> Vec3A {
        let vertex = mesh.morphed(index, self.morph_weights);
        let extra = mesh.extra_influences().map(|extra| self.moved(vertex.position, &extra[index]));
        self.moved(vertex.position, &vertex.influences) + extra.unwrap_or_default()
    }

    #[inline(always)]
    fn moved(&mut self, position: [f32; 3], set: &Influences) -> Vec3A {
        let (position, mut sum) = (Vec3A::from(position), Vec3A::ZERO);
        for (bone, weight) in set.bones.into_iter().zip(set.weights) {
            if weight == 0 {
                break;
            }
            sum += self.bone(bone).transform_point3a(position) * f32::from(weight);
        }
        sum * (1.0 / 65535.0)
    }
}
