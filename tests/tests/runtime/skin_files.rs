//! `.skin` files: what they hold, and what a damaged one does.

use headerify::Config;
use skin_runtime::{LoadError, Mesh, Model, OwnedModel, Pose, Retargeter, internal};

use crate::exercise::exercise;
use crate::support::*;

mod robot {
    include!("../../fixtures/format-2/robot.rs");
}

fn robot_config() -> Config {
    Config::new(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/format-2/robot.toml"))
}

fn robot_file() -> Vec<u8> {
    robot_config().bake().unwrap().as_bytes().to_vec()
}

/// The file with one word changed, and a checksum that agrees.
fn forged(file: &[u8], change: impl FnOnce(&mut [u32])) -> Vec<u8> {
    let mut words: Vec<u32> = bytemuck::pod_collect_to_vec(file);
    change(&mut words);
    internal::seal(&mut words);
    bytemuck::cast_slice(&words).to_vec()
}

#[test]
fn a_written_file_loads_in_any_alignment_with_everything_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/robot.skin");
    robot_config().bake().unwrap().write(&path).unwrap();
    for padding in 0..4 {
        let padded = [vec![0; padding], std::fs::read(&path).unwrap()].concat();
        let owned = OwnedModel::from_bytes(&padded[padding..]).unwrap();
        let model = owned.model();
        assert_eq!((model.clips().len(), model.meshes().len()), (12, 4));
        assert_eq!(
            model.mask("arm").unwrap().weight(model.skeleton().joint("Chest").unwrap()),
            0.5
        );
        assert_eq!(model.material("Silk").unwrap().specular(), [0.25, 0.25, 0.5]);
        assert!(model.mesh("Torso").unwrap().levels().len() >= 3);
        assert!(model.clip("wave").unwrap().spans().eq(robot::clips::WAVE.spans()));
        assert_about(model.humanoid().unwrap().leg_length(), 0.87, 1e-3);
    }
}

#[test]
fn a_games_constants_work_on_a_loaded_model() {
    let owned = OwnedModel::from_bytes(OwnedModel::new(&hero::MODEL).as_bytes()).unwrap();
    let (mut loaded, mut compiled) = (Pose::new(owned.model().skeleton()), hero::rest_pose());
    for pose in [&mut loaded as &mut Pose, &mut compiled] {
        pose.sample(&hero::clips::RUN, 0.2);
        pose.layer(&hero::clips::SHOOT, 0.1, &hero::masks::UPPER_BODY, 0.7);
        pose.rotate_in_model_space(hero::joints::HEAD, [0.0, 0.6, 0.0, 0.8]);
    }
    assert_eq!(bones(&loaded), bones(&compiled));
}

#[test]
fn a_file_of_clips_alone_plays_on_a_compiled_skeleton_of_an_earlier_format() {
    let file = robot_config().meshes(false).bake().unwrap().as_bytes().to_vec();
    let pack = OwnedModel::from_bytes(&file).unwrap();
    assert!(pack.model().meshes().is_empty() && file.len() < robot_file().len());
    let (mut got, mut wanted) = (robot::rest_pose(), robot::rest_pose());
    got.sample(pack.model().clip("wave").unwrap(), 0.41);
    wanted.sample(&robot::clips::WAVE, 0.41);
    assert!(gap(&got, &wanted) < 2e-3);
    let mut retargeted = Pose::new(pack.model().skeleton());
    Retargeter::new(&robot::HUMANOID, &pack.model().humanoid().unwrap())
        .apply(&wanted, &mut retargeted);
    assert_near(
        position(&retargeted, robot::joints::LEFT_HAND),
        position(&wanted, robot::joints::LEFT_HAND),
        2e-3,
    );
}

#[test]
fn a_model_of_chosen_parts_is_a_constant() {
    const MESHES: &[&Mesh] = &[&robot::meshes::TORSO];
    const CHOSEN: Model = Model::new(&robot::SKELETON, MESHES, const { &[&robot::clips::WAVE] });
    assert!(
        CHOSEN.clip("wave").is_some()
            && CHOSEN.clip("march").is_none()
            && CHOSEN.meshes().len() == 1
    );
}

#[test]
#[should_panic = "a clip is for another skeleton"]
fn a_model_of_chosen_parts_refuses_a_stranger() {
    let _ = Model::new(&robot::SKELETON, &[], hero::MODEL.clips());
}

#[test]
fn a_cut_damaged_or_newer_file_is_an_error() {
    let file = robot_file();
    let error = |bytes: &[u8]| OwnedModel::from_bytes(bytes).unwrap_err();
    for len in (4..file.len()).step_by(97) {
        assert_eq!(error(&file[..len]), LoadError::Cut);
    }
    assert_eq!([error(b""), error(b"glTF and more")], [LoadError::NotSkin; 2]);
    for at in (16..file.len()).step_by(53) {
        let mut damaged = file.clone();
        damaged[at] ^= 1 << (at % 8);
        assert!(matches!(error(&damaged), LoadError::Damaged(_)), "byte {at}");
    }
    let mut newer = file.clone();
    newer[8] += 1;
    assert_eq!(error(&newer), LoadError::Newer);
}

#[test]
fn an_unknown_section_is_skipped_unless_it_is_needed() {
    // The file's block starts at word 16, and each row of its table starts with a section's number.
    let renumbered = |number: u32| {
        let file = forged(&robot_file(), |words| {
            let mut table = words[18..].iter_mut().step_by(3);
            *table.find(|number| **number & 0xffff == internal::Section::Clip as u32).unwrap() =
                number;
        });
        OwnedModel::from_bytes(&file).map(|owned| owned.model().clips().len())
    };
    assert_eq!([renumbered(9999), renumbered(9999 | 1 << 31)], [Ok(11), Err(LoadError::Newer)]);
}

#[test]
fn whatever_is_accepted_of_a_forged_file_plays() {
    const EDGES: [u32; 7] = [0, 1, 0xffff, u32::MAX, 0x7f80_0000, 0x7fc0_0000, 0x7f7f_ffff];
    let (file, mut random) = (robot_file(), fastrand::Rng::with_seed(1));
    let loads = (0..6000).filter_map(|_| {
        let file = forged(&file, |words| {
            let word = &mut words[random.usize(16..file.len() / 4)];
            *word = if random.bool() {
                EDGES[random.usize(..EDGES.len())]
            } else {
                *word ^ 1 << random.u32(..32)
            };
        });
        OwnedModel::from_bytes(&file).ok()
    });
    let accepted = loads.inspect(|owned| exercise(&owned.model())).count();
    assert!((1000..5900).contains(&accepted), "{accepted}");
}
