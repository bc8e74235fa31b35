//! What format 1 wrote still compiles and plays. `tests/fixtures/format-1` is never regenerated.

use std::f32::consts::FRAC_PI_2;
use std::fs;

use glam::Vec3;
use headerify::Config;
use skin_runtime::{BoneMatrix, Indices, Model, SkinnedVertex};

use crate::known_poses::{self, BUDGET};
use crate::{assert_takes_poses, fixture};

mod packed {
    include!("../../fixtures/format-1/packed.rs");
}
include!("../../fixtures/format-1/literals.rs");

/// The stored files, and the stored manifest as today's converter bakes it.
fn for_each_model(check: impl Fn(&Model)) {
    check(&packed::MODEL);
    check(&literals::MODEL);
    Config::new(fixture("worm.toml")).bake().unwrap().with_model(check);
}

#[test]
fn every_clip_gives_its_expected_points() {
    let poses = known_poses::parse(include_str!("../../fixtures/format-1/poses.json"));
    assert_eq!(poses.len(), 10);
    for_each_model(|model| assert_takes_poses(model, &poses, "bend", "bend_from_rest"));
}

#[test]
fn clips_keep_their_events_loops_and_travel() {
    for_each_model(|model| {
        let clip = |name| model.clip(name).unwrap();
        let events: Vec<_> =
            clip("bend").events().map(|(time, event)| (time, event.name())).collect();
        assert_eq!(events, [(0.0, "start"), (0.25, "tick"), (0.75, "tick"), (1.0, "end")]);
        assert!(clip("bend").is_looping() && !clip("steps").is_looping());
        assert!(clip("bend_from_bent").is_additive());
        assert_eq!(clip("straighten").duration(), 0.5);
        let (arc, march) = (clip("arc").root_motion(), clip("march").root_motion());
        assert!(Vec3::new(2.0, 0.0, 2.0).distance(arc.translation().into()) < BUDGET);
        assert!((arc.yaw() - FRAC_PI_2).abs() < 1e-4);
        assert!((Vec3::Z * 3.0).distance(march.translation().into()) < BUDGET);
        assert!(clip("bend").bounds().contains([0.0, 2.0, 0.0]));
    });
}

#[test]
fn meshes_keep_their_streams_and_materials() {
    for_each_model(|model| {
        let body = model.mesh("Body").unwrap();
        assert!(matches!(body.indices(), Indices::U16(indices) if indices.len() == 64 * 3));
        assert!(body.extra_influences().is_some() && body.has_morphs());
        for (index, vertex) in body.vertices().iter().enumerate() {
            let ring = (vertex.position()[1] * 4.0).round();
            assert_eq!(vertex.uv()[1], 1.0 - ring / 8.0);
            assert_eq!(body.second_uvs().unwrap()[index], [0.5, 1.0 - ring / 16.0]);
            assert_eq!(body.colors().unwrap()[index], [ring as u16 % 2 * 65535, 0, 65535, 65535]);
            let [x, y, z, _] = body.tangents().unwrap()[index];
            assert!(Vec3::new(x, y, z).cross(vertex.normal().into()).y.abs() > 0.99);
        }
        let [skin, glass] = [0, 1].map(|part| body.submeshes()[part].material());
        assert_eq!((skin.emission(), skin.shininess()), ([0.0, 0.0, 1.0], 20.0));
        assert_eq!(
            skin.diffuse_map().unwrap().bytes().unwrap(),
            fs::read(fixture("scales.png")).unwrap()
        );
        assert_eq!(
            (glass.diffuse(), glass.opacity(), glass.double_sided()),
            ([1.0, 0.0, 0.0], 0.5, true)
        );
    });
}

#[test]
fn named_items_agree_with_the_model() {
    use packed::{clips, events, joints, masks, materials, meshes, morphs, textures};
    let mut pose: packed::Pose = packed::rest_pose();
    pose.sample(&literals::clips::BEND, 0.5);
    pose.bone_matrices(&mut [BoneMatrix::IDENTITY; packed::BONE_COUNT]);
    assert_eq!((packed::JOINT_COUNT, packed::BONE_COUNT), (11, 13));
    assert_eq!(packed::SKELETON.joint("Fin"), Some(joints::FIN));
    assert_eq!(packed::SKELETON.morph("Bulge"), Some(morphs::BULGE));
    assert_eq!(clips::STRAIGHTEN.events().next(), Some((0.25, events::TICK)));
    assert_eq!([joints::SPINE7, joints::SOCKET].map(|joint| masks::TOP.weight(joint)), [1.0, 0.0]);
    assert_eq!(masks::TOP.except(&[joints::SPINE7]).weight(joints::SPINE7), 0.0);
    assert_eq!(masks::FEATHERED.weight(joints::SPINE3), 0.25);
    assert_eq!((materials::GLASS.name(), textures::SCALES_PNG.name()), ("Glass", "scales.png"));
    assert_eq!(meshes::BODY.vertices(), literals::meshes::BODY.vertices());
}

#[test]
fn a_stored_file_shares_clips_with_a_new_conversion() {
    let model = Config::new(fixture("worm.toml")).bake().unwrap().leak();
    assert!(packed::clips::BEND.fits(model.skeleton()));
}

#[test]
fn morph_deltas_add_up_to_what_skinning_gives() {
    let (body, bones) = (&packed::meshes::BODY, [BoneMatrix::IDENTITY; packed::BONE_COUNT]);
    let mut skinned = vec![SkinnedVertex::default(); body.vertex_count()];
    body.skin(&bones, &[1.0], &mut skinned);
    for (index, (vertex, skinned)) in body.vertices().iter().zip(skinned).enumerate() {
        let delta: Vec3 = body.morph_deltas(index).iter().map(|d| Vec3::from(d.position)).sum();
        assert!((delta + Vec3::from(vertex.position())).distance(skinned.position.into()) < 1e-5);
    }
    assert!(packed::meshes::SAIL.morph_deltas(0).is_empty());
}
