//! A crowd's poses are those of `Pose::sample` and `Pose::layer`.

use headerify::Config;
use skin_runtime::wgpu_31::{Blending, ClipId, Crowd, GpuMesh, Library, MaskId, Member};
use skin_runtime::{
    Animator, BlendSpace, BoneMatrix, Locomotion, Mask, Model, Playhead, Pose, Source,
};

use crate::device::{DEFAULT, Gpu, TIGHT, WEBGL2};
use crate::expected::{Posed, assert_draws, assert_draws_range, placement};
use crate::frozen::{robot, worm};
use crate::probe::Field;
use crate::rig::Rig;

/// Gives each character other clips, times, masks and weights, on the GPU and on the CPU.
struct Script<'a> {
    model: &'a Model<'a>,
    blending: Blending,
    clips: Vec<ClipId>,
    masks: Vec<(MaskId, Vec<f32>)>,
    /// For every third character.
    allowed_error: f32,
}

struct Step {
    clip: usize,
    time: f32,
    /// `None` is a fade.
    mask: Option<usize>,
    weight: f32,
}

impl<'a> Script<'a> {
    fn new(gpu: &Gpu, model: &'a Model<'a>, blending: Blending) -> (Self, Crowd) {
        let skeleton = model.skeleton();
        let mut library = Library::new(skeleton);
        let clips = model.clips().iter().map(|clip| library.add_clip(clip)).collect();
        let joint = |index| skeleton.joints().nth(index % skeleton.joint_count()).unwrap();
        let feathered: Vec<_> = skeleton.joints().map(|j| (j.index() % 5) as f32 / 4.0).collect();
        let except = [joint(3)];
        let masks =
            [Mask::subtree(joint(1)).except(&except), Mask::weights(&feathered)].map(|mask| {
                (library.add_mask(&mask), skeleton.joints().map(|j| mask.weight(j)).collect())
            });
        let crowd = Crowd::with_blending(&gpu.skinning, library, blending);
        (Self { model, blending, clips, masks: masks.into(), allowed_error: 0.0 }, crowd)
    }

    /// The first is the clip that is sampled.
    fn steps(&self, character: usize) -> impl Iterator<Item = Step> {
        const EDGES: [f32; 7] = [0.0, 0.5, 1.0, -1.0, 9.0, f32::NAN, f32::INFINITY];
        (0..1 + character % 4).map(move |step| {
            let pick = (character * 4 + step).wrapping_mul(0x9e37_79b1) >> 8;
            let number = |pick: usize| match pick % 3 {
                0 => EDGES[pick / 3 % EDGES.len()],
                _ => (pick % 997) as f32 / 997.0,
            };
            let (clip, mask) = (pick % self.clips.len(), (pick / 11 % 3).checked_sub(1));
            Step { clip, time: number(pick / 37), mask, weight: number(pick / 101) }
        })
    }

    fn allowed_error(&self, character: usize) -> f32 {
        if character.is_multiple_of(3) { self.allowed_error } else { 0.0 }
    }

    fn member(&self, character: usize) -> Member {
        let mut steps = self.steps(character);
        let first = steps.next().unwrap();
        let member = Member::new(placement(character), self.clips[first.clip], first.time)
            .with_allowed_error(self.allowed_error(character));
        steps.fold(member, |member, Step { clip, time, mask, weight }| match mask {
            Some(mask) => member.layer(self.clips[clip], time, self.masks[mask].0, weight),
            None => member.blend(self.clips[clip], time, weight),
        })
    }

    fn posed(&self, character: usize) -> Posed {
        let (mut pose, clips) = (Pose::new(self.model.skeleton()), self.model.clips());
        let mut steps = self.steps(character);
        let first = steps.next().unwrap();
        pose.set_allowed_error(self.allowed_error(character));
        pose.sample(clips[first.clip], first.time);
        for Step { clip, time, mask, weight } in steps {
            let mask = mask.map_or(Mask::ALL, |mask| Mask::weights(&self.masks[mask].1));
            pose.layer(clips[clip], time, &mask, weight);
        }
        Posed::new(&pose, placement(character), self.blending)
    }

    fn update(&self, gpu: &Gpu, crowd: &mut Crowd, characters: impl Iterator<Item = usize>) {
        let members: Vec<_> = characters.map(|character| self.member(character)).collect();
        gpu.submit(|encoder| crowd.update(encoder, &members));
    }
}

