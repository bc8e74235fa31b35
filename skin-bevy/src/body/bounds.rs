//! The boxes by which Bevy culls a character's parts.

use bevy::camera::primitives::Aabb;
use bevy::prelude::*;
use skin_runtime::Bounds;

use super::{Body, Drawn};
use crate::CharacterPose;
use crate::asset::Skin;

#[derive(Clone, Copy, Default)]
pub struct State {
    is_exact: bool,
    has_changed: bool,
}

pub fn write_bounds(
    mut characters: Query<(&CharacterPose, &mut Body)>,
    mut parts: Query<(&Drawn, &mut Aabb, Ref<ViewVisibility>)>,
) {
    characters
        .par_iter_mut()
        .for_each(|(pose, mut body)| body.bypass_change_detection().measure(pose));
    parts.par_iter_mut().for_each(|(Drawn { character, asset, .. }, mut aabb, view)| {
        // Bevy finds the morphs of a mesh that has just come into view only when the mesh next changes.
        if view.is_changed() && !asset.morphs.is_empty() {
            aabb.set_changed();
        }
        let Some((_, body)) =
            characters.get(*character).ok().filter(|(_, body)| body.bounds_state.has_changed)
        else {
            return;
        };
        let Bounds { min, max } = match asset.skin {
            Skin::Blended(_) => body.bounds,
            Skin::Rigid(_) if body.is_awake() && asset.morphs.is_empty() => asset.bounds,
            Skin::Rigid(bone) => body.bones[usize::from(bone)]
                .inverse()
                .map_or(asset.bounds, |to_part| body.bounds.transformed(to_part)),
        };
        aabb.set_if_neq(Aabb::from_min_max(min.into(), max.into()));
    });
}

impl Body {
    fn measure(&mut self, pose: &CharacterPose) {
        let (old, was_exact) = (self.bounds, self.bounds_state.is_exact);
        if !self.is_awake() {
            // Layers and fades reach where no clip does alone, and the clips may be a smaller character's.
            let Bounds { min, max } = self.rest_bounds.union(pose.clip_bounds());
            let margin =
                Vec3::from(self.rest_bounds.min).distance(self.rest_bounds.max.into()) / 2.0;
            self.bounds =
                Bounds { min: min.map(|side| side - margin), max: max.map(|side| side + margin) };
        } else if self.is_due || !was_exact {
            self.bounds = pose.skeleton().bounds(&self.bones);
        }
        let is_exact = self.is_awake();
        self.bounds_state = State {
            is_exact,
            has_changed: self.is_due || is_exact != was_exact || self.bounds != old,
        };
    }
}
