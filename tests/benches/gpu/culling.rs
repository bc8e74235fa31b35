//! A culled crowd with levels of detail, against a `Crowd` of the same members.

use std::time::Instant;

use fastrand::Rng;
use glam::camera::rh::{proj::directx::perspective_infinite_reverse, view::look_at_mat4};
use glam::{Mat4, Quat, Vec3};
use skin_runtime::wgpu_31::{
    ClipId, Crowd, CulledCrowd, Culling, GpuMesh, Library, Member, Resident, Skinning, View,
};
use skin_runtime::{Model, Transform};

use crate::drawing::{FORMATS, SIZE, begin, pipeline, target};
use crate::timer::{Timer, median};

/// The side of the square field, in metres. It has a square metre for each of 100,000.
const FIELD: f32 = 316.0;
const DT: f32 = 1.0 / 60.0;

/// From 10 m above the middle of one side, with 60 degrees from top to bottom.
fn camera() -> Mat4 {
    let view = look_at_mat4(Vec3::Y * 10.0, Vec3::NEG_Z * 40.0, Vec3::Y);
    perspective_infinite_reverse(60_f32.to_radians(), SIZE[0] as f32 / SIZE[1] as f32, 0.5) * view
}

/// What a game keeps of one member.
#[derive(Clone, Copy)]
struct Actor {
    placement: Transform,
    clip: usize,
    time: f32,
}

/// The same actors in both kinds of crowd.
struct Crowds<'a> {
    timer: &'a Timer,
    meshes: Vec<GpuMesh>,
    targets: [wgpu::TextureView; 2],
    whole: Whole,
    culled: Culled,
}

struct Whole {
    actors: Vec<Actor>,
    clips: Vec<ClipId>,
    members: Vec<Member>,
    crowd: Crowd,
    pipeline: wgpu::RenderPipeline,
}

struct Culled {
    actors: Vec<Actor>,
    clips: Vec<ClipId>,
    random: Rng,
    view: View,
    crowd: CulledCrowd,
    pipeline: wgpu::RenderPipeline,
}

impl Whole {
    /// Every member's time changes, so every member is sent.
    fn update(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.members.clear();
        self.members.extend(self.actors.iter_mut().map(|actor| {
            let clip = self.clips[actor.clip];
            actor.time = clip.wrap(actor.time + DT);
            Member::new(actor.placement, clip, actor.time)
        }));
        self.crowd.update(encoder, &self.members);
    }

    fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        meshes: &[GpuMesh],
        targets: &[wgpu::TextureView; 2],
    ) {
        let mut pass = begin(encoder, targets, &self.pipeline);
        meshes.iter().for_each(|mesh| self.crowd.characters().draw(&mut pass, mesh));
    }
}

impl Culled {
    /// One member in a hundred starts its clip again.
    fn update(&mut self, encoder: &mut wgpu::CommandEncoder) {
        for _ in 0..self.actors.len().div_ceil(100) {
            let index = self.random.usize(..self.actors.len());
            let Actor { placement, clip, time } = self.actors[index];
            self.crowd.set(index, Resident::new(placement, self.clips[clip], time));
        }
        self.crowd.advance(DT);
        self.crowd.update(encoder, &[self.view]);
    }

    fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        meshes: &[GpuMesh],
        targets: &[wgpu::TextureView; 2],
    ) {
        let mut pass = begin(encoder, targets, &self.pipeline);
        meshes.iter().for_each(|mesh| self.crowd.draw(&mut pass, 0, mesh));
    }
}

