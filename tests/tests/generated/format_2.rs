//! What format 2 wrote still compiles and plays. `tests/fixtures/format-2` is never regenerated.

use glam::Vec3;
use headerify::{Baked, Config};
use skin_runtime::material::{AlphaMode, Channel, Filter, MapKind, Shading, Wrap};
use skin_runtime::{EventKind, Humanoid, Model, Playhead, Pose, Retargeter};

use crate::known_poses::{self, BUDGET};
use crate::{assert_takes_poses, format_3, workspace};

pub mod robot {
    include!("../../fixtures/format-2/robot.rs");
}
// The robot's skeleton at twice the size, with feet that hang from its root.
include!("../../fixtures/format-2/giant.rs");
// The robot with `literals`, and with every clip in format 1's layout.
include!("../../fixtures/format-2/literals.rs");

const POSES: &str = include_str!("../../fixtures/format-2/poses.json");

pub fn bake(manifest: &str) -> Baked {
    Config::new(workspace().join("tests/fixtures/format-2").join(manifest)).bake().unwrap()
}

/// The stored files of formats 2 and 3, and the stored manifest as today's converter bakes it.
pub fn for_each_robot(check: impl Fn(&Model)) {
    check(&robot::MODEL);
    check(&literals::MODEL);
    check(&format_3::robot::MODEL);
    check(&format_3::load("robot.skin").model());
    bake("robot.toml").with_model(check);
}

#[test]
fn every_clip_gives_its_expected_points() {
    let poses = known_poses::parse(POSES);
    assert_eq!(poses.len(), 17);
    for_each_robot(|model| {
        assert_eq!((model.clips().len(), model.meshes().len()), (12, 4));
        assert_takes_poses(model, &poses, "wave", "wave_added");
    });
}

#[test]
fn clips_keep_their_spans_and_footsteps() {
    use EventKind::{Begin, End, Instant};
    for_each_robot(|model| {
        for (clip, arm) in [("wave", "left_up"), ("wave_right", "right_up")] {
            let mut playhead = Playhead::new(model.clip(clip).unwrap());
            for (seconds, name, kind) in [
                (0.11, "hit", Begin),
                (0.1, "hit", End),
                (0.05, "hello", Instant),
                (0.05, arm, Begin),
                (0.6, arm, End),
                (0.5, "hit", Begin),
                (0.2, "hit", End),
            ] {
                let step = playhead.update(seconds);
                let fired: Vec<_> = step.fired().map(|f| (f.event.name(), f.kind)).collect();
                assert_eq!(fired, [(name, kind)]);
            }
        }
        let march = model.clip("march").unwrap();
        let steps: Vec<_> = march.events().map(|(time, event)| (time, event.name())).collect();
        assert!(matches!(steps[..], [(left, "left_foot"), (right, "right_foot")]
            if (left - 0.25).abs() < 0.02 && (right - 0.75).abs() < 0.02));
        assert!(march.is_looping() && !model.clip("lean").unwrap().is_looping());
    });
}

#[test]
fn clips_keep_their_rise_and_ground_speed() {
    for_each_robot(|model| {
        for (clip, velocity) in [
            ("climb", [0.0, 0.5, 2.0]),
            ("march", [0.0, 0.0, 0.6]),
            ("sidle", [1.5, 0.0, 0.0]),
            ("hurry", [0.0, 0.0, 2.0]),
        ] {
            let motion = Playhead::new(model.clip(clip).unwrap()).update(0.4).root_motion();
            let got = Vec3::from(motion.translation());
            assert!(got.distance(Vec3::from(velocity) * 0.4) < BUDGET, "{clip}: {got}");
        }
    });
}

#[test]
fn levels_have_fewer_triangles_and_hold_their_errors() {
    const RADIUS: f32 = 0.12;
    for_each_robot(|model| {
        let torso = model.mesh("Torso").unwrap();
        let levels: Vec<_> = torso.levels().collect();
        assert_eq!((levels[0].indices().len(), levels[0].error()), (96 * 3, 0.0));
        assert!(levels.len() >= 3);
        for (finer, level) in levels.iter().zip(&levels[1..]) {
            assert!(
                level.indices().len() < finer.indices().len() && level.error() >= finer.error()
            );
            let in_submeshes: usize = level.submeshes().map(|part| part.indices().len()).sum();
            assert_eq!(in_submeshes, level.indices().len());
            // The whole mesh is an eight-sided tube, whose flat sides are this far from its axis.
            let least = RADIUS * std::f32::consts::FRAC_PI_8.cos() - level.error();
            let corners: Vec<_> = (level.indices().iter())
                .map(|index| Vec3::from(torso.vertices()[index as usize].position()).with_y(0.0))
                .collect();
            for triangle in corners.chunks(3) {
                assert!(triangle.iter().sum::<Vec3>().length() / 3.0 >= least);
            }
        }
    });
}

