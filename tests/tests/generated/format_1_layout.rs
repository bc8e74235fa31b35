//! The parts of format 1 that the stored files are too small to hold: wide keys, animated shear,
//! 32-bit indices and every map. They are written out here as that format lays them out.

use glam::{Mat3, Mat4, Quat, Vec3};
use skin_runtime::material::MapKind;
use skin_runtime::{BoneMatrix, Indices, Material, Pose, Skeleton, v1};

const LANES: usize = 8;
const STEP: f32 = 0.125;
const OFFSET: f32 = 0.5;
/// Two keys, a second apart. Each component has a byte, and the last byte is signed.
const KEYS: [[i8; 4]; 2] = [[1, 2, 3, -2], [5, 6, 15, 6]];
/// `OFFSET + STEP * key`, a quarter of the way from one to the other.
const EXPECTED: [f32; 4] = [0.75, 0.875, 1.25, 0.5];

/// A clip of one group, in which one channel is animated.
fn words(channel: usize, width: usize) -> Vec<u32> {
    let components = if channel == 0 { 4 } else { 3 };
    let mut rows: Vec<u32> = Vec::new();
    rows.extend((0..components).map(|_| OFFSET.to_bits()));
    rows.extend((0..components).map(|c| (STEP / 256.0_f32.powi(c as i32)).to_bits()));
    rows.extend((0..components).map(|c| 0xff << (8 * c)));
    for key in KEYS {
        let first = rows.len();
        rows.resize(first + width, 0);
        for c in 0..components {
            rows[first + c * width / components] |= u32::from(key[c] as u8) << (8 * c);
        }
    }

    let mut words = vec![0; 2 * LANES];
    words.extend(rows.iter().flat_map(|&word| [word; LANES]));
    let (index_at, times) = (words.len() as u32, [0.0, 1.0].map(f32::to_bits));
    words.extend([[0b11, 0], times, times].as_flattened());
    words[..LANES].copy_from_slice(&[2, index_at + 4, 0, 0, 0, 0, 1, u32::from(channel == 3)]);
    words[LANES + 2 * channel..][..2].copy_from_slice(&[(2 * LANES + width) as u32, index_at]);
    words
}

fn skeleton(rest: &[u32]) -> Skeleton<'_> {
    const JOINTS: &[v1::JointDef] = &[v1::joint_def(0, "Root", 0, 1)];
    let inverse_binds = v1::flatten(&[BoneMatrix::IDENTITY]);
    v1::Skeleton {
        id: 7,
        up: 2,
        joints: JOINTS,
        morphs: &[],
        rest,
        inverse_binds,
        extra_bones: &[],
        boxes: &[0; 6],
    }
    .build()
}

#[test]
fn every_channel_plays_at_every_width() {
    let [x, y, z, _] = EXPECTED;
    let matrices = [
        Mat4::from_quat(Quat::from_array(EXPECTED).normalize()),
        Mat4::from_translation(Vec3::new(x, y, z)),
        Mat4::from_scale(Vec3::new(x, y, z)),
        Mat4::from_mat3(Mat3::from_cols(Vec3::X, Vec3::new(x, 1.0, 0.0), Vec3::new(y, z, 1.0))),
    ];
    for (channel, expected) in matrices.into_iter().enumerate() {
        for width in 1..=if channel == 0 { 4 } else { 3 } {
            let words = &words(channel, width);
            let skeleton = skeleton(words);
            let bounds = [[0.0; 3]; 2];
            let clip = v1::Clip {
                name: "",
                skeleton: 7,
                duration: 1.0,
                looping: true,
                additive: false,
                bounds,
                events: &[],
                words,
            };
            let (mut pose, mut bones) = (Pose::new(&skeleton), [BoneMatrix::IDENTITY]);
            pose.sample(&clip.build(), 0.25);
            pose.bone_matrices(&mut bones);
            let found = Mat4::from_cols_array_2d(&bones[0].to_cols());
            assert!(found.abs_diff_eq(expected, 1e-6), "channel {channel}, width {width}: {found}");
            assert_eq!(skeleton.up(), [0.0, 0.0, 1.0]);
        }
    }
}

#[test]
fn a_mesh_keeps_wide_indices_and_every_map() {
    static MATERIAL: Material = v1::Material {
        name: "",
        ambient: [0.25; 3],
        diffuse: [1.0; 3],
        specular: [0.5; 3],
        emission: [0.0; 3],
        shininess: 1.0,
        opacity: 1.0,
        double_sided: false,
        diffuse_map: None,
        specular_map: Some(&v1::texture("specular", None)),
        emission_map: Some(&v1::texture("emission", None)),
        normal_map: Some(&v1::texture("normal", None)),
    }
    .build();
    let vertices = vec![0; 12 * 70_000];
    let submeshes = [v1::submesh(0, 3, &MATERIAL)];
    let mesh = v1::Mesh {
        name: "",
        bone_count: 1,
        morph_count: 0,
        vertices: &vertices,
        indices: Indices::U32(&[0, 1, 69_999]),
        submeshes: &submeshes,
        extra_influences: &[],
        colors: &[],
        second_uvs: &[],
        tangents: &[],
        morph_starts: &[],
        morph_deltas: &[],
    }
    .build();
    assert_eq!((mesh.vertex_count(), mesh.indices().iter().max()), (70_000, Some(69_999)));
    let material = mesh.submeshes()[0].material();
    assert_eq!((material.ambient(), material.specular()), ([0.25; 3], [0.5; 3]));
    let maps = [MapKind::Specular, MapKind::Emission, MapKind::Normal]
        .map(|kind| material.map(kind).map(|map| map.texture()));
    assert_eq!(maps.map(|map| map.unwrap().name()), ["specular", "emission", "normal"]);
}
