//! One frame of the crowd, in each of the four modes.

use std::fmt;
use std::time::{Duration, Instant};

use fastrand::Rng;
use skin_render::{Canvas, Gpu, Input};
use skin_runtime::wgpu_31::{
    Characters, Crowd, CulledCrowd, Culling, Library, Member, Skinning, View,
};

use crate::actor::{Actor, Ids, field_radius};
use crate::cpu_skinning::CpuSkinning;
use crate::hero;
use crate::stage::{MESHES, Stage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Uploads 24 bytes a vertex.
    CpuSkinning,
    /// Uploads 48 bytes a bone.
    GpuSkinning,
    /// Uploads 96 bytes a character.
    GpuPosing,
    /// Uploads only the characters that change, and draws only what shows.
    GpuCulling,
}

impl Mode {
    pub const ALL: [Self; 4] =
        [Self::CpuSkinning, Self::GpuSkinning, Self::GpuPosing, Self::GpuCulling];
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::CpuSkinning => "CPU skinning",
            Self::GpuSkinning => "GPU skinning",
            Self::GpuPosing => "GPU posing",
            Self::GpuCulling => "GPU culling",
        })
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Times {
    /// Until the GPU has drawn the frame. It leaves out any wait for the display.
    pub frame: Duration,
    /// The part in which one core animated the characters and handed them to wgpu.
    animation: Duration,
}

impl Times {
    pub fn median(times: &mut [Self]) -> Self {
        *times.select_nth_unstable(times.len() / 2).1
    }
}

impl fmt::Display for Times {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [frame, animation] = [self.frame, self.animation].map(|time| time.as_secs_f64() * 1e3);
        write!(f, "{frame:.1} ms a frame, {animation:.2} ms of it animating on the CPU")
    }
}

pub struct Show {
    gpu: Gpu,
    stage: Stage,
    actors: Vec<Actor>,
    random: Rng,
    cpu_skinning: CpuSkinning,
    characters: Characters,
    crowd: Crowd,
    ids: Ids,
    members: Vec<Member>,
    culled: Culled,
}

struct Culled {
    crowd: CulledCrowd,
    ids: Ids,
    /// For each actor, whether the crowd has yet to hear of a change.
    is_stale: Vec<bool>,
    /// In pixels.
    max_error: f32,
    view: Option<View>,
}

impl Show {
    pub fn new(gpu: &Gpu, count: usize, max_error: f32) -> Self {
        let skinning = Skinning::new(gpu.device(), gpu.queue(), 1);
        let culling = Culling::new(&skinning);
        let stage = Stage::new(gpu, &skinning, &culling, count);
        let mut random = Rng::with_seed(1);
        let actors: Vec<_> = (0..count).map(|index| Actor::new(index, &mut random)).collect();

        let mut library = Library::new(&hero::SKELETON);
        let ids = Ids::new(&mut library);
        let mut crowd = CulledCrowd::new(&culling, library, &stage.gpu_meshes(), 1);
        for actor in &actors {
            crowd.insert(actor.resident(&ids));
        }
        let culled = Culled { crowd, ids, is_stale: vec![false; count], max_error, view: None };

        let mut library = Library::new(&hero::SKELETON);
        let ids = Ids::new(&mut library);
        Self {
            gpu: gpu.clone(),
            stage,
            actors,
            random,
            cpu_skinning: CpuSkinning::new(gpu),
            characters: Characters::new(&skinning, &hero::SKELETON),
            crowd: Crowd::new(&skinning, library),
            ids,
            members: Vec::new(),
            culled,
        }
    }

    pub const fn count(&self) -> usize {
        self.actors.len()
    }

    /// How many triangles the last frame had, which was in `mode`.
    pub fn triangles(&self, mode: Mode) -> u64 {
        let each: usize = MESHES.iter().map(|mesh| mesh.indices().len() / 3).sum();
        match self.culled.view.filter(|_| mode == Mode::GpuCulling) {
            Some(view) => self.culled.crowd.count(&view).triangles,
            None => each as u64 * self.count() as u64,
        }
    }

