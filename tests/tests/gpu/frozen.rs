//! Crowds of the frozen fixtures, against poses that owe nothing to the CPU path.

use glam::{Vec3, Vec4};
use skin_runtime::wgpu_31::{
    ClipId, Crowd, CulledCrowd, GpuMesh, Library, MaskId, Member, Resident,
};
use skin_runtime::{Model, Transform};

use crate::culled::all_seeing;
use crate::device::{Gpu, both};
use crate::known_poses::{self, KnownPose, robot_at};
use crate::probe::Field;

pub mod worm {
    include!("../../fixtures/format-1/packed.rs");
}
pub mod robot {
    include!("../../fixtures/format-2/robot.rs");
}
pub mod robot_3 {
    include!("../../fixtures/format-3/robot.rs");
}

const ORIGIN: Transform = Transform::IDENTITY;

/// For each of `count` members, the positions that `draw` gives for all of the model's meshes.
fn drawn(
    gpu: &Gpu,
    model: &Model<'_>,
    count: usize,
    draw: impl Fn(&mut wgpu::RenderPass<'_>, usize),
) -> Vec<Vec<Vec3>> {
    let mut members = vec![Vec::new(); count];
    for (index, mesh) in model.meshes().iter().enumerate() {
        let vertices = mesh.vertex_count();
        let got = gpu.capture(Field::Position, vertices, 0..count, |pass| draw(pass, index));
        for (member, points) in members.iter_mut().zip(got.chunks(vertices)) {
            member.extend(points.iter().copied().map(Vec4::truncate));
        }
    }
    members
}

fn upload(gpu: &Gpu, model: &Model<'_>) -> Vec<GpuMesh> {
    model.meshes().iter().map(|mesh| GpuMesh::new(&gpu.skinning, mesh)).collect()
}

#[track_caller]
fn assert_crowd(
    gpu: &Gpu,
    model: &Model<'_>,
    library: Library<'_>,
    cases: Vec<(Member, KnownPose)>,
) {
    let (members, poses): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    let (mut crowd, meshes) = (Crowd::new(&gpu.skinning, library), upload(gpu, model));
    gpu.submit(|encoder| crowd.update(encoder, &members));
    let got =
        drawn(gpu, model, poses.len(), |pass, mesh| crowd.characters().draw(pass, &meshes[mesh]));
    poses.iter().zip(got).for_each(|(known, points)| known.assert_is(&points));
}

#[test]
fn members_take_the_known_poses_of_every_format() {
    for gpu in both() {
        for (model, json) in [
            (&worm::MODEL, include_str!("../../fixtures/format-1/poses.json")),
            (&robot::MODEL, include_str!("../../fixtures/format-2/poses.json")),
            (&robot_3::MODEL, include_str!("../../fixtures/format-2/poses.json")),
        ] {
            let mut library = Library::new(model.skeleton());
            let cases: Vec<_> = (known_poses::parse(json).into_iter())
                .filter_map(|known| {
                    let clip = library.add_clip(model.clip(known.clip.as_ref()?).unwrap());
                    Some((Member::new(ORIGIN, clip, known.time), known))
                })
                .collect();
            assert!(cases.len() >= 9);
            assert_crowd(gpu, model, library, cases);
        }
    }
}

struct Ids {
    /// Its head is at rest, then at 40 degrees from 0.5 s, and at 80 degrees at 1 s.
    steps: ClipId,
    wave: ClipId,
    wave_added: ClipId,
    upper_body: MaskId,
    /// It leaves the head out.
    arm: MaskId,
}

fn robot_library() -> (Library<'static>, Ids) {
    use robot::{clips, masks};
    let mut library = Library::new(&robot::SKELETON);
    let [steps, wave, wave_added] =
        [&clips::STEPS, &clips::WAVE, &clips::WAVE_ADDED].map(|clip| library.add_clip(clip));
    let [upper_body, arm] = [masks::UPPER_BODY, masks::ARM].map(|mask| library.add_mask(&mask));
    (library, Ids { steps, wave, wave_added, upper_body, arm })
}

#[test]
fn fades_masks_and_additive_clips_give_known_poses() {
    for gpu in both() {
        let (library, Ids { steps, wave, wave_added, upper_body, arm }) = robot_library();
        let at_rest = Member::new(ORIGIN, steps, 0.0);
        let halfway = || robot_at(Some("steps"), 0.51);
        let cases = vec![
            (at_rest.blend(steps, 1.0, 0.5), halfway()),
            (at_rest.layer(steps, 1.0, upper_body, 0.5), halfway()),
            (at_rest.layer(steps, 1.0, arm, 1.0), robot_at(None, 0.0)),
            (at_rest.blend(wave_added, 1.5, 1.0), robot_at(Some("wave"), 1.5)),
            (at_rest.blend(steps, 1.0, 1.0).blend(wave, 0.41, 1.0), robot_at(Some("wave"), 0.41)),
        ];
        assert_crowd(gpu, &robot::MODEL, library, cases);
    }
}

#[test]
fn residents_play_on_to_known_poses() {
    for gpu in both() {
        let (library, Ids { steps, wave, .. }) = robot_library();
        let meshes = upload(gpu, &robot::MODEL);
        let mut crowd = CulledCrowd::new(&gpu.culling, library, &Vec::from_iter(&meshes), 1);
        // After 1 s: round the end of its 2 s, backwards, and at the end of a fade.
        crowd.insert(Resident::new(ORIGIN, wave, 1.41));
        crowd.insert(Resident::new(ORIGIN, wave, 0.0).with_speed(-0.5));
        crowd.insert(Resident::new(ORIGIN, steps, 0.7).fade(wave, 0.5, 0.9));
        crowd.advance(1.0);
        gpu.submit(|encoder| crowd.update(encoder, &[all_seeing()]));
        let got = drawn(gpu, &robot::MODEL, 3, |pass, mesh| {
            pass.set_pipeline(&gpu.probe.culled);
            crowd.draw(pass, 0, &meshes[mesh]);
        });
        for (time, points) in [0.41, 1.5, 1.5].into_iter().zip(got) {
            robot_at(Some("wave"), time).assert_is(&points);
        }
    }
}
