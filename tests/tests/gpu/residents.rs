//! Members that stay on the GPU play on by themselves.

use glam::Vec3;
use skin_runtime::wgpu_31::{Blending, Resident};
use skin_runtime::{BoneMatrix, Clip, Mask, Model, Pose, Transform};

use crate::culled::{Stage, all_seeing, branch};
use crate::device::{DEFAULT, Gpu, TIGHT, WEBGL2, both};
use crate::expected::{Posed, assert_close, placement};
use crate::levels::worm;
use crate::probe::Field;
use crate::rig::Rig;

const VELOCITY: Vec3 = Vec3::new(0.5, 0.0, -0.25);

/// Member `index` moves, and plays the rig's first clip at its own speed. Some fade to the second
/// over a second, and some have the additive third on a branch, fading out.
fn resident(stage: &Stage<'_>, index: usize) -> Resident {
    let mut member = Resident::new(placement(index), stage.clips[0], 0.11)
        .with_speed(speed(index))
        .with_velocity(VELOCITY.into());
    if index % 2 == 1 {
        member = member.fade(stage.clips[1], 0.013, 1.0);
    }
    if index % 3 == 1 {
        member = member
            .layer(stage.clips[2], 0.3, stage.branch, 0.8)
            .with_speed(0.0)
            .with_weight_rate(-0.5);
    }
    member
}

fn speed(index: usize) -> f32 {
    [1.0, -0.75, 2.5, 0.0, 0.5][index % 5]
}

fn played(clip: &Clip<'_>, time: f32) -> f32 {
    if clip.is_looping() { clip.wrap(time) } else { time }
}

/// The same on the CPU, `age` seconds later.
fn expected(model: &Model<'_>, index: usize, age: f32) -> Posed {
    let (clips, mut pose) = (model.clips(), Pose::new(model.skeleton()));
    pose.sample(clips[0], played(clips[0], 0.11 + speed(index) * age));
    if index % 2 == 1 {
        pose.layer(clips[1], played(clips[1], 0.013 + age), &Mask::ALL, age);
    }
    if index % 3 == 1 {
        pose.layer(clips[2], 0.3, &branch(model), 0.8 - 0.5 * age);
    }
    let mut placement = placement(index);
    placement.translation = (Vec3::from(placement.translation) + VELOCITY * age).into();
    Posed::new(&pose, placement, Blending::Linear)
}

/// Each member has its age, or `None` if it must not be drawn.
#[track_caller]
fn assert_ages(stage: &mut Stage<'_>, model: &Model<'_>, ages: &[Option<f32>]) {
    stage.update(&[all_seeing()]);
    let mesh = model.meshes()[0];
    for (index, (got, age)) in stage.capture(0, mesh, ages.len()).iter().zip(ages).enumerate() {
        match *age {
            Some(age) => assert_close(
                got,
                &expected(model, index, age).field(mesh, Field::Position),
                &format!("member {index}"),
            ),
            None => assert!(got.iter().all(|vertex| vertex.w == 0.0), "member {index} is drawn"),
        }
    }
}

/// Adds members in two goes, then changes a few, then most, and lets time pass between.
pub fn check_a_crowds_life(gpu: &Gpu, count: usize) {
    Rig::EVERYTHING.bake().with_model(|model| {
        let (mut stage, mut ages) = (Stage::new(gpu, model, Blending::Linear), Vec::new());
        let pass_time = |stage: &mut Stage<'_>, ages: &mut Vec<Option<f32>>, seconds: f32| {
            stage.crowd.advance(seconds);
            ages.iter_mut().flatten().for_each(|age| *age += seconds);
            assert_ages(stage, model, ages);
        };
        stage.update(&[all_seeing()]);
        for len in [3, count] {
            for index in ages.len()..len {
                assert_eq!(stage.crowd.insert(resident(&stage, index)), index);
            }
            ages.resize(len, Some(0.0));
            pass_time(&mut stage, &mut ages, 0.3125);
        }
        for index in [1, count - 1, 1] {
            stage.crowd.set(index, resident(&stage, index));
            ages[index] = Some(0.0);
        }
        stage.crowd.remove(2);
        ages[2] = None;
        assert_eq!((stage.crowd.len(), stage.crowd.get(2)), (count - 1, None));
        pass_time(&mut stage, &mut ages, 0.5625);

        // Setting what a member has become changes nothing.
        assert_eq!(stage.crowd.insert(resident(&stage, 2)), 2);
        ages[2] = Some(0.0);
        (1..count).for_each(|index| stage.crowd.set(index, stage.crowd.get(index).unwrap()));
        pass_time(&mut stage, &mut ages, 1.28125);
    });
}

