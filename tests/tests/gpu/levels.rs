//! Levels of detail, from the converter to a draw.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use glam::{Vec3, Vec4};
use headerify::{Baked, Config};
use skin_runtime::wgpu_31::{Blending, GpuMesh};
use skin_runtime::{Level, Mesh, Model, Pose, Transform};

use crate::device::both;
use crate::expected::{Posed, assert_close, cast, upload};
use crate::probe::Field;

// A straight tube, which its clips bend and its morphs swell.
skin_macros::include_model!(pub mod worm = "fixtures/format-1/worm.toml", keep_meshes = "Body", levels = true);

pub static HERO: LazyLock<Baked> =
    LazyLock::new(|| Config::new("../samples/assets/hero.toml").levels(true).bake().unwrap());

fn positions(mesh: &Mesh<'_>, pose: &Pose<'_>) -> Vec<Vec3> {
    let posed = Posed::new(pose, Transform::IDENTITY, Blending::Linear);
    posed.field(mesh, Field::Position).into_iter().map(Vec4::truncate).collect()
}

fn triangles(level: &Level<'_>, positions: &[Vec3]) -> Vec<[Vec3; 3]> {
    let corners: Vec<_> = level.indices().iter().map(|index| positions[index as usize]).collect();
    corners.as_chunks().0.to_vec()
}

fn distance(point: Vec3, [a, b, c]: [Vec3; 3]) -> f32 {
    let (normal, edges) = ((b - a).cross(c - a).normalize_or_zero(), [(a, b), (b, c), (c, a)]);
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return (point - a).dot(normal).abs();
    }
    let to_edge = |(from, to): (Vec3, Vec3)| {
        let along = (point - from).dot(to - from) / from.distance_squared(to).max(1e-30);
        point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
    };
    edges.into_iter().map(to_edge).fold(f32::INFINITY, f32::min)
}

/// The distance from `surface` of the point that is furthest from it, by trying every triangle.
fn furthest(points: impl Iterator<Item = Vec3>, surface: &[[Vec3; 3]]) -> f32 {
    points.fold(0.0, |worst, point| {
        let mut distances = surface.iter().map(|&triangle| distance(point, triangle));
        let nearest = distances
            .try_fold(f32::INFINITY, |nearest, gap| (gap > worst).then(|| nearest.min(gap)));
        nearest.unwrap_or(worst)
    })
}

/// How far a level strays in one pose, at other points than the converter samples.
fn stray(mesh: &Mesh<'_>, level: &Level<'_>, pose: &Pose<'_>) -> f32 {
    let positions = positions(mesh, pose);
    let [whole, coarse] =
        [&mesh.levels().next().unwrap(), level].map(|level| triangles(level, &positions));
    let inside = coarse.iter().map(|&[a, b, c]| a * 0.2 + b * 0.35 + c * 0.45);
    furthest(positions.iter().copied(), &coarse).max(furthest(inside, &whole))
}

/// The most that a level strays at these parts of each clip's length.
fn stray_in_clips(model: &Model<'_>, mesh: &Mesh<'_>, level: &Level<'_>, parts: &[f32]) -> f32 {
    let (mut pose, mut worst) = (Pose::new(model.skeleton()), 0.0_f32);
    for clip in model.clips() {
        for part in parts {
            pose.sample(clip, clip.duration() * part);
            worst = worst.max(stray(mesh, level, &pose));
        }
    }
    worst
}

#[test]
fn only_the_option_makes_levels() {
    assert!(hero::MODEL.meshes().iter().all(|mesh| mesh.levels().len() == 1));
    assert_eq!(hero::meshes::BODY.level_within(1e9), 0);
}

#[test]
fn each_level_has_fewer_triangles_and_more_error_and_submeshes_that_cover_it() {
    HERO.with_model(|model| {
        let body = model.mesh(hero::meshes::BODY.name()).unwrap();
        assert_eq!(body.vertices(), hero::meshes::BODY.vertices());
        let levels: Vec<_> = body.levels().collect();
        assert!(levels[levels.len() - 1].indices().len() < body.indices().len() / 100);
        for (number, (finer, level)) in (1..).zip(levels.iter().zip(&levels[1..])) {
            assert!(
                level.indices().len() * 4 <= finer.indices().len() * 3
                    && level.error() > finer.error()
            );
            assert_eq!(
                [level.error(), level.error() * 0.999].map(|error| body.level_within(error)),
                [number, number - 1]
            );
            let covered: Vec<u32> = level.submeshes().flat_map(|part| part.indices()).collect();
            assert_eq!(covered, (0..level.indices().len() as u32).collect::<Vec<_>>());
            assert_eq!(level.submeshes().len(), body.submeshes().len());
        }
    });
}

