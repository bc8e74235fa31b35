//! meshopt and Draco, as their own encoders write them.

use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder,
    PointAttribute, PointIndex,
};
use optimesh::{indexcodec, vertexcodec};
use serde_json::json;

use crate::support::*;

const POINTS: [[f64; 3]; 4] = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [2.0, 3.0, 0.5], [0.0, 3.0, 1.0]];
const INDICES: [u32; 6] = [0, 1, 2, 0, 2, 3];

fn point_bytes() -> Vec<u8> {
    POINTS.as_flattened().iter().flat_map(|&part| (part as f32).to_le_bytes()).collect()
}

fn indexed() -> Gltf {
    let mut gltf = Gltf::mesh(&POINTS);
    gltf.primitive()["indices"] = gltf.accessor(5125, INDICES.as_chunks::<1>().0).into();
    gltf
}

/// Its own views lead to a buffer that is not there, as gltfpack's do.
fn with_meshopt() -> Gltf {
    let (mut gltf, mut vertices, mut triangles) = (indexed(), vec![0; 1024], vec![0; 1024]);
    let size = vertexcodec::encode_vertex_buffer(&mut vertices, &point_bytes(), 4, 12);
    vertices.truncate(size);
    let size = indexcodec::encode_index_buffer(&mut triangles, &INDICES);
    triangles.truncate(size);
    for (index, packed, mode, count, stride) in
        [(0, vertices, "ATTRIBUTES", 4, 12), (1, triangles, "TRIANGLES", 6, 4)]
    {
        let view = gltf.view(&packed);
        let mut extension = gltf.json["bufferViews"][view].clone();
        (extension["mode"], extension["count"], extension["byteStride"]) =
            (mode.into(), count.into(), stride.into());
        gltf.json["bufferViews"][index]["buffer"] = 1.into();
        gltf.json["bufferViews"][index]["extensions"] =
            json!({ "EXT_meshopt_compression": extension });
    }
    gltf.push("buffers", json!({ "byteLength": 72 }));
    gltf
}

fn with_draco() -> Gltf {
    let (mut mesh, mut positions) = (Mesh::new(), PointAttribute::new());
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, POINTS.len());
    positions.buffer_mut().write(0, &point_bytes());
    mesh.set_num_points(POINTS.len());
    mesh.add_attribute(positions);
    INDICES.as_chunks::<3>().0.iter().for_each(|face| mesh.add_face(face.map(PointIndex)));
    let (mut encoder, mut packed) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut packed).unwrap();

    let mut gltf = indexed();
    let extension =
        json!({ "bufferView": gltf.view(packed.data()), "attributes": { "POSITION": 0 } });
    gltf.primitive()["extensions"] = json!({ "KHR_draco_mesh_compression": extension });
    (0..2).for_each(|accessor| gltf.json["accessors"][accessor]["bufferView"] = json!(null));
    gltf
}

#[test]
fn compressed_meshes_come_out_as_plain_ones_do() {
    let area = |gltf: &Gltf| facings(&bake(gltf.glb())).into_iter().sum();
    for gltf in [with_meshopt(), with_draco()] {
        assert_points(&bake(gltf.glb()), REST, &POINTS);
        assert_near(area(&gltf), area(&indexed()));
    }
}

#[test]
fn damaged_or_huge_compressed_data_is_refused() {
    let meshopt = |key: &str, value: usize| {
        let mut gltf = with_meshopt();
        gltf.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"][key] = value.into();
        gltf.glb()
    };
    refused(meshopt("byteLength", 9), &["bufferViews[0]", "broken"]);
    refused(meshopt("byteStride", 13), &["bufferViews[0]", "stride"]);
    refused(meshopt("count", 1 << 31), &["bufferViews[0]", "limit"]);
    let mut gltf = with_draco();
    gltf.json["bufferViews"][2]["byteLength"] = 20.into();
    refused(gltf.glb(), &["Draco", "meshes[0].primitives[0]"]);
}
