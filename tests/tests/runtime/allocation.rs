//! A frame allocates nothing.

use std::hint::black_box;

use hero::{clips, joints::*, meshes::BODY};
use skin_runtime::{
    Animator, BlendSpace, BoneMatrix, Catalog, Collider, DualQuatBone, FootPlacement, Inertializer,
    Locomotion, Mask, Ray, SkinnedVertex, SpringChain, Transform,
};

#[test]
fn the_counter_sees_an_allocation() {
    assert_eq!(allocation_counter::measure(|| drop(black_box(Box::new(1)))).count_total, 1);
}

#[test]
fn playing_a_character_allocates_nothing() {
    let mut vertices = vec![SkinnedVertex::default(); BODY.vertex_count()];
    let counted = allocation_counter::measure(|| {
        let gaits = [(0.0, &clips::IDLE), (1.4, &clips::WALK), (4.0, &clips::RUN)];
        let mut animator = Animator::new([Mask::ALL, hero::masks::UPPER_BODY, Mask::ALL]);
        animator[1].set_model_space(true);
        animator[2].play(&clips::BREATHE, 0.0);
        let mut pose = hero::rest_pose();
        let mut bones = [BoneMatrix::IDENTITY; hero::BONE_COUNT];
        let mut dual = [DualQuatBone::IDENTITY; hero::BONE_COUNT];
        for frame in 0..20 {
            animator[0].play(Locomotion::new(&gaits).with_parameter(frame as f32 / 5.0), 0.2);
            animator[1].play_once(&clips::SHOOT, 0.2, 0.2);
            let step = animator.update(0.06);
            black_box((step.root_motion(), step.events().count()));
            animator.apply(&mut pose);
            pose.blend(&hero::rest_pose(), &Mask::ALL, 0.1);
            pose.reach([LEFT_UP_LEG, LEFT_LEG, LEFT_FOOT], [0.0; 3], None, 1.0);
            pose.aim(&[SPINE1, SPINE2], MUZZLE, [0.0, 0.0, -1.0], [3.0; 3], 1.0);
            pose.bone_matrices(&mut bones);
            pose.dual_quat_bones(&mut dual);
            BODY.skin(&bones, pose.morph_weights(), &mut vertices);
            BODY.skin_dual_quat(&dual, pose.morph_weights(), &mut vertices);
            let ray = Ray { origin: [0.0, 1.0, 5.0], direction: [0.0, 0.0, -1.0] };
            black_box((
                pose.raycast(Transform::IDENTITY, ray),
                pose.raycast_meshes(Transform::IDENTITY, ray, &[&BODY], &bones),
            ));
            black_box((pose.ragdoll_bodies(Transform::IDENTITY).last(), step.finished().count()));
            FootPlacement::of(&hero::SKELETON).unwrap().update(
                &mut pose,
                Transform::IDENTITY,
                0.06,
                |_| None,
            );
            black_box((hero::SKELETON.bounds(&bones), hero::run_and_shoot(0.1, 0.2)));
        }
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn blend_spaces_transitions_saves_ragdolls_and_springs_allocate_nothing() {
    let counted = allocation_counter::measure(|| {
        let gaits =
            [([0.0, 0.0], &clips::IDLE), ([1.0, 1.0], &clips::WALK), ([0.0, 4.0], &clips::RUN)];
        let (mut animator, mut pose) = (Animator::new([Mask::ALL]), hero::rest_pose());
        animator[0].set_inertial(true);
        let (mut inertializer, mut arm) =
            (Inertializer::new(&pose), SpringChain::new([LEFT_ARM], [0.1; 3]));
        let blends = [BlendSpace::new(&gaits).into()];
        for frame in 0..20 {
            animator[0].restart(BlendSpace::new(&gaits).with_parameter([0.2, frame as f32]), 0.2);
            let step = animator.update_with(hero::MODEL.clips(), 0.06);
            inertializer.begin(step.inertial_fade());
            black_box(step.fired().count());
            animator.restore(&animator.save(), &Catalog::new(&[]).with_blends(&blends)).unwrap();
            animator.apply(&mut pose);
            inertializer.apply(&mut pose, 0.06);
            pose.set_model_transforms(&[(HEAD, Transform::IDENTITY)], 0.5);
            arm.update(&mut pose, Transform::IDENTITY, &[Collider::sphere([0.0; 3], 1.0)], 0.06);
        }
    });
    assert_eq!(counted.count_total, 0);
}
