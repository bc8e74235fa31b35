//! Normals for meshes that lack them, and the repair of ones that face inward.

use glam::{DVec3, Vec3};

use super::mesh::reverse_winding;
use super::site::Site;
use crate::diagnostic::WarningKind;
use crate::scene::Mesh;

/// The cosine of the angle between two faces past which their edge is sharp: 50 degrees.
const CREASE_COSINE: f32 = 0.6428;
/// The most faces around a point that are averaged, so that a fan's centre takes linear time.
const MAX_NEIGHBOURS: usize = 64;

/// Which triangles meet at each position.
pub struct Adjacency {
    /// Indices of positions.
    triangles: Vec<[u32; 3]>,
    /// Where each position's run in `corners` starts.
    starts: Vec<u32>,
    /// A triangle's index times three, plus which of its corners.
    corners: Vec<u32>,
}

/// Each triangle's normal, and its angle at each corner.
#[derive(Clone)]
pub struct Facets(Vec<(Vec3, [f32; 3])>);

impl Adjacency {
    pub fn new(triangles: Vec<[u32; 3]>) -> Self {
        let origins = triangles.as_flattened();
        let mut starts = vec![0; origins.iter().max().map_or(0, |&last| last as usize) + 2];
        origins.iter().for_each(|&origin| starts[origin as usize] += 1);
        for at in 1..starts.len() {
            starts[at] += starts[at - 1];
        }
        let mut corners = vec![0; origins.len()];
        for (corner, &origin) in origins.iter().enumerate().rev() {
            starts[origin as usize] -= 1;
            corners[starts[origin as usize] as usize] = corner as u32;
        }
        Self { triangles, starts, corners }
    }

    pub fn facets(&self, position: impl Fn(usize) -> DVec3) -> Facets {
        Facets(self.triangles.iter().map(|triangle| facet(triangle, &position)).collect())
    }

    /// The corners at a position.
    fn around(&self, origin: usize) -> &[u32] {
        let ends = self.starts.get(origin..origin + 2);
        ends.map_or(&[], |ends| &self.corners[ends[0] as usize..ends[1] as usize])
    }

    /// Brings `facets` up to date where only the positions `moved` have changed, in time that does
    /// not depend on the mesh's size. Returns the positions whose normals can differ, in order.
    #[cfg(feature = "fbx")]
    pub fn reshape(
        &self,
        facets: &mut Facets,
        moved: &[u32],
        position: impl Fn(usize) -> DVec3,
    ) -> Vec<u32> {
        let distinct = |mut indices: Vec<u32>| {
            indices.sort_unstable();
            indices.dedup();
            indices
        };
        let corners = moved.iter().flat_map(|&origin| self.around(origin as usize));
        let mut origins = Vec::new();
        for triangle in distinct(corners.map(|corner| corner / 3).collect()) {
            facets.0[triangle as usize] = facet(&self.triangles[triangle as usize], &position);
            origins.extend(self.triangles[triangle as usize]);
        }
        distinct(origins)
    }

    /// The normal at a corner: the angle-weighted mean of the faces around it, not crossing any
    /// sharp edge. Edges are judged on `base`, so that a morph keeps the same ones sharp.
    pub fn normal(&self, corner: usize, base: &Facets, morphed: &Facets) -> Vec3 {
        let origin = self.triangles[corner / 3][corner % 3] as usize;
        let around = self.around(origin);
        let own = base.0[corner / 3].0;
        let mut sum = Vec3::ZERO;
        for &other in around.iter().step_by(around.len().div_ceil(MAX_NEIGHBOURS)) {
            let triangle = other as usize / 3;
            if own == Vec3::ZERO || base.0[triangle].0.dot(own) > CREASE_COSINE {
                let (normal, angles) = morphed.0[triangle];
                sum += normal * angles[other as usize % 3];
            }
        }
        sum.as_dvec3().try_normalize().map_or_else(|| own.normalize_or(Vec3::Y), DVec3::as_vec3)
    }
}

fn facet(triangle: &[u32; 3], position: impl Fn(usize) -> DVec3) -> (Vec3, [f32; 3]) {
    let [a, b, c] = triangle.map(|origin| position(origin as usize));
    let Some(normal) = (b - a).cross(c - a).try_normalize() else {
        return (Vec3::ZERO, [0.0; 3]);
    };
    let twice_area = (b - a).cross(c - a).length();
    let angle = |at: DVec3, p: DVec3, q: DVec3| twice_area.atan2((p - at).dot(q - at)) as f32;
    (normal.as_vec3(), [angle(a, b, c), angle(b, c, a), angle(c, a, b)])
}

/// The FBX exporter writes some meshes from 3ds Max with every normal pointing inward. Where nearly
/// all normals oppose the winding, whichever of the two faces inward is flipped.
pub fn repair_inside_out(mesh: &mut Mesh, geometry: impl Site) {
    let point = |vertex: u32| Vec3::from(mesh.positions[vertex as usize]).as_dvec3();
    let normal = |vertex: u32| Vec3::from(mesh.normals[vertex as usize]).as_dvec3();
    let centre =
        (0..mesh.positions.len() as u32).map(point).sum::<DVec3>() / mesh.positions.len() as f64;
    let (mut faces, mut opposed, mut volume, mut scale) = (0_usize, 0_usize, 0.0, 0.0);
    let count: usize = mesh.submeshes.iter().map(|submesh| submesh.triangles.len()).sum();
    for &[a, b, c] in mesh.submeshes.iter().flat_map(|submesh| &submesh.triangles) {
        let facing = (point(b) - point(a)).cross(point(c) - point(a));
        let agreement = facing.dot(normal(a) + normal(b) + normal(c));
        faces += usize::from(agreement != 0.0);
        opposed += usize::from(agreement < 0.0);
        if (faces - opposed) * 10 > count {
            return;
        }
        volume += facing.dot(point(a) - centre);
        scale += facing.length() * point(a).distance(centre);
    }
    if opposed == 0 || opposed * 10 < faces * 9 {
        return;
    }
    // A flat mesh has no inside, so its normals are trusted.
    let repair = if volume > scale * 1e-3 {
        let deltas = mesh.morphs.iter_mut().flat_map(|morph| &mut morph.deltas);
        for normal in mesh.normals.iter_mut().chain(deltas.map(|delta| &mut delta.normal)) {
            *normal = normal.map(|part| -part);
        }
        "normals point inward, and were negated"
    } else {
        reverse_winding(mesh);
        "faces are wound against its normals, and were reversed"
    };
    geometry.warn(WarningKind::InsideOut, || format!("{geometry}: its {repair}"));
}
