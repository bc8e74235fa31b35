//! What format 3 wrote still compiles, loads and plays. `tests/fixtures/format-3` is never regenerated.
//!
//! Its robot is format 2's, so `format_2.rs` checks that too. The avatar has all that format 3 added.

use glam::{Quat, Vec3};
use headerify::Config;
use serde_json::{Value, from_value};
use skin_runtime::material::{MapKind, Shading};
use skin_runtime::{
    Animator, AnimatorState, BoneMatrix, Catalog, FootPlacement, GroundHit, Mask, Model,
    OwnedModel, Pose, Ray, Springs, Transform,
};

use crate::format_2::{bake, for_each_robot};
use crate::known_poses::{self, BUDGET, robot_at};
use crate::{points, workspace};

pub mod robot {
    include!("../../fixtures/format-3/robot.rs");
}
mod avatar {
    include!("../../fixtures/format-3/avatar.rs");
}

const POSES: &str = include_str!("../../fixtures/format-3/poses.json");

pub fn load(name: &str) -> OwnedModel {
    let file = workspace().join("tests/fixtures/format-3").join(name);
    OwnedModel::from_bytes(&std::fs::read(file).unwrap()).unwrap()
}

/// The stored source, the stored `.skin` file, and the stored manifest as today's converter bakes it.
fn for_each_avatar(check: impl Fn(&Model)) {
    check(&avatar::MODEL);
    check(&load("avatar.skin").model());
    let manifest = workspace().join("tests/fixtures/format-3/avatar.toml");
    Config::new(manifest).bake().unwrap().with_model(check);
}

fn for_each_stored_robot(check: impl Fn(&Model)) {
    check(&robot::MODEL);
    check(&load("robot.skin").model());
}

fn bones(pose: &Pose) -> Vec<BoneMatrix> {
    let mut bones = vec![BoneMatrix::IDENTITY; pose.skeleton().bone_count()];
    pose.bone_matrices(&mut bones);
    bones
}

#[test]
fn the_avatars_clips_give_their_expected_points_and_curves() {
    let expected: Vec<Value> = serde_json::from_str(POSES).unwrap();
    assert_eq!(expected.len(), 7);
    for_each_avatar(|model| {
        for (known, expected) in known_poses::parse(POSES).iter().zip(&expected) {
            let mut pose = Pose::new(model.skeleton());
            known.clip.iter().for_each(|name| pose.sample(model.clip(name).unwrap(), known.time));
            known.assert_is(&points(model, &pose));
            assert_eq!(expected["shows_visor"], pose.shows(model.mesh("Visor").unwrap()));

            let [skin, glass] =
                ["Skin", "Glass"].map(|name| pose.material(model.material(name).unwrap()));
            let curve = |name| [pose.curve(model.skeleton().curve(name).unwrap())];
            for (name, got) in [
                ("morphs", pose.morph_weights()),
                ("grip", &curve("grip")),
                ("noise", &curve("noise")),
                ("emission", &glass.emission()),
                ("color", &glass.base_color()),
                ("opacity", &[glass.opacity()]),
                ("uv_offset", &skin.map(MapKind::Diffuse).unwrap().transform_uv([0.0; 2])),
            ] {
                let wanted: Vec<f32> = from_value(expected["curves"][name].clone()).unwrap();
                let agree = got.iter().zip(&wanted).all(|(a, b)| (a - b).abs() < 4e-3);
                assert!(agree && got.len() == wanted.len(), "{name} at {}: {got:?}", known.time);
            }
        }
    });
}

#[test]
fn expressions_keep_their_binds_and_overrides() {
    for_each_avatar(|model| {
        let mut pose = Pose::new(model.skeleton());
        for (name, weight) in [("blink", 1.0), ("happy", 0.5)] {
            pose.set_expression(model.skeleton().expression(name).unwrap(), weight);
        }
        assert_eq!(pose.morph_weights(), [0.375, 0.5]);
        assert_eq!(pose.material(model.material("Skin").unwrap()).base_color(), [1.0, 0.5, 0.5]);
    });
}

