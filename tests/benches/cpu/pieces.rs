//! What each per-frame piece adds to the plain pose, on the sample character.

use std::hint::black_box;

use hero::joints::*;
use hero::{clips, moves};
use skin_runtime::{
    AimLimits, Animator, BlendSpace, BoneMatrix, Catalog, Clip, Collider, Inertializer, Joint,
    Locomotion, Mask, ReachLimits, SpringChain, Transform,
};

use crate::FRAME;
use crate::race::race;

const FRAMES: usize = 200;
const STRAFE: &[([f32; 2], &Clip)] = &[
    ([0.0, 0.0], &clips::IDLE),
    ([0.0, 1.4], &clips::WALK),
    ([0.0, 4.0], &clips::RUN),
    ([0.0, -0.9], &moves::clips::BACK),
    ([0.9, 0.0], &moves::clips::LEFT),
    ([-0.9, 0.0], &moves::clips::RIGHT),
];
const BODIES: [Joint; 11] = [
    HIPS,
    SPINE1,
    HEAD,
    LEFT_ARM,
    LEFT_FORE_ARM,
    RIGHT_ARM,
    RIGHT_FORE_ARM,
    LEFT_UP_LEG,
    LEFT_LEG,
    RIGHT_UP_LEG,
    RIGHT_LEG,
];

type Player = Animator<'static, 1>;

/// One frame: `piece` runs between the animator's pose and the bone matrices.
fn frames(mut piece: impl FnMut(&mut Player, &mut hero::Pose)) -> impl FnMut(usize) {
    let (mut animator, mut pose) = (Animator::new([Mask::ALL]), hero::rest_pose());
    let mut bones = [BoneMatrix::IDENTITY; hero::BONE_COUNT];
    animator[0].play(&clips::WALK, 0.0);
    move |_| {
        for _ in 0..FRAMES {
            black_box(animator.update(FRAME).root_motion());
            animator.apply(&mut pose);
            piece(&mut animator, &mut pose);
            pose.bone_matrices(black_box(&mut bones));
        }
    }
}

fn measure(name: &str, piece: impl FnMut(&mut Player, &mut hero::Pose)) {
    let [plain, with] =
        race([&mut frames(|_, _| {}), &mut frames(piece)]).map(|time| time / FRAMES as f64);
    println!("  {name:<34}{with:.0} ns; plain {plain:.0} ns; {:.2} times", with / plain);
}

pub fn run() {
    println!("\nOne clip through an animator and bone matrices, with each piece");
    playback();
    after_sampling();
}

fn playback() {
    const GAITS: &[(f32, &Clip)] = &[(0.0, &clips::IDLE), (1.4, &clips::WALK), (4.0, &clips::RUN)];
    measure("locomotion, two clips", |animator, _| {
        animator[0].play(Locomotion::new(GAITS).with_parameter(black_box(2.0)), 0.0);
    });
    for (name, velocity) in
        [("blend space, three clips", [0.3, 0.4]), ("blend space, past its edge", [1.0, -1.0])]
    {
        measure(name, |animator, _| {
            animator[0].play(BlendSpace::new(STRAFE).with_parameter(black_box(velocity)), 0.0);
        });
    }
    measure("a second update, and its spans", |animator, _| {
        if !animator[0].is_playing(&moves::clips::JAB) {
            animator[0].restart(&moves::clips::JAB, 0.0);
        }
        black_box(animator.update(FRAME).fired().count());
    });
    measure("save", |animator, _| _ = black_box(animator.save()));
    let catalog = Catalog::new(hero::MODEL.clips());
    measure("save and restore", |animator, _| {
        animator.restore(&animator.save(), &catalog).unwrap()
    });

    for (name, inertial, every) in [
        ("cross-fading", false, 12),
        ("inertialising", true, 12),
        ("an idle inertializer", true, usize::MAX),
    ] {
        let (mut inertializer, mut frame) = (Inertializer::new(&hero::rest_pose()), 0);
        measure(name, |animator, pose| {
            frame += 1;
            if inertial {
                inertializer.begin(if frame % every == 1 { 0.2 } else { 0.0 });
                inertializer.apply(pose, FRAME);
            }
            animator[0].set_inertial(inertial);
            animator[0].play([&clips::WALK, &clips::RUN][frame / every % 2], 0.2);
        });
    }
}

fn after_sampling() {
    let (arm, target) = ([LEFT_ARM, LEFT_FORE_ARM, LEFT_HAND], [0.3, 1.3, 0.4]);
    measure("reach", |_, pose| _ = pose.reach(arm, black_box(target), None, 1.0));
    let limits = ReachLimits::NONE.with_bend(0.1, 2.5).with_swing(1.0);
    measure("reach within limits", |_, pose| {
        pose.reach_within(arm, black_box(target), None, 1.0, limits);
    });
    let (neck, ahead) = ([NECK, HEAD], [0.0, 1.0, 0.0]);
    measure("aim, two joints", |_, pose| _ = pose.aim(&neck, HEAD, ahead, black_box(target), 1.0));
    measure("aim within limits", |_, pose| {
        pose.aim_within(&neck, HEAD, ahead, black_box(target), 1.0, AimLimits::new(1.0, 0.5));
    });

    let bodies = BODIES.map(|joint| (joint, hero::rest_pose().model_matrix(joint).to_transform()));
    measure("ragdoll, eleven bodies", |_, pose| pose.set_model_transforms(black_box(&bodies), 0.5));

    let mut chain =
        SpringChain::new([LEFT_SHOULDER, LEFT_ARM, LEFT_FORE_ARM, LEFT_HAND], [0.0, 0.0, -0.1]);
    let colliders = [
        Collider::sphere([0.0, 1.7, 0.0], 0.15),
        Collider::capsule([0.0, 0.9, 0.0], [0.0, 1.3, 0.0], 0.2),
    ];
    measure("springs, four joints", |_, pose| {
        chain.update(pose, Transform::IDENTITY, black_box(&colliders), FRAME)
    });
}
