//! Meshes with more morph deltas than one binding holds.

use glam::Vec4;
use skin_runtime::wgpu_31::{Blending, Characters, GpuMesh};
use skin_runtime::{BoneMatrix, Indices, MorphDelta, Skeleton, v1};

use crate::device::{TIGHT, TIGHT_BYTES, both};
use crate::expected::{assert_close, assert_draws, assert_draws_range, cast, upload};
use crate::probe::Field;
use crate::rig::Rig;

#[test]
fn morph_deltas_span_bindings_for_the_whole_mesh_and_for_submeshes() {
    Rig::MANY_MORPH_DELTAS.bake().with_model(|model| {
        let (mesh, cast) = (model.meshes()[0], cast(model, 3, Blending::Linear));
        let deltas: usize = (0..mesh.vertex_count()).map(|v| mesh.morph_deltas(v).len()).sum();
        assert!(deltas * 32 + size_of_val(mesh.extra_influences().unwrap()) > TIGHT_BYTES as usize);
        let characters = upload(&TIGHT, model, &cast);
        assert_draws(&TIGHT, model, &characters, &cast, &[Field::Position, Field::Normal]);
        assert_draws_range(&TIGHT, mesh, &characters, 1..3, |index| cast[index].clone());
    });
}

const VERTICES: usize = 90_000;
const MORPHS: usize = 48;

/// One joint, and [`MORPHS`] morphs.
fn with_head_skeleton(test: impl FnOnce(&Skeleton<'_>)) {
    let morphs: Vec<_> = (0..MORPHS as u32).map(|id| v1::morph_def("", id, 0.0)).collect();
    let skeleton = v1::Skeleton {
        id: 1,
        up: 1,
        joints: &[v1::joint_def(0, "head", 0, 1)],
        morphs: &morphs,
        rest: &[],
        inverse_binds: v1::flatten(&[BoneMatrix::IDENTITY]),
        extra_bones: &[],
        boxes: &[],
    };
    test(&skeleton.build());
}

#[test]
fn a_head_of_90_000_vertices_with_48_morphs_is_drawn() {
    // Vertex `v` is at `v` along X, and morph `m` moves it by `m + 1` along Y and `v % 7` along Z.
    let vertex = |v| {
        v1::vertex(
            [v as f32 * 1e-5, 0.0, 0.0],
            [0.0, 1.0, 0.0],
            [0.0; 2],
            [0; 4],
            [1.0, 0.0, 0.0, 0.0],
        )
    };
    let vertices: Vec<_> = (0..VERTICES).map(vertex).collect();
    let delta = |index: usize| MorphDelta {
        morph: (index % MORPHS) as u32,
        position: [0.0, (index % MORPHS + 1) as f32, (index / MORPHS % 7) as f32],
        normal: [0.0; 3],
    };
    let deltas: Vec<_> = (0..VERTICES * MORPHS).map(delta).collect();
    let starts: Vec<_> = (0..=VERTICES).map(|v| (v * MORPHS) as u32).collect();
    // A strip, so that triangles share vertices across the runs that the mesh is cut into.
    let indices: Vec<_> = (0..VERTICES as u32 - 2).flat_map(|v| [v, v + 1, v + 2]).collect();
    let mesh = v1::Mesh {
        name: "head",
        bone_count: 1,
        morph_count: MORPHS as u32,
        vertices: v1::flatten(&vertices),
        indices: Indices::U32(&indices),
        submeshes: &[],
        extra_influences: &[],
        colors: &[],
        second_uvs: &[],
        tangents: &[],
        morph_starts: &starts,
        morph_deltas: v1::flatten(&deltas),
    }
    .build();
    let mut weights = [0.0; MORPHS];
    (weights[0], weights[47]) = (0.5, 0.25);
    let expected: Vec<_> = (0..VERTICES)
        .map(|v| Vec4::new(v as f32 * 1e-5, 0.5 + 48.0 * 0.25, (v % 7) as f32 * 0.75, 1.0))
        .collect();

    with_head_skeleton(|skeleton| {
        for gpu in both() {
            let mut characters = Characters::new(&gpu.skinning, skeleton);
            characters.push_bones(&[BoneMatrix::IDENTITY], &weights, BoneMatrix::IDENTITY);
            characters.upload();
            let head = GpuMesh::new(&gpu.skinning, &mesh);
            let got =
                gpu.capture(Field::Position, VERTICES, 0..1, |pass| characters.draw(pass, &head));
            assert_close(&got, &expected, "position");
        }
    });
}