#[test]
fn hair_falls_onto_its_collider() {
    for_each_avatar(|model| {
        let (mut pose, mut springs) = (Pose::new(model.skeleton()), Springs::new(model.skeleton()));
        for _ in 0..60 {
            pose.reset();
            springs.update(&mut pose, Transform::IDENTITY, 1.0 / 60.0);
        }
        let tip = pose.model_matrix(model.skeleton().joint("tip").unwrap()).translation();
        let from_sphere = Vec3::new(0.01, 0.9, 0.0).distance(tip.into());
        assert!((from_sphere - 0.3).abs() < 0.02, "{tip:?}");
    });
}

#[test]
fn materials_keep_toon_colours_transmission_and_bc7() {
    for_each_avatar(|model| {
        let skin = model.material("Skin").unwrap();
        assert_eq!((skin.shading(), skin.shade_color()), (Shading::Toon, [0.25, 0.0, 0.5]));
        assert_eq!(model.material("Glass").unwrap().transmission(), 0.5);

        let image = skin.diffuse_map().unwrap().bc7().unwrap();
        assert_eq!((image.size, image.levels), ([64, 64], 7));
        // Red rises by 4 a texel across, and green by 4 a texel down. This block starts at (20, 8).
        let mut texels = [0; 64];
        bcdec_rs::bc7(&image.blocks[(2 * 16 + 5) * 16..], &mut texels, 16);
        let agree =
            texels.iter().zip([81, 33, 64, 255]).all(|(got, wanted)| got.abs_diff(wanted) < 8);
        assert!(agree, "{texels:?}");
    });
}

#[test]
fn a_collider_keeps_its_name_and_stays_out_of_the_model() {
    for_each_avatar(|model| assert_eq!(model.meshes().len(), 3));
    assert_eq!(avatar::meshes::UCX_FACE.vertex_count(), 3);
    assert_eq!(load("avatar.skin").hidden_meshes()[0].name(), "UCX_Face");
}

#[test]
fn named_items_work_on_the_loaded_model() {
    let loaded = load("avatar.skin");
    let (mut pose, mut springs) = (Pose::new(loaded.model().skeleton()), avatar::springs());
    pose.sample(&avatar::clips::NOD, 0.0);
    pose.set_expression(avatar::expressions::HAPPY, 1.0);
    assert_eq!(pose.morph_weights()[avatar::morphs::SMILE.index()], 0.75);
    assert!((pose.curve(avatar::curves::NOISE) - 3.0).abs() < 4e-3);
    assert!(pose.shows(&avatar::meshes::VISOR));
    for _ in 0..30 {
        springs.update(&mut pose, Transform::IDENTITY, 1.0 / 60.0);
    }
    assert!(pose.model_matrix(avatar::joints::TIP).translation()[1] < 1.4);
}

#[test]
fn a_pack_of_clips_plays_on_every_robot() {
    let pack = load("moves.skin");
    assert!(pack.model().meshes().is_empty());
    for_each_robot(|model| {
        let mut pose = Pose::new(model.skeleton());
        pose.sample(pack.model().clip("wave").unwrap(), 0.41);
        robot_at(Some("wave"), 0.41).assert_is(&points(model, &pose));
    });
}

#[test]
fn a_loaded_robot_keeps_its_masks_and_humanoid_map() {
    let loaded = load("robot.skin");
    assert_eq!(loaded.model().mask("arm").unwrap().weight(robot::joints::CHEST), 0.5);
    assert_eq!(loaded.model().humanoid().unwrap().leg_length(), robot::HUMANOID.leg_length());
}

