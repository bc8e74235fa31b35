//! What a frame asks of wgpu, from its own log.

use std::cell::RefCell;

use skin_runtime::wgpu_31::{Blending, Characters, Crowd, GpuMesh, Library, Member, Resident};
use skin_runtime::{BoneMatrix, Pose};

use crate::culled::{Stage, all_seeing};
use crate::device::{DEFAULT, Gpu, WEBGL2};
use crate::probe::Field;
use crate::rig::Rig;

const COUNT: usize = 500;

thread_local! {
    static CALLS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

struct Recorder;

impl log::Log for Recorder {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.target().starts_with("wgpu_core")
    }

    fn log(&self, record: &log::Record<'_>) {
        if self.enabled(record.metadata()) {
            // wgpu also logs while a thread ends.
            _ = CALLS.try_with(|calls| calls.borrow_mut().push(record.args().to_string()));
        }
    }

    fn flush(&self) {}
}

/// The calls of `work` that start with one of `prefixes`.
fn calls(prefixes: &[&str], work: impl FnOnce()) -> Vec<String> {
    _ = log::set_logger(&Recorder);
    log::set_max_level(log::LevelFilter::Trace);
    let before = CALLS.with_borrow(Vec::len);
    work();
    let wanted = |call: &&String| prefixes.iter().any(|prefix| call.starts_with(prefix));
    CALLS.with_borrow(|calls| calls[before..].iter().filter(wanted).cloned().collect())
}

const COSTLY: &[&str] = &[
    "Queue::write",
    "Queue::create_staging",
    "Device::create_b",
    "Device::create_t",
    "ComputePass::dispatch",
];

#[track_caller]
fn assert_one_draw_a_submesh(gpu: &Gpu, characters: &Characters, mesh: &GpuMesh) {
    let draw = |pass: &mut wgpu::RenderPass<'_>| {
        characters.draw_submesh(pass, mesh, 0, ..);
        let made = calls(COSTLY, || characters.draw_submesh(pass, mesh, 1, ..));
        assert_eq!(made, [""; 0]);
    };
    let draws = calls(&["RenderPass::draw"], || _ = gpu.capture(Field::Position, 1, 0..1, draw));
    let instances: Vec<_> = draws.iter().map(|draw| draw.split(' ').nth(2).unwrap()).collect();
    assert_eq!(instances, [&COUNT.to_string(); 2]);
}

#[test]
fn frame_is_one_write_and_one_instanced_draw_a_submesh() {
    Rig::EVERYTHING.bake().with_model(|model| {
        for (gpu, write) in [(&*DEFAULT, "Queue::write_buffer"), (&WEBGL2, "Queue::write_texture")]
        {
            let (pose, skinning) = (Pose::new(model.skeleton()), &gpu.skinning);
            let mut characters = Characters::new(skinning, model.skeleton());
            let mut frame = || {
                (0..COUNT).for_each(|_| characters.push(&pose, BoneMatrix::IDENTITY));
                characters.upload();
            };
            frame();
            assert_eq!(calls(COSTLY, frame), [write]);
            assert_one_draw_a_submesh(gpu, &characters, &GpuMesh::new(skinning, model.meshes()[0]));
        }
    });
}

#[test]
fn crowd_frame_is_one_write_of_96_bytes_a_member_and_one_dispatch() {
    Rig::EVERYTHING.bake().with_model(|model| {
        let (gpu, mut library) = (&*DEFAULT, Library::new(model.skeleton()));
        let members =
            [Member::new(BoneMatrix::IDENTITY, library.add_clip(model.clips()[0]), 0.0); COUNT];
        assert_eq!(size_of_val(&members), 96 * COUNT);
        let mut crowd = Crowd::new(&gpu.skinning, library);
        let mut frame = || gpu.submit(|encoder| crowd.update(encoder, &members));
        frame();
        let made = calls(COSTLY, frame);
        let names: Vec<_> = made.iter().map(|call| call.split(' ').next().unwrap()).collect();
        assert_eq!(names, ["Queue::create_staging_buffer", "ComputePass::dispatch"]);
        assert_one_draw_a_submesh(
            gpu,
            crowd.characters(),
            &GpuMesh::new(&gpu.skinning, model.meshes()[0]),
        );
    });
}

#[test]
fn culled_crowd_frame_writes_its_views_and_then_only_what_changed() {
    Rig::PLAIN.bake().with_model(|model| {
        let mut stage = Stage::new(&DEFAULT, model, Blending::Linear);
        let member = Resident::new(BoneMatrix::IDENTITY, stage.clips[0], 0.0);
        (0..COUNT).for_each(|_| _ = stage.crowd.insert(member));
        stage.update(&[all_seeing()]);
        let uploads = &COSTLY[..4];
        assert_eq!(calls(uploads, || stage.update(&[all_seeing()])), ["Queue::write_buffer"]);

        stage.crowd.set(7, member);
        let made = calls(uploads, || stage.update(&[all_seeing()]));
        let names: Vec<_> = made.iter().map(|call| call.split(' ').next().unwrap()).collect();
        assert_eq!(names, ["Queue::create_staging_buffer", "Queue::write_buffer"]);
    });
}
