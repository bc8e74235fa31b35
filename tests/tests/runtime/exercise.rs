//! Does to a model all that a game might. The fuzzer shares it.

use std::hint::black_box;

use skin_runtime::gpu::{
    Blending, CpuPoser, Library, Member, PoseShader, RecordLayout, Records, Streams,
};
use skin_runtime::{
    Animator, BoneMatrix, Catalog, FootPlacement, Inertializer, Locomotion, Mask, Model, Playhead,
    Pose, Ray, Retargeter, SkinnedVertex, Springs, Transform,
};

pub fn exercise(model: &Model<'_>) {
    let skeleton = model.skeleton();
    let joints: Vec<_> = skeleton.joints().collect();
    let last = joints[joints.len() - 1];
    let mut masks = vec![Mask::subtree(joints[joints.len() / 2]), Mask::subtree(last)];
    masks.extend(model.masks().iter().take(4).map(|named| named.1));
    let (mut pose, mut library) = (Pose::new(skeleton), Library::new(skeleton));
    let mut members = Vec::new();
    for (clip, mask) in model.clips().iter().take(12).zip(masks.iter().cycle()) {
        for fraction in [0.0, 1.0, 0.37] {
            pose.sample(clip, clip.duration() * fraction);
        }
        pose.layer_in_model_space(clip, 0.2, mask, 0.6);
        let step = Playhead::new(clip).with_looping(true).update(0.05);
        black_box((step.fired().take(1000).count(), step.root_motion()));
        let (clip, mask) = (library.add_clip(clip), library.add_mask(mask));
        members.push(Member::new(Transform::IDENTITY, clip, 0.3).layer(clip, 0.1, mask, 0.5));
    }
    black_box(PoseShader::new(&library, Blending::Linear));
    let mut records = Records::new(RecordLayout::new(skeleton, Blending::DualQuat));
    CpuPoser::new(library).pose(&members, &mut records);
    animate(model, &masks, &mut pose);
    if let Some(humanoid) = model.humanoid() {
        Retargeter::new(&humanoid, &humanoid).with_foot_ik(true).apply(&pose.clone(), &mut pose);
    }
    if let Some((middle, upper)) =
        skeleton.parent(last).and_then(|middle| Some((middle, skeleton.parent(middle)?)))
    {
        pose.reach([upper, middle, last], [0.3; 3], Some([0.0, 0.0, 1.0]), 0.9);
        pose.aim(&[upper, middle], last, [0.0, 0.0, 1.0], [2.0; 3], 0.9);
    }
    for (expression, _) in skeleton.expressions().take(8) {
        pose.set_expression(expression, 0.7);
    }
    let (mut springs, mut feet) = (Springs::new(skeleton), FootPlacement::of(skeleton));
    for _ in 0..2 {
        springs.update(&mut pose, Transform::IDENTITY, 0.02);
        feet.iter_mut()
            .for_each(|feet| feet.update(&mut pose, Transform::IDENTITY, 0.02, |_| None));
    }
    skin(model, &pose);
}

fn animate(model: &Model<'_>, masks: &[Mask<'_>], pose: &mut Pose<'_>) {
    let [first, .., last] = *model.clips() else { return };
    let gaits = [(0.0, first), (1.0, last)];
    let mut animator = Animator::new([Mask::ALL, masks[masks.len() - 1]]);
    animator[0].play(last, 0.0);
    animator[1].play_once(first, 0.1, 0.1);
    animator.update(0.02);
    let _ = animator.restore(&animator.save(), &Catalog::new(model.clips()));
    animator[0].play(Locomotion::new(&gaits).with_parameter(0.4), 0.2);
    let mut inertializer = Inertializer::new(&Pose::new(model.skeleton()));
    for dt in [0.02, 0.1] {
        black_box(animator.update(dt).fired().take(1000).count());
        animator.apply(pose);
        inertializer.begin(0.2);
        inertializer.apply(pose, dt);
    }
}

fn skin(model: &Model<'_>, pose: &Pose<'_>) {
    let mut bones = vec![BoneMatrix::IDENTITY; model.skeleton().bone_count()];
    pose.bone_matrices(&mut bones);
    black_box(model.skeleton().bounds(&bones));
    let (ray, place) =
        (Ray { origin: [0.0, 0.5, 5.0], direction: [0.0, 0.0, -1.0] }, Transform::IDENTITY);
    black_box((pose.ragdoll_bodies(place).last(), pose.raycast(place, ray)));
    for mesh in model.meshes().iter().take(8) {
        black_box(pose.raycast_meshes(place, ray, &[mesh], &bones));
        let mut vertices = vec![SkinnedVertex::default(); mesh.vertex_count()];
        mesh.skin(&bones, pose.morph_weights(), &mut vertices);
        black_box((pose.shows(mesh), Streams::pack(mesh, 1 << 24).count()));
        for level in mesh.levels() {
            assert!(level.indices().iter().all(|index| (index as usize) < vertices.len()));
            for part in level.submeshes() {
                assert!(part.indices().end as usize <= level.indices().len());
                black_box(
                    pose.material(part.material())
                        .maps()
                        .filter_map(|map| map.texture().format().zip(map.texture().bc7()))
                        .count(),
                );
            }
        }
    }
}