#[test]
fn materials_keep_their_values_and_maps() {
    let paint = include_bytes!("../../fixtures/format-2/paint.png");
    for_each_robot(|model| {
        let material = |mesh, part: usize| model.mesh(mesh).unwrap().submeshes()[part].material();
        let [metal, lamp, silk] =
            [material("Torso", 0), material("Torso", 1), material("Cloth", 0)];
        assert_eq!((metal.shading(), lamp.shading()), (Shading::MetallicRoughness, Shading::Unlit));
        assert_eq!((metal.base_color(), metal.emission()), ([0.5, 0.25, 1.0], [2.0, 0.0, 1.0]));
        assert_eq!(
            [metal.metallic(), metal.roughness(), metal.normal_scale(), metal.occlusion_strength()],
            [0.75, 0.25, 0.5, 0.25]
        );
        assert_eq!((metal.alpha_mode(), metal.alpha_cutoff()), (AlphaMode::Mask, 0.375));
        assert_eq!(
            (lamp.alpha_mode(), lamp.opacity(), lamp.double_sided()),
            (AlphaMode::Blend, 0.5, true)
        );

        let map = |kind| metal.map(kind).unwrap();
        let diffuse = map(MapKind::Diffuse);
        assert_eq!(diffuse.texture().bytes(), Some(&paint[..]));
        assert_eq!(diffuse.wrap(), [Wrap::ClampToEdge, Wrap::MirroredRepeat]);
        assert_eq!(
            (diffuse.mag_filter(), diffuse.min_filter(), diffuse.mipmap_filter()),
            (Filter::Nearest, Filter::Nearest, None)
        );
        assert_eq!(map(MapKind::Normal).mipmap_filter(), Some(Filter::Linear));
        assert_eq!(
            [MapKind::Occlusion, MapKind::Roughness, MapKind::Metallic]
                .map(|kind| map(kind).channel()),
            [Channel::Red, Channel::Green, Channel::Blue]
        );
        assert_eq!(map(MapKind::Occlusion).uv_set(), 1);
        assert_eq!(map(MapKind::Emission).transform_uv([1.0, 1.0]), [2.5, 4.25]);
        assert_eq!(map(MapKind::Emission).texture().name(), "flat.png");

        let gloss = silk.map(MapKind::Roughness).unwrap();
        assert_eq!((gloss.channel(), gloss.is_inverted()), (Channel::Alpha, true));
        assert_eq!(silk.specular(), [0.25, 0.25, 0.5]);
        assert!(silk.map(MapKind::Specular).is_some());
    });
}

/// Calls `pose_at` with times in the robot's wave, and expects joints at `scale` times the robot's.
fn assert_waves<'a>(scale: f32, pose_at: impl Fn(f32, &mut Pose<'a>), model: &Model<'a>) {
    let poses: Vec<serde_json::Value> = serde_json::from_str(POSES).unwrap();
    let waves: Vec<_> = poses.iter().filter(|known| known["clip"] == "wave").collect();
    assert_eq!(waves.len(), 2);
    for known in waves {
        let mut pose = Pose::new(model.skeleton());
        pose_at(known["time"].as_f64().unwrap() as f32, &mut pose);
        for (name, place) in known["joints"].as_object().unwrap() {
            let wanted = Vec3::from_array(serde_json::from_value(place.clone()).unwrap()) * scale;
            let got = pose.model_matrix(model.skeleton().joint(name).unwrap()).translation();
            assert!(
                wanted.distance(got.into()) < scale * BUDGET,
                "{name}: {got:?} is not {wanted}"
            );
        }
    }
}

#[test]
fn a_retargeted_clip_moves_the_giant_twice_as_far() {
    let check = |model: &Model| {
        assert_waves(2.0, |time, pose| pose.sample(model.clip("wave").unwrap(), time), model);
        let (_, step) = model.clip("march").unwrap().events().next().unwrap();
        assert_eq!((step.name(), model.clips().len()), ("thud", 2));
    };
    check(&giant::MODEL);
    bake("giant.toml").with_model(check);
}

#[test]
fn stored_humanoid_maps_retarget_both_ways() {
    let check = |clips: (&Model<'static>, &Humanoid), onto: (&Model<'static>, &Humanoid), scale| {
        let ((source, from), (model, to)) = (clips, onto);
        let pose_at = |time, pose: &mut Pose| {
            let mut shared = Pose::new(source.skeleton());
            shared.sample(source.clip("wave").unwrap(), time);
            Retargeter::new(from, to).apply(&shared, pose);
        };
        assert_waves(scale, pose_at, model);
    };
    let (robot, giant) = ((&robot::MODEL, &robot::HUMANOID), (&giant::MODEL, &giant::HUMANOID));
    check(robot, giant, 2.0);
    check(giant, robot, 1.0);
}

#[test]
fn feet_that_hang_from_the_root_go_with_their_legs() {
    let mut shared = robot::rest_pose();
    shared.sample(&robot::clips::CLIMB, 0.5);
    let mut pose = giant::rest_pose();
    Retargeter::new(&robot::HUMANOID, &giant::HUMANOID).apply(&shared, &mut pose);
    // The leg is 1.74 m long, and has swung 45 degrees forwards.
    let reach = 1.74 * std::f32::consts::FRAC_1_SQRT_2;
    let got = pose.model_matrix(giant::joints::LEFT_FOOT).translation();
    assert!(Vec3::new(0.2, 1.9 - reach, reach).distance(got.into()) < 2.0 * BUDGET, "{got:?}");
}

#[test]
fn named_items_agree_with_the_model() {
    use robot::{events, joints, masks, materials, meshes, morphs};
    assert_eq!(robot::JOINT_COUNT, 28);
    assert_eq!(
        [joints::CAPE, joints::TORCH].map(|joint| masks::UPPER_BODY.weight(joint)),
        [1.0; 2]
    );
    assert_eq!(robot::SKELETON.morph("Flex.R"), Some(morphs::FLEX_R));
    assert_eq!((events::RIGHT_UP.name(), materials::SILK.name()), ("right_up", "Silk"));
    assert_eq!(meshes::TORSO.vertices(), literals::meshes::TORSO.vertices());
    assert!(robot::clips::WAVE.fits(bake("robot.toml").leak().skeleton()));
}