#[test]
fn members_play_fade_and_move_as_the_cpu_does() {
    check_a_crowds_life(&DEFAULT, 70);
}

#[test]
fn members_do_the_same_without_compute_shaders() {
    assert!(DEFAULT.culling.is_on_gpu() && !WEBGL2.culling.is_on_gpu());
    check_a_crowds_life(&WEBGL2, 12);
}

#[test]
fn members_span_bindings() {
    check_a_crowds_life(&TIGHT, 80);
}

#[test]
fn a_loop_keeps_its_phase_for_a_year() {
    let (model, year) = (&worm::MODEL, 31_536_000.0);
    let index =
        model.clips().iter().position(|clip| clip.is_looping() && clip.duration() > 0.0).unwrap();
    let (clip, mesh) = (model.clips()[index], model.meshes()[0]);
    let time = (f64::from(0.7_f32) * (f64::from(year) + 0.25) % f64::from(clip.duration())) as f32;
    for gpu in both() {
        let mut stage = Stage::new(gpu, model, Blending::Linear);
        stage
            .crowd
            .insert(Resident::new(BoneMatrix::IDENTITY, stage.clips[index], 0.0).with_speed(0.7));
        [year, 0.25, -1.0, f32::NAN].into_iter().for_each(|seconds| stage.crowd.advance(seconds));
        // A second adds a fraction of a loop that is rounded by under 2^-32.
        let now = stage.crowd.get(0).unwrap().time();
        assert!(
            (now - time).abs() < clip.duration() * year / 2.0_f32.powi(32),
            "{now} is not {time}"
        );

        stage.update(&[all_seeing()]);
        let mut pose = Pose::new(model.skeleton());
        pose.sample(clip, now);
        let expected =
            Posed::new(&pose, Transform::IDENTITY, Blending::Linear).field(mesh, Field::Position);
        let level = mesh.levels().nth(mesh.level_within(0.0)).unwrap();
        assert_close(
            &stage.capture(0, mesh, 1)[0],
            &crate::levels::drawn_at(&level, &expected),
            "position",
        );
    }
}

#[test]
fn finished_fades_make_room_for_more() {
    Rig::PLAIN.bake().with_model(|model| {
        let mut stage = Stage::new(&WEBGL2, model, Blending::Linear);
        stage.crowd.insert(Resident::new(BoneMatrix::IDENTITY, stage.clips[0], 0.0));
        for fade in 0..10 {
            stage.crowd.set(0, stage.crowd.get(0).unwrap().fade(stage.clips[fade % 2], 0.25, 0.2));
            stage.crowd.advance(0.25);
        }
        let alone = Resident::new(BoneMatrix::IDENTITY, stage.clips[1], 0.5);
        assert_eq!(stage.crowd.get(0).unwrap().to_member(), alone.to_member());
    });
}

fn with_stage(test: impl FnOnce(Stage<'_>)) {
    Rig::PLAIN.bake().with_model(|model| test(Stage::new(&WEBGL2, model, Blending::Linear)));
}

#[test]
#[should_panic = "the crowd has no member 0"]
fn setting_a_member_that_was_removed_panics() {
    with_stage(|mut stage| {
        let index = stage.crowd.insert(resident(&stage, 0));
        stage.crowd.remove(index);
        stage.crowd.set(index, resident(&stage, 0));
    });
}

#[test]
#[should_panic = "plays clips from another library"]
fn a_member_of_another_crowd_panics() {
    with_stage(|mut ours| with_stage(|theirs| _ = ours.crowd.insert(resident(&theirs, 0))));
}

#[test]
#[should_panic = "3 views were given, but the crowd was made for 2"]
fn too_many_views_panic() {
    with_stage(|mut stage| stage.update(&[all_seeing(); 3]));
}

#[test]
fn any_number_of_fades_may_overlap() {
    Rig::PLAIN.bake().with_model(|model| {
        let mut stage = Stage::new(&WEBGL2, model, Blending::Linear);
        stage.crowd.insert(Resident::new(BoneMatrix::IDENTITY, stage.clips[0], 0.0));
        for fade in 0..10 {
            stage.crowd.set(0, stage.crowd.get(0).unwrap().fade(stage.clips[fade % 2], 0.25, 0.25));
            stage.crowd.advance(1.0 / 64.0);
        }
        stage.crowd.advance(15.0 / 64.0);
        let (ended, alone) =
            (stage.crowd.get(0).unwrap(), Resident::new(BoneMatrix::IDENTITY, stage.clips[1], 0.5));
        assert_eq!(ended.to_member(), alone.to_member());
    });
}
