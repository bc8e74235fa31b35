//! The world, and what the player's events do to it.

use glam::Vec3;
use skin_runtime::{Collider, EventKind, FiredEvent, Joint, Ray};

use crate::drone::Drone;
use crate::hero::{events, joints};
use crate::moves;
use crate::player::{Arms, Orders, Player};
use crate::terrain;

/// A slow frame is cut into steps of at most these seconds, so that the feet see every landing.
const LONGEST_STEP: f32 = 0.04;
/// How many seconds a shot and a footprint show for.
pub const SHOT_LIFE: f32 = 0.11;
pub const PRINT_LIFE: f32 = 4.0;
/// A strike lands with the hit shapes from these joints outward.
const FOREARMS: [Joint; 2] = [joints::LEFT_FORE_ARM, joints::RIGHT_FORE_ARM];
const BLASTER_RADIUS: f32 = 0.15;

#[derive(Clone)]
pub struct Game {
    pub player: Player,
    pub drone: Drone,
    pub shot: Option<Shot>,
    pub prints: Vec<Print>,
    /// The shots and the strikes that have landed.
    pub hits: u32,
    pub blows: u32,
    /// Whether a strike is in its hit window, and has not landed yet.
    striking: bool,
    /// Where the middle of the blaster was in the last step.
    blaster: Vec3,
}

/// A beam from the muzzle.
#[derive(Clone)]
pub struct Shot {
    pub direction: Vec3,
    /// Where it met the drone.
    pub hit: Option<Vec3>,
    pub age: f32,
}

/// A mark where a foot came down.
#[derive(Clone)]
pub struct Print {
    pub position: Vec3,
    pub age: f32,
}

impl Game {
    pub fn new() -> Self {
        let player = Player::new(terrain::under(Vec3::new(0.0, 0.0, -2.0)));
        Self {
            drone: Drone::new(&player.place),
            player,
            shot: None,
            prints: Vec::new(),
            hits: 0,
            blows: 0,
            striking: false,
            blaster: Vec3::ZERO,
        }
    }

    pub fn update(&mut self, orders: &Orders, dt: f32) {
        self.age_marks(dt);
        let steps = (dt / LONGEST_STEP).ceil().max(1.0);
        for _ in 0..steps as u32 {
            self.step(orders, dt / steps);
        }
    }

    fn step(&mut self, orders: &Orders, dt: f32) {
        self.drone.update(&self.player.place, self.player.is_striking(), dt);
        for fired in self.player.update(orders, self.drone.position, dt).fired() {
            match fired.event {
                events::FIRE => self.fire(),
                events::LEFT_FOOT => self.leave_print(&fired, joints::LEFT_FOOT),
                events::RIGHT_FOOT => self.leave_print(&fired, joints::RIGHT_FOOT),
                events::CELL_OUT => self.player.arms.charges = 0,
                events::CELL_IN => self.player.arms.charges = Arms::FULL_CELL,
                moves::events::HIT => self.striking = fired.kind == EventKind::Begin,
                _ => {}
            }
        }
        // A prop has no hit shape of its own. This one is swept, since a smash is faster than a step.
        let [grip, muzzle] = [joints::RIGHT_HAND, joints::MUZZLE]
            .map(|joint| Vec3::from(self.player.socket(joint).translation()));
        let before = std::mem::replace(&mut self.blaster, grip.midpoint(muzzle));
        if self.striking
            && self.reaches_drone(Collider::capsule(
                before.into(),
                self.blaster.into(),
                BLASTER_RADIUS,
            ))
        {
            (self.striking, self.blows, self.drone.since_hit) = (false, self.blows + 1, 0.0);
        }
    }

    fn reaches_drone(&self, blaster: Collider) -> bool {
        let (Player { pose, place, .. }, drone) = (&self.player, &self.drone);
        let limbs = pose
            .hit_shapes(*place)
            .filter(|limb| FOREARMS.iter().any(|arm| arm.contains(limb.joint)));

        let mut weapons = limbs.map(|limb| limb.capsule).chain([blaster]);
        weapons.any(|weapon| {
            drone.pose.hit_shapes(drone.place()).any(|hull| hull.capsule.overlaps(&weapon))
        })
    }

    fn age_marks(&mut self, dt: f32) {
        self.shot.iter_mut().for_each(|shot| shot.age += dt);
        self.shot.take_if(|shot| shot.age > SHOT_LIFE);
        self.prints.iter_mut().for_each(|print| print.age += dt);
        self.prints.retain(|print| print.age < PRINT_LIFE);
    }

    fn fire(&mut self) {
        self.player.arms.charges -= 1;
        let (origin, direction) = self.player.line_of_fire;
        let ray = Ray { origin: origin.into(), direction: direction.into() };
        let hit = self.drone.pose.raycast(self.drone.place(), ray).map(|hit| hit.point.into());
        if hit.is_some() {
            self.hits += 1;
            self.drone.since_hit = 0.0;
        }
        self.shot = Some(Shot { direction, hit, age: 0.0 });
    }

    fn leave_print(&mut self, fired: &FiredEvent, foot: Joint) {
        // A gait that has nearly stopped only shuffles.
        if fired.weight < 0.2 {
            return;
        }
        let position = terrain::under(self.player.socket(foot).translation().into());
        self.prints.push(Print { position, age: 0.0 });
    }
}