/// Poses a few, then a full crowd, and then a smaller one in its place.
#[track_caller]
fn check_model(gpu: &Gpu, model: &Model<'_>, count: usize, blending: Blending) {
    assert!(model.clips().iter().any(|clip| clip.is_additive()));
    let (script, mut crowd) = Script::new(gpu, model, blending);
    for characters in [0..2, 0..count, count..count + count / 2] {
        script.update(gpu, &mut crowd, characters.clone());
        let cast: Vec<_> = characters.map(|character| script.posed(character)).collect();
        assert_draws(gpu, model, crowd.characters(), &cast, &[Field::Position, Field::Normal]);
    }
}

#[track_caller]
fn check(gpu: &Gpu, rig: Rig, count: usize, blending: Blending) {
    rig.bake().with_model(|model| {
        let skeleton = model.skeleton();
        assert!(skeleton.joint_count() >= rig.joints);
        assert_eq!(skeleton.bone_count() > skeleton.joint_count(), rig.extra_bones);
        check_model(gpu, model, count, blending);
    });
}

fn with_sample_character(test: impl FnOnce(&Model<'_>)) {
    let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/assets/hero.toml");
    Config::new(manifest).bake().unwrap().with_model(test);
}

#[test]
fn fades_layers_and_additive_clips_match() {
    check(&DEFAULT, Rig::PLAIN, 200, Blending::Linear);
}

#[test]
fn small_joints_are_left_out_as_on_the_cpu() {
    let check = |model: &Model<'_>| {
        let (mut script, mut crowd) = Script::new(&DEFAULT, model, Blending::Linear);
        let bones = |script: &Script| {
            let (mut pose, mut bones) = (
                Pose::new(model.skeleton()),
                vec![BoneMatrix::IDENTITY; model.skeleton().bone_count()],
            );
            pose.set_allowed_error(script.allowed_error);
            pose.sample(model.clips()[0], 0.4);
            pose.bone_matrices(&mut bones);
            bones
        };
        let (whole, mut left_out) = (bones(&script), Vec::new());
        for allowed_error in [0.25, 1.0, 4.0, 64.0] {
            script.allowed_error = allowed_error;
            left_out.push(bones(&script).iter().zip(&whole).filter(|(a, b)| a != b).count());
            script.update(&DEFAULT, &mut crowd, 0..12);
            let cast: Vec<_> = (0..12).map(|character| script.posed(character)).collect();
            assert_draws(&DEFAULT, model, crowd.characters(), &cast, &[Field::Position]);
        }
        assert!(left_out[0] < left_out[3], "{left_out:?}");
    };
    with_sample_character(check);
    for joints in [40, 600] {
        Rig { joints, extra_bones: false, ..Rig::EVERYTHING }.bake().with_model(check);
    }
}

#[test]
fn shear_scale_morphs_and_extra_bones_match() {
    check(&DEFAULT, Rig::EVERYTHING, 200, Blending::Linear);
}

#[test]
fn clips_of_every_format_match_in_one_crowd() {
    for (manifest, stored) in
        [("format-1/worm.toml", &worm::MODEL), ("format-2/robot.toml", &robot::MODEL)]
    {
        let manifest = format!("{}/fixtures/{manifest}", env!("CARGO_MANIFEST_DIR"));
        Config::new(manifest).bake().unwrap().with_model(|new| {
            let clips = [stored.clips(), new.clips()].concat();
            for model in [stored, new] {
                check_model(
                    &DEFAULT,
                    &Model::new(model.skeleton(), model.meshes(), &clips),
                    200,
                    Blending::Linear,
                );
            }
        });
    }
}

#[test]
fn clips_of_many_windows_and_of_many_bits_match() {
    // 300 keys that turn far need more samples than a window holds.
    let long = Rig::PLAIN.bake_with(300, |config| config);
    let exact = Rig::PLAIN.bake_with(5, |config| config.max_error(5e-5));
    for baked in [long, exact] {
        baked.with_model(|model| check_model(&DEFAULT, model, 200, Blending::Linear));
    }
}

#[test]
fn dual_quaternions_match() {
    check(&DEFAULT, Rig::EVERYTHING, 200, Blending::DualQuat);
}

#[test]
fn skeletons_of_any_size_match() {
    for joints in [1, 2, 8, 129, 256, 257] {
        check(&DEFAULT, Rig { joints, ..Rig::PLAIN }, 20, Blending::Linear);
    }
}

#[test]
fn chain_through_three_workgroups_of_joints_matches() {
    check(
        &DEFAULT,
        Rig { joints: 600, chain: true, triangles: 1, ..Rig::PLAIN },
        12,
        Blending::Linear,
    );
}

