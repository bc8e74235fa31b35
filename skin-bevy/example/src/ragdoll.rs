//! A ragdoll in Avian, made of a character's hit shapes. It falls, and gets up.

use std::f32::consts::FRAC_PI_2;

use avian3d::prelude::*;
use bevy::prelude::*;
use skin_bevy::prelude::*;
use skin_runtime::{JointLimits, RagdollBody};

const KILOGRAMS: f32 = 70.0;
/// Limits give a little. Hard ones would fling a limb that a clip has taken past them.
const COMPLIANCE: f32 = 0.01;
/// Seconds for which it lies, and in which the pose then goes back to its clips.
const LYING: f32 = 3.0;
const BLENDING: f32 = 0.5;

/// Limbs overlap where they join, so they collide only with the world.
#[derive(PhysicsLayer, Default)]
enum Layer {
    #[default]
    World,
    Limb,
}

/// Makes a character fall.
#[derive(EntityEvent)]
pub struct Fall {
    /// The character.
    pub entity: Entity,
    /// That of its highest limb, in the world.
    pub velocity: Vec3,
}

/// Triggered on a character as it starts to get up, with its `Transform` under its hips.
#[derive(EntityEvent)]
pub struct GetUp {
    /// The character.
    pub entity: Entity,
}

/// On a character that physics moves.
#[derive(Component)]
pub struct Ragdoll {
    /// Each joint with its body, and where that last was. The first is the hips.
    limbs: Vec<(Joint, Entity, Transform)>,
    seconds: f32,
}

/// Add it with Avian's `PhysicsPlugins`.
pub fn plugin(app: &mut App) {
    app.insert_resource(SubstepCount(12))
        .add_observer(fall)
        .add_systems(PostUpdate, follow_bodies.in_set(SkinSystems::Adjust))
        .add_systems(Update, get_up);
}

fn fall(
    fall: On<Fall>,
    characters: Query<(&CharacterPose, &GlobalTransform), Without<Ragdoll>>,
    mut commands: Commands,
) {
    let Ok((pose, &placement)) = characters.get(fall.entity) else { return };
    let bodies: Vec<_> = pose.ragdoll_bodies(placement.to_skin()).collect();
    let height = |body: &RagdollBody| body.transform.translation[1] - placement.translation().y;
    let top = bodies.iter().map(height).fold(0.01, f32::max);
    let mut limbs: Vec<(Joint, Entity, Transform)> = Vec::new();
    for body in &bodies {
        let transform = body.transform.to_bevy().with_scale(Vec3::ONE);
        let [start, end] = body
            .shape
            .capsule
            .ends()
            .map(|end| transform.compute_affine().inverse().transform_point3(end.into()));
        let limb = commands.spawn((
            (RigidBody::Dynamic, transform, TransformInterpolation),
            (
                Collider::capsule_endpoints(body.shape.capsule.radius(), start, end),
                CollisionLayers::new(Layer::Limb, Layer::World),
            ),
            (
                Mass(body.mass * KILOGRAMS),
                AngularDamping(2.0),
                LinearVelocity(fall.velocity * height(body) / top),
            ),
        ));
        let limb = limb.id();
        if let Some((parent, limits)) = body.parent {
            join(&mut commands, (limbs[parent].1, limbs[parent].2), (limb, transform), limits);
        }
        limbs.push((body.shape.joint, limb, transform));
    }
    if !limbs.is_empty() {
        commands.entity(fall.entity).insert(Ragdoll { limbs, seconds: 0.0 });
    }
}

/// The joint is a child of the limb, and so goes with it.
fn join(
    commands: &mut Commands,
    parent: (Entity, Transform),
    limb: (Entity, Transform),
    limits: JointLimits,
) {
    let JointLimits { twist, spread, bend, .. } = limits;
    let frames = |axes: Quat| {
        [(parent.1, limits.parent_frame), (limb.1, limits.frame)].map(|(body, frame)| {
            let inverse = body.rotation.inverse();
            Isometry3d::new(
                inverse * (limb.1.translation - body.translation),
                inverse * frame.to_bevy() * axes,
            )
        })
    };
    let mut joint = commands.spawn(ChildOf(limb.0));
    if spread == 0.0 {
        let [first, second] = frames(Quat::IDENTITY);
        joint.insert(
            RevoluteJoint::new(parent.0, limb.0)
                .with_local_frame1(first)
                .with_local_frame2(second)
                .with_angle_limits(-bend, bend)
                .with_limit_compliance(COMPLIANCE)
                .with_align_compliance(COMPLIANCE),
        );
    } else {
        // Avian's cone is round, and lies about its frames' Z axis.
        let ([first, second], swing) =
            (frames(Quat::from_rotation_y(FRAC_PI_2)), spread.midpoint(bend));
        let ball = SphericalJoint::new(parent.0, limb.0)
            .with_local_frame1(first)
            .with_local_frame2(second)
            .with_swing_compliance(COMPLIANCE)
            .with_twist_compliance(COMPLIANCE);
        joint.insert(ball.with_swing_limits(-swing, swing).with_twist_limits(-twist, twist));
    }
}

fn follow_bodies(
    mut characters: Query<(&mut Ragdoll, &mut CharacterPose, &Transform)>,
    bodies: Query<&Transform>,
) {
    for (mut ragdoll, mut pose, &placement) in &mut characters {
        let follow = |(joint, body, last): &mut (Joint, Entity, Transform)| {
            *last = bodies.get(*body).copied().unwrap_or(*last);
            (*joint, GlobalTransform::from(*last).reparented_to(&placement.into()).to_skin())
        };
        let joints: Vec<_> = ragdoll.limbs.iter_mut().map(follow).collect();
        pose.set_model_transforms(&joints, 1.0 - (ragdoll.seconds - LYING) / BLENDING);
    }
}

fn get_up(
    time: Res<Time>,
    mut characters: Query<(Entity, &mut Ragdoll, &mut Transform)>,
    mut commands: Commands,
) {
    for (entity, mut ragdoll, mut placement) in &mut characters {
        let was_lying = ragdoll.seconds < LYING;
        ragdoll.seconds += time.delta_secs();
        if was_lying && ragdoll.seconds >= LYING {
            placement.translation = ragdoll.limbs[0].2.translation.with_y(placement.translation.y);
            ragdoll.limbs.iter().for_each(|&(_, body, _)| commands.entity(body).despawn());
            commands.trigger(GetUp { entity });
        } else if ragdoll.seconds >= LYING + BLENDING {
            commands.entity(entity).remove::<Ragdoll>();
        }
    }
}
