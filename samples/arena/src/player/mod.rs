//! Turns orders into a pose and a place.

mod actions;
mod arms;
mod legs;
mod scarf;

use glam::{Quat, Vec3};
use skin_runtime::{
    AimLimits, Animator, BoneMatrix, FootPlacement, GroundHit, Inertializer, Joint, Mask, Step,
    Transform,
};

use crate::hero::{self, clips, joints, masks};
use crate::terrain;
use actions::Actions;
pub use arms::Arms;
#[cfg(test)]
pub use legs::GAITS;
use legs::Legs;
pub use legs::{RUN_SPEED, WALK_SPEED};
use scarf::Scarf;

const LEGS: usize = 0;
const ARMS: usize = 1;
const BREATH: usize = 2;
const ACTION: usize = 3;
const RECOIL: usize = 4;
const LAYERS: usize = 5;

const SPINE: [Joint; 3] = [joints::SPINE, joints::SPINE1, joints::SPINE2];
const SPINE_LIMITS: AimLimits = AimLimits::new(80_f32.to_radians(), 45_f32.to_radians());
/// The barrel, in the muzzle's own space.
pub const BARREL: [f32; 3] = [0.0, 0.0, -1.0];

/// What the player is to do. Keys give it here; a network or an AI could.
#[derive(Clone, Copy, Default)]
pub struct Orders {
    /// Metres a second, forwards.
    pub speed: f32,
    /// From -1 (right) to 1 (left).
    pub strafe: f32,
    /// From -1 (right) to 1 (left).
    pub turn: f32,
    pub aim: bool,
    pub shoot: bool,
    pub reload: bool,
    pub jump: bool,
    pub roll: bool,
    pub strike: bool,
    pub die: bool,
}

#[derive(Clone)]
pub struct Player {
    pub place: Transform,
    pub pose: hero::Pose,
    /// The barrel's tip and direction in the world, before recoil moves them.
    pub line_of_fire: (Vec3, Vec3),
    pub arms: Arms,
    pub scarf: Scarf,
    pub animator: Animator<'static, LAYERS>,
    legs: Legs,
    actions: Actions,
    feet: FootPlacement,
    inertializer: Inertializer<hero::Pose>,
    /// What the last aim added to each joint of the spine, and its weight.
    lean: ([Quat; SPINE.len()], f32),
}

impl Player {
    pub fn new(position: Vec3) -> Self {
        let mut animator =
            Animator::new([Mask::ALL, masks::UPPER_BODY, Mask::ALL, Mask::ALL, Mask::ALL]);
        // The chest stays steady while the hips swing.
        animator[ARMS].set_model_space(true);
        animator[BREATH].play(&clips::BREATHE, 0.0);
        // A move takes the body over at once, with the speed that each limb had.
        animator[ACTION].set_inertial(true);
        let place = Transform::from_translation(position.into());
        Self {
            place,
            pose: hero::rest_pose(),
            line_of_fire: (position, Vec3::Z),
            arms: Arms::new(),
            scarf: Scarf::new(),
            lean: ([Quat::IDENTITY; SPINE.len()], 0.0),
            legs: Legs::default(),
            actions: Actions::default(),
            inertializer: Inertializer::new(&hero::rest_pose()),
            feet: FootPlacement::of(&hero::SKELETON).expect("the hero is a humanoid"),
            animator,
        }
    }

    /// Returns the step, for its events. `target` is in the world.
    pub fn update(&mut self, orders: &Orders, target: Vec3, dt: f32) -> Step<'static, LAYERS> {
        self.command(orders, dt);
        let step = self.animator.update(dt);
        self.actions.follow(&self.animator[ACTION], step.root_motion(), dt);

        self.place.advance(step.root_motion());
        let turn = Quat::from_rotation_y(self.legs.turn_rate() * dt);
        self.place.rotation = (turn * Quat::from_array(self.place.rotation)).normalize().into();
        let ground = terrain::under(self.place.translation.into());
        self.place.translation = (ground + Vec3::Y * self.actions.height).into();

        // The feet move the hips, so they come before the aim. The aim would cancel the recoil, so
        // that comes after.
        self.animator.apply_layers(&mut self.pose, ..RECOIL);
        self.inertializer.begin(step.inertial_fade());
        self.inertializer.apply(&mut self.pose, dt);
        self.plant_feet(dt);
        self.aim_at(target);
        self.animator.apply_layers(&mut self.pose, RECOIL..);
        self.scarf.update(&self.pose, &self.place, dt);
        step
    }

    pub fn is_striking(&self) -> bool {
        actions::strike(&self.animator[ACTION]).is_some()
    }

    /// Where a joint is in the world.
    pub fn socket(&self, joint: Joint) -> BoneMatrix {
        self.place.to_matrix() * self.pose.model_matrix(joint)
    }

    fn command(&mut self, orders: &Orders, dt: f32) {
        self.actions.command(&mut self.animator[ACTION], orders, dt);
        if self.animator[ACTION].current().is_some() {
            self.legs.halt(&mut self.animator[LEGS], dt);
            self.arms.stand_down();
            self.arms.command(&mut self.animator, &Orders::default(), dt);
        } else {
            self.legs.command(&mut self.animator[LEGS], orders, dt);
            self.arms.command(&mut self.animator, orders, dt);
        }
    }

    fn plant_feet(&mut self, dt: f32) {
        let [left, right] = self.legs.swings(&self.animator[LEGS]);
        self.feet.swings = [left, right, 0.0, 0.0];
        (self.feet.jump_height, self.feet.lying) = (self.actions.height, self.actions.tumble());
        self.feet.update(&mut self.pose, self.place, dt, |point| {
            Some(GroundHit {
                point: terrain::under(point.into()).into(),
                normal: terrain::normal(point.into()).into(),
            })
        });
    }

    fn aim_at(&mut self, target: Vec3) {
        let target = self.place.inverse_transform_point(target.into());
        let weight = self.arms.aim_weight();
        let animated = SPINE.map(|joint| self.pose.local_transform(joint));
        if self.animator[ACTION].current().is_none() {
            self.pose.aim_within(&SPINE, joints::MUZZLE, BARREL, target, weight, SPINE_LIMITS);
            let added = |at: usize| {
                Quat::from_array(self.pose.local_transform(SPINE[at]).rotation)
                    * Quat::from_array(animated[at].rotation).inverse()
            };
            self.lean = (std::array::from_fn(added), weight);
        } else if weight > 0.0 {
            // A move flings the blaster about. The spine eases out of its lean, or it would whip after it.
            for ((joint, mut transform), lean) in SPINE.into_iter().zip(animated).zip(self.lean.0) {
                let left = Quat::IDENTITY.slerp(lean, (weight / self.lean.1).min(1.0));
                transform.rotation = (left * Quat::from_array(transform.rotation)).into();
                self.pose.set_local_transform(joint, transform);
            }
        }
        let muzzle = self.socket(joints::MUZZLE);
        let direction = Vec3::from(muzzle.transform_vector(BARREL)).normalize();
        self.line_of_fire = (muzzle.translation().into(), direction);
    }
}

/// Moves `value` towards `goal` by at most `step`.
fn approach(value: &mut f32, goal: f32, step: f32) {
    *value = goal.clamp(*value - step, *value + step);
}

/// Rises from 0 to 1 as `value` goes from `from` to `to`, with a gentle start and end.
fn ramp(value: f32, from: f32, to: f32) -> f32 {
    let x = ((value - from) / (to - from)).clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}