#[test]
fn large_skeleton_with_everything_matches() {
    for blending in [Blending::Linear, Blending::DualQuat] {
        check(&DEFAULT, Rig { joints: 300, triangles: 1, ..Rig::EVERYTHING }, 12, blending);
    }
}

#[test]
fn sample_character_matches() {
    with_sample_character(|model| check_model(&DEFAULT, model, 40, Blending::Linear));
}

#[test]
fn device_without_compute_gives_the_same_poses() {
    for blending in [Blending::Linear, Blending::DualQuat] {
        check(&WEBGL2, Rig::EVERYTHING, 100, blending);
    }
}

#[test]
fn crowd_spans_bindings() {
    check(&TIGHT, Rig { joints: 16, ..Rig::EVERYTHING }, 150, Blending::Linear);
}

#[test]
fn crowd_spans_dispatches() {
    check(&TIGHT, Rig { joints: 2, ..Rig::PLAIN }, 2000, Blending::Linear);
}

#[test]
fn crowd_larger_than_a_default_binding_matches_at_the_seam_and_the_end() {
    with_sample_character(|model| {
        let (gpu, count) = (&*DEFAULT, 70_000);
        let seam = (128 << 20) / ((model.skeleton().bone_count() + 1) * 48);
        let (script, mut crowd) = Script::new(gpu, model, Blending::Linear);
        script.update(gpu, &mut crowd, 0..count);
        for range in [seam - 4..seam + 4, count - 4..count] {
            assert_draws_range(gpu, model.meshes()[0], crowd.characters(), range, |i| {
                script.posed(i)
            });
        }
    });
}

#[test]
fn empty_crowd_draws_nothing() {
    Rig::PLAIN.bake().with_model(|model| {
        for (gpu, before) in [(&*DEFAULT, 0), (&DEFAULT, 3), (&WEBGL2, 0), (&WEBGL2, 3)] {
            let (script, mut crowd) = Script::new(gpu, model, Blending::Linear);
            script.update(gpu, &mut crowd, 0..before);
            script.update(gpu, &mut crowd, 0..0);
            let mesh = GpuMesh::new(&gpu.skinning, model.meshes()[0]);
            let got =
                gpu.capture(Field::Position, 9, 0..1, |pass| crowd.characters().draw(pass, &mesh));
            assert_eq!(got, [glam::Vec4::ZERO; 9]);
        }
    });
}

#[test]
fn members_show_what_playheads_locomotions_and_blend_spaces_play() {
    use hero::clips::{IDLE, RUN, WALK};
    let line = [(0.0, &IDLE), (1.4, &WALK), (4.0, &RUN)];
    let plane = [([0.0, 0.0], &IDLE), ([1.0, 1.0], &WALK), ([0.0, 4.0], &RUN)];
    let sources: [Source; 3] = [
        Playhead::new(&RUN).with_time(0.3).into(),
        Locomotion::new(&line).with_parameter(2.0).with_phase(0.4).into(),
        BlendSpace::new(&plane).with_parameter([0.3, 1.5]).with_phase(0.7).into(),
    ];
    let posed = |index: usize| {
        let (mut animator, mut pose) = (Animator::new([Mask::ALL]), hero::rest_pose());
        animator[0].play(sources[index], 0.0);
        animator.apply(&mut pose);
        Posed::new(&pose, placement(index), Blending::Linear)
    };
    let cast = [0, 1, 2].map(posed);
    for gpu in [&*DEFAULT, &*WEBGL2] {
        let mut library = Library::new(&hero::SKELETON);
        hero::MODEL.clips().iter().for_each(|clip| _ = library.add_clip(clip));
        let ids = library.clip_ids();
        let mut crowd = Crowd::new(&gpu.skinning, library);
        let members =
            [0, 1, 2].map(|index| Member::playing(placement(index), sources[index], &ids));
        gpu.submit(|encoder| crowd.update(encoder, &members));
        assert_draws(gpu, &hero::MODEL, crowd.characters(), &cast, &[Field::Position]);
    }
}

#[test]
fn a_fourth_layer_drops_the_lightest() {
    let clip = Library::new(&hero::SKELETON).add_clip(&hero::clips::RUN);
    let member = |weights: &[f32]| {
        let first = Member::new(placement(0), clip, 0.0);
        weights.iter().fold(first, |member, &weight| member.blend(clip, weight, weight))
    };
    assert_eq!(member(&[0.5, 0.1, 0.3, 0.2]), member(&[0.5, 0.3, 0.2]));
    assert_eq!(member(&[0.5, 0.2, 0.3, 0.1]), member(&[0.5, 0.2, 0.3]));
}