impl<'a> Crowds<'a> {
    fn new(timer: &'a Timer, model: &Model<'_>, count: usize) -> Self {
        let mut random = Rng::with_seed(1);
        let actor = |_| {
            let translation = [(random.f32() - 0.5) * FIELD, 0.0, -random.f32() * FIELD];
            let rotation = Quat::from_rotation_y(random.f32() * 7.0).into();
            let placement = Transform { rotation, ..Transform::from_translation(translation) };
            Actor { placement, clip: random.usize(..model.clips().len()), time: random.f32() }
        };
        let actors: Vec<_> = (0..count).map(actor).collect();
        let (skinning, culling) = (&timer.skinning, Culling::new(&timer.skinning));
        let meshes: Vec<_> =
            model.meshes().iter().map(|mesh| GpuMesh::new(skinning, mesh)).collect();
        let library = || {
            let mut library = Library::new(model.skeleton());
            let clips: Vec<_> = model.clips().iter().map(|clip| library.add_clip(clip)).collect();
            (library, clips)
        };
        let numbers = format!("{:?}", camera().to_cols_array()).replace(['[', ']'], "");
        let source = format!(
            "const CAMERA = mat4x4f({numbers});{}{}",
            include_str!("culling.wgsl"),
            include_str!("drawing.wgsl")
        );
        let pipeline = |module: wgpu::ShaderModule, layout| {
            pipeline(timer, &module, "seen", &[Some(layout)], &[Some(Skinning::VERTEX_LAYOUT)])
        };

        let (own, clips) = library();
        let whole = Whole {
            actors: actors.clone(),
            clips,
            members: Vec::new(),
            crowd: Crowd::new(skinning, own),
            pipeline: pipeline(skinning.shader(&source), skinning.bind_group_layout()),
        };
        let (own, clips) = library();
        let mut crowd = CulledCrowd::new(&culling, own, &meshes.iter().collect::<Vec<_>>(), 1);
        for actor in &actors {
            crowd.insert(Resident::new(actor.placement, clips[actor.clip], actor.time));
        }
        let view = View::new(camera().to_cols_array_2d(), SIZE);
        let pipeline = pipeline(culling.shader(&source), culling.bind_group_layout());
        let culled = Culled { actors, clips, random, view, crowd, pipeline };
        let targets = FORMATS.map(|format| target(&timer.device, format));
        Self { timer, meshes, targets, whole, culled }
    }
}

/// The GPU's time for a whole frame.
pub fn measure_frame(timer: &Timer, model: &Model<'_>, count: usize) {
    let Crowds { timer, meshes, targets, mut whole, mut culled } = Crowds::new(timer, model, count);
    let visible = culled.crowd.count(&culled.view);
    let [before, after] = timer.compare([
        &mut |encoder| {
            whole.update(encoder);
            whole.draw(encoder, &meshes, &targets);
        },
        &mut |encoder| {
            culled.update(encoder);
            culled.draw(encoder, &meshes, &targets);
        },
    ]);
    let each: usize = model.meshes().iter().map(|mesh| mesh.indices().len() / 3).sum();
    println!(
        "\nA frame of {count} characters of {each} triangles, of which {} are in view, with a pixel of error",
        visible.members
    );
    println!("whole  {:>10.3} ms {:>12} triangles", before.gpu, each * count);
    println!("culled {:>10.3} ms {:>12} triangles", after.gpu, visible.triangles);
    println!("It is {:.1} times as fast. Target: 20 times.", before.gpu / after.gpu);
}

/// The CPU's time to change the members and to record a frame's commands. Only the uploads are
/// submitted: on a software adapter, the commands would take this same CPU and empty its caches.
pub fn measure_cpu(timer: &Timer, model: &Model<'_>, count: usize) {
    let Crowds { timer, meshes, targets, mut whole, mut culled } = Crowds::new(timer, model, count);
    let time = |record: &mut dyn FnMut(&mut wgpu::CommandEncoder, &mut wgpu::CommandEncoder)| {
        let [mut update, mut draw] =
            [(); 2].map(|()| timer.device.create_command_encoder(&Default::default()));
        let start = Instant::now();
        record(&mut update, &mut draw);
        let _commands = [update, draw].map(wgpu::CommandEncoder::finish);
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        timer.queue.submit([]);
        timer.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        milliseconds
    };
    let round = |_| {
        let before = time(&mut |update, draw| {
            whole.update(update);
            whole.draw(draw, &meshes, &targets);
        });
        let after = time(&mut |update, draw| {
            culled.update(update);
            culled.draw(draw, &meshes, &targets);
        });
        [before, after]
    };
    // The first round makes the buffers.
    let rounds: Vec<_> = (0..100).map(round).skip(1).collect();
    let [before, after] = [0, 1].map(|way| median(rounds.iter().map(|round| round[way])));
    println!("\nThe CPU's time a frame, for {count} members of which 1% change");
    println!("whole  {before:>10.3} ms");
    println!("culled {after:>10.3} ms");
    println!("It takes 1/{:.1} of the time. Target: a twentieth.", before / after);
}
