//! Moves every animator on by a frame.

use bevy::prelude::*;
use bevy::utils::Parallel;
use skin_runtime::internal::hosted::{Update, is_quiet};
use skin_runtime::{FinishedClip, FiredEvent, RootMotion, Step};

use super::events::{Passed, lasting};
use super::{Animator, ApplyRootMotion, ClipEvent, ClipFinished, Inertialize, Layer};
use crate::body::Body;
use crate::effects::{Effects, Expressions, PlaceFeet};
use crate::pose::Scratch;
use crate::{CharacterPose, ToBevy, ToSkin};

type Animated = (
    NameOrEntity,
    &'static mut Animator,
    (&'static mut CharacterPose, &'static mut Body, &'static mut Effects),
    &'static mut Transform,
    Option<&'static Expressions>,
    (Has<ApplyRootMotion>, Has<Inertialize>, Has<PlaceFeet>),
);

pub fn animate(
    time: Res<Time>,
    mut characters: Query<Animated>,
    mut queues: Local<Parallel<Vec<Passed>>>,
    mut commands: Commands,
) {
    let seconds = time.delta_secs();
    characters.par_iter_mut().for_each_init(
        || (queues.borrow_local_mut(), Scratch::default()),
        |(queue, scratch),
         (
            name,
            mut animator,
            (mut pose, mut body, mut effects),
            mut transform,
            expressions,
            has,
        )| {
            animator.layers.iter().for_each(Layer::prefetch);
            pose.prefetch();
            body.prefetch();
            let (moves, is_inertial, places_feet) = has;
            let dt = if animator.restoring.is_none() { seconds * animator.speed } else { 0.0 };
            if dt != 0.0 {
                animator.set_changed();
            }
            let animator = animator.bypass_change_detection();
            if is_inertial {
                animator.layers.iter_mut().for_each(|layer| layer.set_inertial(true));
            }
            let (motion, inertial_fade) = animator.update(dt, name.entity, queue);
            animator.motion.record(motion, seconds);
            if moves && motion != RootMotion::NONE {
                let mut placement = transform.to_skin();
                placement.advance(motion);
                *transform = placement.to_bevy();
            }

            let (body, effects) =
                (body.bypass_change_detection(), effects.bypass_change_detection());
            let quiet_pose = pose.bypass_change_detection();
            let is_inertial = animator.layers.iter().any(|layer| layer.is_inertial);
            let has_effects = effects.begin_frame(dt, is_inertial, places_feet, quiet_pose);
            let has_woken = body.begin_frame(quiet_pose.take_was_read(), has_effects);
            let runs_effects = has_effects && dt != 0.0 && body.is_awake();
            if quiet_pose.show(animator, expressions, runs_effects, &name) || has_woken {
                if body.is_awake() {
                    effects.smooth(quiet_pose, inertial_fade);
                    body.pose_changed(quiet_pose, scratch);
                }
                pose.set_changed();
            }
            if !body.is_awake() {
                effects.forget_motion();
            }
        },
    );

    // Threads take characters in no fixed order. The sort is stable, so each one's events keep theirs.
    let mut passed: Vec<_> = queues.drain().collect();
    if !passed.is_empty() {
        passed.sort_by_key(Passed::entity);
        commands.queue(|world: &mut World| passed.into_iter().for_each(|each| each.send(world)));
    }
}

impl Animator {
    /// Returns the root motion, and the seconds of any fade that an inertial layer made as a cut.
    fn update(&mut self, dt: f32, entity: Entity, queue: &mut Vec<Passed>) -> (RootMotion, f32) {
        let mut update =
            Update::new(self.layers.iter().map(|layer| (&layer.inner, layer.reloaded.value)), dt);
        let mut inertial_fade = 0.0_f32;
        for (index, layer) in self.layers.iter_mut().enumerate() {
            let step = update.layer(&mut layer.inner, layer.reloaded.value);
            inertial_fade = inertial_fade.max(step.inertial_fade());
            if !is_quiet(&step) {
                layer.queue_events(&step, entity, index, queue);
            }
            layer.release();
        }
        (update.root_motion(), inertial_fade)
    }
}

impl Layer {
    #[cold]
    fn queue_events(
        &self,
        step: &Step<'static>,
        entity: Entity,
        index: usize,
        queue: &mut Vec<Passed>,
    ) {
        step.fired().for_each(|FiredEvent { event, kind, clip, weight, .. }| {
            let (event, clip) = (lasting(event), self.share(clip));
            queue.push(Passed::Event(ClipEvent {
                entity,
                event,
                kind,
                clip,
                layer: index,
                weight,
            }));
        });
        step.finished().for_each(|FinishedClip { clip, .. }| {
            queue.push(Passed::End(ClipFinished { entity, clip: self.share(clip), layer: index }));
        });
    }
}
