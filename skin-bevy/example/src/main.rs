//! A character runs in a circle, aims at a target, and shoots when Space is pressed. A click on
//! it, or K, knocks it down.
//!
//! In `skin-bevy`, run it with `cargo run --release -p bevy-game`.

pub mod hero {
    include!(concat!(env!("OUT_DIR"), "/hero.rs"));
}

pub mod moves {
    include!(concat!(env!("OUT_DIR"), "/moves.rs"));
}

pub mod ragdoll;

use avian3d::prelude::{Collider, PhysicsPlugins, RigidBody};
use bevy::picking::pointer::PointerInteraction;
use bevy::prelude::*;
use hero::{clips, events, joints};
use ragdoll::{Fall, GetUp, Ragdoll};
use skin_bevy::prelude::*;
use skin_runtime::AimLimits;

const LEGS: usize = 0;
const ARMS: usize = 1;
/// What the character looks at.
const TARGET: Vec3 = Vec3::new(0.0, 1.5, 0.0);

/// A light on the muzzle.
#[derive(Component)]
struct Flash;

fn main() {
    App::new().add_plugins((DefaultPlugins, SkinPlugin, game)).run();
}

/// The game, as a plugin.
pub fn game(app: &mut App) {
    app.add_plugins((MeshPickingPlugin, PhysicsPlugins::default(), ragdoll::plugin))
        .add_systems(Startup, (spawn_stage, spawn_hero))
        .add_systems(Update, (steer, shoot, knock_down_by_click, knock_down_by_key, fade_flash))
        .add_systems(PostUpdate, look_at_target.in_set(SkinSystems::Adjust));
}

fn spawn_hero(mut commands: Commands) {
    let mut animator = Animator::new([Mask::ALL, Mask::subtree(joints::SPINE1)]);
    animator[LEGS].play(&clips::RUN, 0.0);
    // The aim stays straight while the hips swing.
    animator[ARMS].set_model_space(true);

    let flash = PointLight { color: Color::srgb(0.4, 0.9, 1.0), intensity: 0.0, ..default() };
    commands
        .spawn((Character::new(&hero::MODEL), animator, ApplyRootMotion))
        .insert(Transform::from_xyz(-2.0, 0.0, 0.0))
        .with_child((OnJoint::new(joints::MUZZLE), Flash, flash))
        .observe(flash_on_fire)
        .observe(|fall: On<Fall>, mut animators: Query<&mut Animator>| {
            animators.get_mut(fall.entity).unwrap()[LEGS].play(&clips::IDLE, 0.2);
        })
        .observe(|up: On<GetUp>, mut animators: Query<&mut Animator>| {
            animators.get_mut(up.entity).unwrap()[LEGS].play(&moves::clips::GET_UP, 0.0);
        })
        .observe(|end: On<ClipFinished>, mut animators: Query<&mut Animator>| {
            if end.clip == moves::clips::GET_UP {
                animators.get_mut(end.entity).unwrap()[LEGS].play(&clips::RUN, 0.3);
            }
        });
}

/// The clip moves the character forward, so the game only turns it.
fn steer(time: Res<Time>, hero: Single<(&mut Transform, &Animator)>) {
    let (mut place, animator) = hero.into_inner();
    if animator[LEGS].is_playing(&clips::RUN) {
        place.rotate_y(2.0 * time.delta_secs());
    }
}

fn knock_down_by_click(
    buttons: Res<ButtonInput<MouseButton>>,
    pointers: Query<&PointerInteraction>,
    parts: Query<&ChildOf, With<Part>>,
    mut commands: Commands,
) {
    let hits = pointers.iter().filter_map(PointerInteraction::get_nearest_hit);
    for (part, hit) in hits.filter(|_| buttons.just_pressed(MouseButton::Left)) {
        if let Ok(child_of) = parts.get(*part) {
            let velocity = hit.normal.unwrap_or(Vec3::Z).with_y(0.0) * -3.0;
            commands.trigger(Fall { entity: child_of.parent(), velocity });
        }
    }
}

fn knock_down_by_key(
    keys: Res<ButtonInput<KeyCode>>,
    hero: Single<(Entity, &Transform), With<Character>>,
    mut commands: Commands,
) {
    if keys.just_pressed(KeyCode::KeyK) {
        // Models face +Z, which Bevy calls back.
        commands.trigger(Fall { entity: hero.0, velocity: hero.1.forward() * 3.0 });
    }
}

fn shoot(keys: Res<ButtonInput<KeyCode>>, mut animator: Single<&mut Animator>) {
    // The numbers are the seconds to fade in and out.
    if keys.just_pressed(KeyCode::Space) {
        animator[ARMS].play_once(&clips::SHOOT, 0.1, 0.2);
    }
    if keys.just_pressed(KeyCode::KeyR) {
        animator[ARMS].play_once(&clips::RELOAD, 0.15, 0.25);
    }
}

fn flash_on_fire(passed: On<ClipEvent>, mut light: Single<&mut PointLight, With<Flash>>) {
    if passed.event == events::FIRE {
        light.intensity = 200_000.0;
    }
}

fn fade_flash(time: Res<Time>, mut light: Single<&mut PointLight, With<Flash>>) {
    light.intensity.smooth_nudge(&0.0, 15.0, time.delta_secs());
}

fn look_at_target(mut characters: Query<(&mut CharacterPose, &Transform), Without<Ragdoll>>) {
    for (mut pose, place) in &mut characters {
        let target = place.compute_affine().inverse().transform_point3(TARGET);
        let (chain, forward) = ([joints::NECK, joints::HEAD], [0.0, 0.0, 1.0]);
        pose.aim_within(
            &chain,
            joints::HEAD,
            forward,
            target.into(),
            1.0,
            AimLimits::new(1.0, 0.5),
        );
    }
}

fn spawn_stage(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let looking_from = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::Y * 0.6, Vec3::Y);
    commands.spawn((Camera3d::default(), looking_from(0.0, 2.5, 6.5)));
    commands.spawn((
        DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() },
        looking_from(-2.0, 5.0, 3.0),
    ));
    commands.spawn((
        Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(4.0)))),
        MeshMaterial3d(materials.add(Color::srgb(0.35, 0.4, 0.45))),
        (RigidBody::Static, Collider::half_space(Vec3::Y)),
    ));
    commands.spawn((
        Mesh3d(meshes.add(Sphere::new(0.1))),
        MeshMaterial3d(materials.add(Color::srgb(0.9, 0.3, 0.2))),
        Transform::from_translation(TARGET),
    ));
}