#[test]
fn rays_hit_the_robots_triangles_and_hit_shapes() {
    for_each_stored_robot(|model| {
        let (pose, torso) = (Pose::new(model.skeleton()), [model.mesh("Torso").unwrap()]);
        // The torso is an eight-sided tube of radius 0.12, with an edge in front.
        let ray = Ray { origin: [0.001, 1.2, 1.0], direction: [0.0, 0.0, -1.0] };
        let hit = pose.raycast_meshes(Transform::IDENTITY, ray, &torso, &bones(&pose)).unwrap();
        assert!((hit.distance - 0.88).abs() < BUDGET, "{hit:?}");
        let hit = pose.raycast(Transform::IDENTITY, ray).unwrap();
        assert!((hit.distance - 0.88).abs() < 0.05, "{hit:?}");
        let mass: f32 = pose.ragdoll_bodies(Transform::IDENTITY).map(|body| body.mass).sum();
        assert!((mass - 1.0).abs() < 1e-5);
    });
}

#[test]
fn the_robots_feet_step_onto_higher_ground() {
    for_each_stored_robot(|model| {
        let mut feet = FootPlacement::of(model.skeleton()).unwrap();
        let mut pose = Pose::new(model.skeleton());
        let height = |pose: &Pose| pose.model_matrix(robot::joints::LEFT_FOOT).translation()[1];
        let at_rest = height(&pose);
        for _ in 0..60 {
            pose.reset();
            feet.update(&mut pose, Transform::IDENTITY, 1.0 / 60.0, |[x, _, z]| {
                Some(GroundHit {
                    point: [x, x.signum().max(0.0) * 0.1, z],
                    normal: [0.0, 1.0, 0.0],
                })
            });
        }
        assert!((height(&pose) - at_rest - 0.1).abs() < 0.01, "{}", height(&pose));
    });
}

#[test]
fn joints_that_are_left_out_keep_the_skin_within_the_allowed_error() {
    for_each_avatar(|model| {
        let [whole, coarse, coarsest] = [0.0, 0.01, 100.0].map(|error| {
            let mut pose = Pose::new(model.skeleton());
            pose.set_allowed_error(error);
            pose.sample(model.clip("nod").unwrap(), 0.9);
            points(model, &pose)
        });
        let gap = |other: &[Vec3]| {
            whole.iter().zip(other).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
        };
        assert!(gap(&coarse) <= 0.01 && gap(&coarsest) > 0.1);
    });
}

#[test]
fn a_skin_for_dual_quaternions_says_so() {
    let loaded = load("twist.skin");
    let model = loaded.model();
    assert!(model.skeleton().is_dual_quat() && !robot::SKELETON.is_dual_quat());

    let (mut pose, wrist) = (Pose::new(model.skeleton()), model.skeleton().joint("Wrist").unwrap());
    let rotation = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2).to_array();
    pose.set_local_transform(wrist, Transform { rotation, ..Transform::IDENTITY });
    let mut bones = vec![skin_runtime::DualQuatBone::IDENTITY; model.skeleton().bone_count()];
    let mut vertices = [skin_runtime::SkinnedVertex::default(); 3];
    pose.dual_quat_bones(&mut bones);
    model.meshes()[0].skin_dual_quat(&bones, &[], &mut vertices);
    let halfway = Vec3::new(0.0, 1.0, 1.0).normalize();
    assert!(vertices.iter().any(|vertex| halfway.distance(vertex.position.into()) < BUDGET));
}

/// It was saved 0.41 s into the wave, at half speed.
#[test]
fn a_saved_animator_keeps_its_speed() {
    let state = AnimatorState::from_bytes(include_bytes!("../../fixtures/format-3/slow.state"));
    let check = |model: &Model| {
        let (mut animator, mut pose) = (Animator::new([Mask::ALL]), Pose::new(model.skeleton()));
        animator.restore(&state.unwrap(), &Catalog::new(model.clips())).unwrap();
        assert!(animator.is_open(robot::events::LEFT_UP));
        animator.update(2.0 * 1.09);
        animator.apply(&mut pose);
        robot_at(Some("wave"), 1.5).assert_is(&points(model, &pose));
    };
    for_each_stored_robot(check);
    bake("robot.toml").with_model(check);
}
