//! Rays hit a character as it is posed.

use bevy::ecs::system::RunSystemOnce;
use bevy::picking::backend::PointerHits;
use bevy::picking::backend::ray::{RayId, RayMap};
use bevy::picking::mesh_picking::MeshPickingSettings;
use bevy::picking::pointer::PointerId;
use bevy::prelude::*;
use hero::moves::clips::DIE;
use hero::{MODEL, joints};
use skin_bevy::prelude::*;

use crate::headless::{client, parts, run, server};

/// Lays the hero down at x = 5. Returns it, a ray at its head, and one at where that was bound.
fn fallen(app: &mut App) -> (Entity, [Ray3d; 2]) {
    let lying = Animator::playing(Playhead::new(&DIE).with_time(DIE.duration()));
    let hero = app
        .world_mut()
        .spawn((Character::new(&MODEL), lying, Transform::from_xyz(5.0, 0.0, 0.0)))
        .id();
    run(app, 2);
    let head = app
        .world()
        .get::<CharacterPose>(hero)
        .unwrap()
        .model_matrix(joints::HEAD)
        .transform_point([0.0, 0.1, 0.0]);
    let bound = hero::rest_pose().model_matrix(joints::HEAD).transform_point([0.0, 0.1, 0.0]);
    (hero, [head, bound].map(|point| Ray3d::new(Vec3::from(point).with_x(9.0), Dir3::NEG_X)))
}

#[test]
fn a_ray_hits_the_posed_character_and_not_its_bind_shape_on_a_server_too() {
    for mut app in [client(), server()] {
        let (hero, rays) = fallen(&mut app);
        let mut cast = |ray, takes| {
            app.world_mut()
                .run_system_once(move |cast: CharacterRayCast| cast.cast_ray(ray, |_| takes))
                .unwrap()
        };
        assert!(cast(rays[1], true).is_none() && cast(rays[0], false).is_none());
        let hit = cast(rays[0], true).unwrap();
        assert_eq!(
            (hit.character, hit.joint, hit.part.is_some()),
            (hero, joints::HEAD, !parts(&app, hero).is_empty())
        );
        assert!((3.5..4.3).contains(&hit.distance) && hit.normal.x > 0.0, "{hit:?}");
    }
}

#[test]
fn mesh_picking_picks_the_posed_character() {
    let mut app = client();
    app.add_message::<PointerHits>().init_resource::<RayMap>();
    app.insert_resource(MeshPickingSettings {
        ray_cast_visibility: RayCastVisibility::Any,
        ..default()
    });
    app.add_systems(PreUpdate, bevy::picking::mesh_picking::update_hits);
    let (hero, rays) = fallen(&mut app);
    let id = RayId::new(app.world_mut().spawn(Camera::default()).id(), PointerId::Mouse);
    let pick = |app: &mut App, ray| {
        app.world_mut().resource_mut::<RayMap>().map.insert(id, ray);
        run(app, 1);
        let hits: Vec<_> = app
            .world_mut()
            .resource_mut::<Messages<PointerHits>>()
            .drain()
            .flat_map(|hits| hits.picks)
            .collect();
        hits.iter()
            .map(|&(part, _)| app.world().get::<ChildOf>(part).unwrap().parent())
            .collect::<Vec<_>>()
    };
    assert_eq!(pick(&mut app, rays[0]), [hero]);
    assert_eq!(pick(&mut app, rays[1]), []);
    app.world_mut().entity_mut(hero).insert(Pickable::IGNORE);
    assert_eq!(pick(&mut app, rays[0]), []);
}
