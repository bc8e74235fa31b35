//! Poses a model as a game would.

use glam::{DVec3, Vec3};
use headerify::Baked;
use skin_runtime::{BoneMatrix, Model, Pose, SkinnedVertex};

/// The rest pose, or a clip's index and a time in it.
pub type When = Option<(usize, f64)>;
pub const REST: When = None;

/// A time in the first clip.
pub const fn at(time: f64) -> When {
    Some((0, time))
}

/// A skinned corner of a triangle.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub position: DVec3,
    pub normal: DVec3,
    pub uv: [f32; 2],
    /// Its index in its mesh.
    pub vertex: usize,
}

fn pose<'a>(model: &Model<'a>, when: When) -> Box<Pose<'a>> {
    let mut pose: Box<Pose> = Box::new(Pose::new(model.skeleton()));
    if let Some((clip, time)) = when {
        pose.sample(model.clips()[clip], time as f32);
    }
    pose
}

/// The corners of all meshes, three a triangle.
pub fn corners(baked: &Baked, when: When) -> Vec<Corner> {
    baked.with_model(|model| {
        let pose = pose(model, when);
        let mut bones = vec![BoneMatrix::IDENTITY; model.skeleton().bone_count()];
        pose.bone_matrices(&mut bones);
        let mut corners = Vec::new();
        for mesh in model.meshes() {
            let mut skinned = vec![SkinnedVertex::default(); mesh.vertex_count()];
            mesh.skin(&bones, pose.morph_weights(), &mut skinned);
            corners.extend(mesh.indices().iter().map(|index| index as usize).map(|vertex| {
                Corner {
                    position: Vec3::from(skinned[vertex].position).as_dvec3(),
                    normal: Vec3::from(skinned[vertex].normal).as_dvec3(),
                    uv: mesh.vertices()[vertex].uv(),
                    vertex,
                }
            }));
        }
        corners
    })
}

/// The corner at a position of the rest pose.
#[track_caller]
pub fn corner_at(baked: &Baked, position: [f64; 3]) -> Corner {
    let is_there = |corner: &Corner| corner.position.distance(position.into()) < 1e-5;
    corners(baked, REST).into_iter().find(is_there).unwrap()
}

/// For each triangle at rest, its area times the direction that it is anticlockwise from.
pub fn facings(baked: &Baked) -> Vec<DVec3> {
    let facing = |corners: &[Corner; 3]| {
        let [a, b, c] = corners.map(|corner| corner.position);
        (b - a).cross(c - a) / 2.0
    };
    corners(baked, REST).as_chunks().0.iter().map(facing).collect()
}

/// Where a joint is, in model space.
pub fn origin(baked: &Baked, joint: &str, when: When) -> DVec3 {
    baked.with_model(|model| {
        let matrix = pose(model, when).model_matrix(model.skeleton().joint(joint).unwrap());
        Vec3::from(matrix.translation()).as_dvec3()
    })
}

pub fn joint_names(baked: &Baked) -> Vec<String> {
    baked.with_model(|model| {
        let skeleton = model.skeleton();
        skeleton.joints().map(|joint| skeleton.joint_name(joint).to_owned()).collect()
    })
}

/// Each clip as its name and duration, such as `run 1.5`.
pub fn clip_list(baked: &Baked) -> Vec<String> {
    baked.with_model(|model| {
        model.clips().iter().map(|clip| format!("{} {}", clip.name(), clip.duration())).collect()
    })
}

/// The name and bytes of the first material's diffuse map.
pub fn diffuse_map(baked: &Baked) -> (String, Option<Vec<u8>>) {
    baked.with_model(|model| {
        let map = model.meshes()[0].submeshes()[0].material().diffuse_map().unwrap();
        (map.name().to_owned(), map.bytes().map(<[u8]>::to_vec))
    })
}

/// For directions, and for positions that no clip moves.
#[track_caller]
pub fn assert_near(found: DVec3, wanted: impl Into<DVec3>) {
    let wanted = wanted.into();
    assert!(found.distance(wanted) < 1e-4, "{found} is not {wanted}");
}

/// The meshes' vertices are at `wanted` and nowhere else, to within the error budget.
#[track_caller]
pub fn assert_points(baked: &Baked, when: When, wanted: &[[f64; 3]]) {
    let found: Vec<_> = corners(baked, when).iter().map(|corner| corner.position).collect();
    let wanted: Vec<_> = wanted.iter().copied().map(DVec3::from).collect();
    let budget = f64::from(baked.error_budget());
    let covers = |some: &[DVec3], others: &[DVec3]| {
        some.iter().all(|point| others.iter().any(|other| point.distance(*other) <= budget))
    };
    assert!(covers(&found, &wanted) && covers(&wanted, &found), "{found:?} is not {wanted:?}");
}

/// The only mesh is [`TRIANGLE`](super::TRIANGLE), with each point where `moved` takes it.
#[track_caller]
pub fn assert_triangle(baked: &Baked, when: When, moved: impl Fn([f64; 3]) -> [f64; 3]) {
    assert_points(baked, when, &super::TRIANGLE.map(moved));
}

/// As [`assert_triangle`], for a triangle that is only shifted.
#[track_caller]
pub fn assert_shifted(baked: &Baked, when: When, [dx, dy, dz]: [f64; 3]) {
    assert_triangle(baked, when, |[x, y, z]| [x + dx, y + dy, z + dz]);
}

/// Turns a point about Z.
pub fn turned(degrees: f64) -> impl Fn([f64; 3]) -> [f64; 3] {
    let (sin, cos) = degrees.to_radians().sin_cos();
    move |[x, y, z]| [x * cos - y * sin, x * sin + y * cos, z]
}

/// Lends the first mesh's first material to `look`.
pub fn with_material<R>(baked: &Baked, look: impl FnOnce(&skin_runtime::Material) -> R) -> R {
    baked.with_model(|model| look(model.meshes()[0].submeshes()[0].material()))
}
