//! Lets cameras see through a character's glass.

use bevy::pbr::ScreenSpaceTransmission;
use bevy::prelude::*;

/// Marks a part whose material transmits light.
#[derive(Component)]
pub struct Glass;

/// Bevy draws glass black for a camera that lacks this component.
pub fn see_through_glass(
    cameras: Query<Entity, (With<Camera3d>, Without<ScreenSpaceTransmission>)>,
    glass: Query<(), With<Glass>>,
    mut commands: Commands,
) {
    for camera in cameras.iter().filter(|_| !glass.is_empty()) {
        commands.entity(camera).try_insert(ScreenSpaceTransmission::default());
    }
}