#[test]
fn the_error_holds_in_the_clips_and_under_the_morphs_and_not_only_at_rest() {
    let (model, mut grows) = (&worm::MODEL, false);
    for mesh in model.meshes() {
        for level in mesh.levels().skip(1) {
            let mut pose = Pose::new(model.skeleton());
            let at_rest = stray(mesh, &level, &pose);
            let mut worst =
                stray_in_clips(model, mesh, &level, &[0.07, 0.23, 0.41, 0.58, 0.77, 0.93]);
            for (morph, _) in model.skeleton().morphs() {
                pose = Pose::new(model.skeleton());
                pose.set_morph_weight(morph, 1.0);
                worst = worst.max(stray(mesh, &level, &pose));
            }
            assert!(worst <= level.error() && level.error() < worst * 2.0, "{worst} for {level:?}");
            grows |= worst > at_rest * 1.5;
        }
    }
    assert!(grows, "no level strays more in motion than at rest");
}

#[test]
fn the_sample_characters_error_holds_in_its_clips() {
    HERO.with_model(|model| {
        let body = model.mesh(hero::meshes::BODY.name()).unwrap();
        for level in body.levels().skip(3) {
            let worst = stray_in_clips(model, body, &level, &[0.37]);
            assert!(worst <= level.error() && level.error() < worst * 2.0, "{worst} for {level:?}");
        }
    });
}

/// For each vertex, the number of its island: the triangles that are joined in space and in UVs.
fn uv_islands(mesh: &Mesh<'_>) -> Vec<usize> {
    fn root(parents: &[usize], vertex: usize) -> usize {
        if parents[vertex] == vertex { vertex } else { root(parents, parents[vertex]) }
    }
    let mut firsts = HashMap::new();
    let key = |vertex: &skin_runtime::Vertex| {
        (vertex.position().map(f32::to_bits), vertex.uv().map(f32::to_bits))
    };
    let vertices = mesh.vertices().iter().enumerate();
    let mut parents: Vec<_> =
        vertices.map(|(index, vertex)| *firsts.entry(key(vertex)).or_insert(index)).collect();
    let indices: Vec<_> = mesh.indices().iter().map(|index| index as usize).collect();
    for triangle in indices.as_chunks::<3>().0 {
        let roots = triangle.map(|vertex| root(&parents, vertex));
        roots.iter().for_each(|&other| parents[other] = roots[0].min(roots[1]).min(roots[2]));
    }
    (0..parents.len()).map(|vertex| root(&parents, vertex)).collect()
}

#[test]
fn no_triangle_of_a_fine_level_crosses_a_uv_seam() {
    HERO.with_model(|model| {
        let body = model.mesh(hero::meshes::BODY.name()).unwrap();
        let islands = uv_islands(body);
        assert!(islands.iter().collect::<HashSet<_>>().len() > 10);
        for level in body.levels().skip(1).take(2) {
            let corners: Vec<_> =
                level.indices().iter().map(|index| islands[index as usize]).collect();
            let crossing = corners.as_chunks().0.iter().filter(|[a, b, c]| a != b || b != c);
            assert_eq!(crossing.count(), 0, "{level:?}");
        }
    });
}

#[test]
fn generated_code_has_the_levels_that_were_baked() {
    let describe = |model: &Model<'_>| -> Vec<(f32, Vec<u32>, Vec<_>)> {
        let levels = model.meshes().iter().flat_map(|mesh| mesh.levels());
        let parts = |level: &Level<'_>| level.submeshes().map(|part| part.indices()).collect();
        levels
            .map(|level| (level.error(), level.indices().iter().collect(), parts(&level)))
            .collect()
    };
    let baked =
        Config::new("fixtures/format-1/worm.toml").keep_meshes("Body").levels(true).bake().unwrap();
    assert_eq!(describe(&worm::MODEL), baked.with_model(describe));
    assert!(describe(&worm::MODEL).len() > worm::MODEL.meshes().len() + 1);
}

/// The positions of the vertices that a level uses, and zero for the others.
pub fn drawn_at(level: &Level<'_>, positions: &[Vec4]) -> Vec<Vec4> {
    let mut drawn = vec![Vec4::ZERO; positions.len()];
    level.indices().iter().for_each(|index| drawn[index as usize] = positions[index as usize]);
    drawn
}

#[test]
fn characters_are_drawn_at_the_level_of_their_mesh() {
    let (model, mesh) = (&worm::MODEL, worm::MODEL.meshes()[0]);
    let cast = cast(model, 1, Blending::Linear);
    let positions = cast[0].field(mesh, Field::Position);
    for gpu in both() {
        let (characters, whole) = (upload(gpu, model, &cast), GpuMesh::new(&gpu.skinning, mesh));
        for (number, level) in [(1, mesh.levels().nth(1)), (99, mesh.levels().last())] {
            let (expected, coarse) =
                (drawn_at(&level.unwrap(), &positions), whole.at_level(number));
            let all = gpu.capture(Field::Position, positions.len(), 0..1, |pass| {
                characters.draw(pass, &coarse)
            });
            assert_close(&all, &expected, "position");
            let parts = gpu.capture(Field::Position, positions.len(), 0..1, |pass| {
                (0..mesh.submeshes().len())
                    .for_each(|part| characters.draw_submesh(pass, &coarse, part, ..));
            });
            assert_close(&parts, &expected, "position");
        }
    }
}
