//! One character's comings and goings, as a pose for the CPU, or a member or resident for the GPU.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Quat, Vec2, Vec3};
use skin_runtime::wgpu_31::{ClipId, Library, MaskId, Member, Resident};
use skin_runtime::{Clip, Mask, Pose, Transform};

use crate::hero::{clips, masks};

const GAITS: [&Clip; 3] = [&clips::IDLE, &clips::WALK, &clips::RUN];
const ACTIONS: [&Clip; 3] = [&clips::AIM, &clips::SHOOT, &clips::RELOAD];
/// Seconds.
const GAIT_FADE: f32 = 0.5;
const ACTION_FADE: f32 = 0.15;

/// The radius of the round field that `count` characters fill.
pub fn field_radius(count: usize) -> f32 {
    (count as f32).sqrt()
}

/// The clips and masks, as a crowd knows them.
pub struct Ids {
    gaits: [ClipId; 3],
    actions: [ClipId; 3],
    upper_body: MaskId,
    whole_body: MaskId,
}

impl Ids {
    pub fn new(library: &mut Library<'_>) -> Self {
        Self {
            gaits: GAITS.map(|clip| library.add_clip(clip)),
            actions: ACTIONS.map(|clip| library.add_clip(clip)),
            upper_body: library.add_mask(&masks::UPPER_BODY),
            whole_body: library.add_mask(&Mask::ALL),
        }
    }
}

/// How far an action has come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Waiting,
    Playing,
    FadingOut,
}

pub struct Actor {
    pub place: Vec2,
    /// A unit vector on the ground.
    facing: Vec2,
    /// The gait that it is leaving, and the one that it is in.
    gaits: [usize; 2],
    /// How far through a stride it is, from 0 to 1. Both gaits share it, so the feet stay in step.
    phase: f32,
    since_change: f32,
    action: usize,
    /// Negative while the action has yet to start.
    action_time: f32,
}

impl Actor {
    /// A sunflower's spiral spreads them evenly.
    pub fn new(index: usize, random: &mut Rng) -> Self {
        let turns = (index as f64 * 0.381_966_011_25).fract() as f32;
        Self {
            place: Vec2::from_angle(turns * TAU) * field_radius(index),
            facing: Vec2::from_angle(random.f32() * TAU),
            gaits: [(); 2].map(|()| random.usize(..GAITS.len())),
            phase: random.f32(),
            since_change: random.f32() * 2.0,
            action: random.usize(..ACTIONS.len()),
            action_time: 1.0 - random.f32() * 2.5,
        }
    }

    /// Returns whether it did anything that its last [`resident`](Self::resident) does not foresee.
    pub fn update(&mut self, dt: f32, radius: f32, random: &mut Rng) -> bool {
        let (progress, was_fading) = (self.progress(), self.fade() < 1.0);
        self.since_change += dt;
        if self.since_change > 2.0 && random.f32() < dt / 3.0 {
            (self.gaits, self.since_change) = ([self.gaits[1], random.usize(..GAITS.len())], 0.0);
        }
        self.action_time += dt;
        let has_finished = self.action_time > ACTIONS[self.action].duration();
        if has_finished {
            (self.action, self.action_time) = (random.usize(..ACTIONS.len()), random.f32() * -2.0);
        }

        let [strides, metres] = self.pace().map(|per_second| per_second * dt);
        self.phase = (self.phase + strides).fract();
        let turns = self.place.length() > radius;
        if turns {
            self.facing = self.facing.rotate_towards(-self.place, metres).normalize();
        }
        self.place += self.facing * metres;
        turns || has_finished || was_fading || self.fade() < 1.0 || self.progress() != progress
    }

    pub fn placement(&self) -> Transform {
        Transform {
            translation: [self.place.x, 0.0, self.place.y],
            rotation: Quat::from_rotation_y(self.facing.x.atan2(self.facing.y)).into(),
            ..Transform::IDENTITY
        }
    }

    /// Poses it on the CPU.
    pub fn pose(&self, pose: &mut Pose<'_>) {
        let [old, new] = self.gaits.map(|gait| GAITS[gait]);
        pose.sample(new, self.phase * new.duration());
        pose.layer(old, self.phase * old.duration(), &Mask::ALL, 1.0 - self.fade());
        pose.layer(
            ACTIONS[self.action],
            self.action_time,
            &masks::UPPER_BODY,
            self.action_weight(),
        );
    }

    /// Says the same to the GPU, in 96 bytes.
    pub fn member(&self, ids: &Ids) -> Member {
        let [old, new] = self.gaits.map(|gait| ids.gaits[gait]);
        Member::new(self.placement(), new, self.phase * new.duration())
            .blend(old, self.phase * old.duration(), 1.0 - self.fade())
            .layer(ids.actions[self.action], self.action_time, ids.upper_body, self.action_weight())
    }

    /// Says it once, for the GPU to go on with.
    pub fn resident(&self, ids: &Ids) -> Resident {
        let ([old, new], [strides, metres]) = (self.gaits.map(|gait| ids.gaits[gait]), self.pace());
        let resident = Resident::new(self.placement(), new, self.phase * new.duration())
            .with_speed(strides * new.duration())
            .with_velocity([self.facing.x * metres, 0.0, self.facing.y * metres])
            .layer(old, self.phase * old.duration(), ids.whole_body, 1.0 - self.fade());
        let weight_rate = match self.progress() {
            Progress::Waiting => return resident,
            Progress::Playing => 1.0 / ACTION_FADE,
            Progress::FadingOut => -1.0 / ACTION_FADE,
        };
        resident
            .layer(ids.actions[self.action], self.action_time, ids.upper_body, self.action_weight())
            .with_weight_rate(weight_rate)
    }

    /// Strides a second, and metres a second.
    fn pace(&self) -> [f32; 2] {
        let [old, new] = self.gaits.map(|gait| {
            let clip = GAITS[gait];
            Vec2::new(1.0, Vec3::from(clip.root_motion().translation()).length()) / clip.duration()
        });
        old.lerp(new, self.fade()).into()
    }

    fn progress(&self) -> Progress {
        if self.action_time < 0.0 {
            Progress::Waiting
        } else if self.action_time < ACTIONS[self.action].duration() - ACTION_FADE {
            Progress::Playing
        } else {
            Progress::FadingOut
        }
    }

    fn fade(&self) -> f32 {
        (self.since_change / GAIT_FADE).min(1.0)
    }

    /// Weights clamp to between 0 and 1.
    fn action_weight(&self) -> f32 {
        self.action_time.min(ACTIONS[self.action].duration() - self.action_time) / ACTION_FADE
    }
}
