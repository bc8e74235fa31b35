//! Skinning by a compute shader.

use glam::{Vec3, Vec4};
use skin_runtime::SkinnedVertex;
use skin_runtime::wgpu_31::{Blending, Characters, GpuMesh, SkinnedVertices};

use crate::device::{DEFAULT, Gpu, TIGHT};
use crate::expected::{Posed, assert_close, cast, replace, upload};
use crate::probe::Field;
use crate::rig::Rig;

#[track_caller]
fn check(gpu: &Gpu, rig: Rig, count: usize, blending: Blending) {
    rig.bake().with_model(|model| {
        let cast = cast(model, count, blending);
        let characters = upload(gpu, model, &cast);
        for mesh in model.meshes() {
            let mut skinned =
                SkinnedVertices::new(&gpu.skinning, &GpuMesh::new(&gpu.skinning, mesh));
            gpu.submit(|encoder| skinned.update(encoder, &characters));
            for (character, posed) in cast.iter().enumerate() {
                let vertices: Vec<SkinnedVertex> = gpu.read(skinned.vertices(character));
                let (positions, normals): (Vec<_>, Vec<_>) = vertices
                    .iter()
                    .map(|v| (Vec3::from(v.position).extend(1.0), Vec3::from(v.normal).extend(0.0)))
                    .unzip();
                assert_close(&positions, &posed.field(mesh, Field::Position), "position");
                assert_close(&normals, &posed.field(mesh, Field::Normal), "normal");
                assert_eq!(skinned.tangents(character).is_some(), rig.streams);
                if let Some(tangents) = skinned.tangents(character) {
                    let got: Vec<_> =
                        gpu.read::<[f32; 4]>(tangents).into_iter().map(Vec4::from).collect();
                    assert_close(&got, &posed.field(mesh, Field::Tangent), "tangent");
                }
            }
        }
    });
}

#[test]
fn buffer_holds_the_cpus_vertices() {
    check(&DEFAULT, Rig { joints: 300, ..Rig::PLAIN }, 3, Blending::Linear);
}

#[test]
fn buffer_holds_morphs_eight_influences_and_tangents() {
    check(&DEFAULT, Rig::EVERYTHING, 3, Blending::Linear);
}

#[test]
fn buffer_holds_dual_quaternion_skinning() {
    check(&DEFAULT, Rig { streams: false, ..Rig::EVERYTHING }, 3, Blending::DualQuat);
}

#[test]
fn output_spans_bindings_and_chunks() {
    check(&TIGHT, Rig::EVERYTHING, 70, Blending::Linear);
}

#[test]
fn morph_deltas_span_bindings() {
    check(&TIGHT, Rig::MANY_MORPH_DELTAS, 2, Blending::Linear);
}

#[test]
fn buffer_follows_more_fewer_and_other_characters() {
    Rig::PLAIN.bake().with_model(|model| {
        let (gpu, mesh, cast) = (&*DEFAULT, model.meshes()[0], cast(model, 9, Blending::Linear));
        let mut skinned = SkinnedVertices::new(&gpu.skinning, &GpuMesh::new(&gpu.skinning, mesh));
        let mut check = |characters: &Characters, cast: &[Posed]| {
            gpu.submit(|encoder| skinned.update(encoder, characters));
            let got = gpu.capture(Field::Position, mesh.vertex_count(), 0..9, |pass| {
                pass.set_pipeline(&gpu.probe.plain);
                skinned.draw(pass);
            });
            let mut expected: Vec<_> =
                cast.iter().flat_map(|posed| posed.field(mesh, Field::Position)).collect();
            expected.resize(got.len(), Vec4::ZERO);
            assert_close(&got, &expected, "position");
        };
        let mut characters = Characters::new(&gpu.skinning, model.skeleton());
        for some in [&cast[..0], &cast[..2], &cast[1..], &cast[4..7]] {
            replace(&mut characters, some);
            check(&characters, some);
        }
        check(&upload(gpu, model, &cast[..1]), &cast[..1]);
    });
}

#[test]
fn shader_without_skinning_draws_the_buffer() {
    Rig::PLAIN.bake().with_model(|model| {
        let (gpu, mesh, cast) = (&*DEFAULT, model.meshes()[0], cast(model, 3, Blending::Linear));
        let characters = upload(gpu, model, &cast);
        let mut skinned = SkinnedVertices::new(&gpu.skinning, &GpuMesh::new(&gpu.skinning, mesh));
        gpu.submit(|encoder| skinned.update(encoder, &characters));
        for (field, whole) in [(Field::Position, true), (Field::Normal, false), (Field::Uvs, true)]
        {
            let got = gpu.capture(field, mesh.vertex_count(), 0..3, |pass| {
                pass.set_pipeline(&gpu.probe.plain);
                if whole {
                    skinned.draw(pass);
                } else {
                    (0..2).for_each(|submesh| skinned.draw_submesh(pass, submesh, ..));
                }
            });
            let expected: Vec<_> = cast.iter().flat_map(|posed| posed.field(mesh, field)).collect();
            assert_close(&got, &expected, &format!("{field:?}"));
        }
    });
}