    pub fn frame(&mut self, input: &Input, mode: Mode, canvas: &Canvas) -> Times {
        let start = Instant::now();
        self.advance(input.dt);
        let view = self.stage.begin(input, canvas, &self.actors);
        let animation = match mode {
            Mode::CpuSkinning => self.cpu_skinning.draw(&self.stage, canvas, &self.actors),
            Mode::GpuSkinning => self.skin_on_gpu(canvas),
            Mode::GpuPosing => self.pose_on_gpu(canvas),
            Mode::GpuCulling => self.cull_on_gpu(canvas, view),
        };
        self.gpu.device().poll(wgpu::PollType::wait_indefinitely()).expect("the device works");
        Times { frame: start.elapsed(), animation }
    }

    fn advance(&mut self, dt: f32) {
        let radius = field_radius(self.count());
        for (actor, is_stale) in self.actors.iter_mut().zip(&mut self.culled.is_stale) {
            *is_stale |= actor.update(dt, radius, &mut self.random);
        }
        self.culled.crowd.advance(dt);
    }

    fn skin_on_gpu(&mut self, canvas: &Canvas) -> Duration {
        let (start, mut pose) = (Instant::now(), hero::rest_pose());
        for actor in &self.actors {
            actor.pose(&mut pose);
            self.characters.push(&pose, actor.placement());
        }
        self.characters.upload();
        let animation = start.elapsed();
        self.stage.draw_characters(canvas, &self.characters);
        animation
    }

    fn pose_on_gpu(&mut self, canvas: &Canvas) -> Duration {
        let start = Instant::now();
        self.members.clear();
        self.members.extend(self.actors.iter().map(|actor| actor.member(&self.ids)));
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        self.crowd.update(&mut encoder, &self.members);
        let animation = start.elapsed();
        self.gpu.queue().submit([encoder.finish()]);
        self.stage.draw_characters(canvas, self.crowd.characters());
        animation
    }

    fn cull_on_gpu(&mut self, canvas: &Canvas, view: View) -> Duration {
        let (start, culled) = (Instant::now(), &mut self.culled);
        for (index, is_stale) in culled.is_stale.iter_mut().enumerate() {
            if std::mem::take(is_stale) {
                culled.crowd.set(index, self.actors[index].resident(&culled.ids));
            }
        }
        let view = *culled.view.insert(view.with_max_error(culled.max_error));
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        culled.crowd.update(&mut encoder, &[view]);
        let animation = start.elapsed();
        self.gpu.queue().submit([encoder.finish()]);
        self.stage.draw_culled(canvas, &culled.crowd);
        animation
    }
}

#[cfg(test)]
mod tests {
    use skin_render::Image;

    use super::*;

    fn picture(show: &mut Show, mode: Mode, dt: f32) -> Image {
        let canvas = Canvas::new(&show.gpu, [320, 200]).unwrap();
        show.frame(&Input::new(dt), mode, &canvas);
        canvas.read().unwrap()
    }

    fn changed_pixels(a: &Image, b: &Image) -> usize {
        let pairs = a.pixels().iter().zip(b.pixels());
        pairs.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 16)).count()
    }

    #[test]
    fn every_mode_draws_the_same_picture() {
        // More than one of the CPU's batches.
        let show = &mut Show::new(&Gpu::new().unwrap(), 70, 0.0);
        let [first, others @ ..] = Mode::ALL.map(|mode| picture(show, mode, 0.0));
        assert!(others.iter().all(|other| changed_pixels(&first, other) < 30));
        assert!(changed_pixels(&first, &picture(show, Mode::GpuPosing, 0.2)) > 3000);
    }

    #[test]
    fn residents_that_are_not_sent_again_stay_in_step() {
        let show = &mut Show::new(&Gpu::new().unwrap(), 70, 0.0);
        for _ in 0..4 {
            (0..15).for_each(|_| show.advance(1.0 / 60.0));
            assert!(show.culled.is_stale.iter().filter(|&&is_stale| !is_stale).count() > 10);
            let culled = picture(show, Mode::GpuCulling, 0.0);
            assert!(changed_pixels(&culled, &picture(show, Mode::GpuPosing, 0.0)) < 30);
        }
    }
}
