//! Hands each pose to Bevy's renderer: bones, morphs, materials, bounds and levels of detail.

mod bounds;
mod extract;
mod glass;
mod levels;
mod materials;
mod part;

use std::sync::Arc;

use bevy::prelude::*;
use skin_runtime::{BoneMatrix, Bounds};

pub use self::bounds::write_bounds;
pub use self::extract::extract_bones;
pub use self::glass::see_through_glass;
pub use self::levels::{LodSettings, choose_levels, measure_on_screen};
pub use self::materials::write_materials;
pub use self::part::{Drawn, Part, write_globals, write_parts, write_sheared_globals};
use crate::CharacterPose;
use crate::asset::{Looks, PartAsset};
use crate::pose::Scratch;
use crate::prefetch::prefetch;

/// For how many frames a character stays awake after it was last seen or read. Its bounds are looser while it sleeps,
/// so at the edge of a view it would otherwise wake in every other frame.
const AWAKE_FRAMES: u8 = 8;

/// Says that Bevy works out what each view sees, so that characters may sleep.
#[derive(Resource)]
pub struct Culling;

/// A character's bones and parts. While it sleeps, none of them follows its animator.
#[derive(Component)]
pub struct Body {
    /// In model space.
    bones: Box<[BoneMatrix]>,
    pub parts: Vec<Entity>,
    pub looks: Looks,
    materials: Vec<materials::Animated>,
    pub rest_bounds: Bounds,
    /// Exact while it is awake.
    pub bounds: Bounds,
    bounds_state: bounds::State,
    /// In the model's units: what the cameras allow, and what its bones are posed with.
    allowed_error: f32,
    joint_error: f32,
    /// A mesh that clips show and hide must be known before anything is culled.
    never_sleeps: bool,
    awake_frames: u8,
    /// Whether the game read its pose in the last frame, and so is likely to again.
    was_read: bool,
    /// Whether its parts have yet to get its pose, and whether its bones have.
    is_due: bool,
    has_stale_bones: bool,
    /// Whether its pose is likely to change again after its animator.
    is_adjusted: bool,
}

impl Body {
    pub fn spawn(world: &mut World, character: Entity, pose: &CharacterPose, looks: Looks) -> Self {
        let (skeleton, model) = (pose.skeleton(), pose.model.value);
        let mut bones: Box<[_]> = vec![BoneMatrix::IDENTITY; skeleton.bone_count()].into();
        pose.get().bone_matrices(&mut bones);
        let mut materials = Vec::new();
        let spawn = |part: &Arc<PartAsset>| {
            let material = materials::own_or_shared(world, &model, part, &mut materials);
            part::spawn(world, character, &model, part, material)
        };
        let parts: Vec<_> = looks.parts().iter().map(spawn).collect();
        let may_sleep = world.contains_resource::<Culling>()
            && !model.meshes().iter().any(|mesh| mesh.has_visibility());
        let rest_bounds = skeleton.bounds(&bones);
        Self {
            never_sleeps: !may_sleep && !parts.is_empty(),
            bones,
            parts,
            looks,
            materials,
            rest_bounds,
            bounds: rest_bounds,
            bounds_state: default(),
            allowed_error: 0.0,
            joint_error: 0.0,
            awake_frames: AWAKE_FRAMES,
            was_read: false,
            is_due: true,
            has_stale_bones: true,
            is_adjusted: false,
        }
    }

    pub const fn is_awake(&self) -> bool {
        self.awake_frames > 0
    }

    pub const fn is_due(&self) -> bool {
        self.is_due
    }

    /// Returns whether it must be posed, whatever its animator shows.
    pub const fn begin_frame(&mut self, was_read: bool, has_effects: bool) -> bool {
        let is_needed = was_read || self.never_sleeps || has_effects && self.parts.is_empty();
        // Rounded down to a power of two, so that a moving camera seldom poses a paused character again.
        let joint_error = if was_read {
            0.0
        } else {
            f32::from_bits(self.allowed_error.max(0.0).to_bits() & f32::INFINITY.to_bits())
        };
        let is_finer = std::mem::replace(&mut self.joint_error, joint_error) > joint_error;
        let is_new = self.has_stale_bones || if self.is_awake() { is_finer } else { is_needed };
        self.awake_frames =
            if is_needed { AWAKE_FRAMES } else { self.awake_frames.saturating_sub(1) };
        self.is_adjusted |= has_effects;
        (self.is_due, self.was_read) = (false, was_read);
        is_new
    }

    /// Writes its bones while the pose is still in this core's cache, unless that is likely to change again.
    pub fn pose_changed(&mut self, pose: &mut CharacterPose, scratch: &mut Scratch) {
        (self.is_due, self.has_stale_bones) = (true, self.is_adjusted);
        if self.is_adjusted {
            return;
        }
        if self.was_read {
            pose.get().bone_matrices(&mut self.bones);
        } else {
            pose.write_unread_bones(self.joint_error, scratch, &mut self.bones);
        }
    }

    pub fn prefetch(&self) {
        // The processor's own prefetcher follows a run that is longer.
        const FIRST_BONES: usize = 32;
        if self.is_awake() {
            prefetch(&*self.bones, FIRST_BONES * size_of::<BoneMatrix>());
        }
    }

    fn wake(&mut self) {
        (self.awake_frames, self.is_due, self.has_stale_bones) = (AWAKE_FRAMES, true, true);
    }
}

/// Writes those that [`Body::pose_changed`] left, or whose pose the game has changed since.
pub fn write_bones(mut characters: Query<(Ref<CharacterPose>, &mut Body)>) {
    let is_stale = |pose: &Ref<CharacterPose>, body: &Body| {
        body.has_stale_bones || pose.is_adjusted && pose.is_changed()
    };
    if !characters.iter().any(|(pose, body)| is_stale(&pose, body)) {
        return;
    }
    characters.par_iter_mut().for_each(|(pose, mut body)| {
        if is_stale(&pose, &body) {
            let body = body.bypass_change_detection();
            pose.get().bone_matrices(&mut body.bones);
            (body.is_due, body.has_stale_bones, body.is_adjusted) = (true, false, pose.is_adjusted);
            body.awake_frames = body.awake_frames.max(1);
        }
    });
}

/// A part that carries children of its own counts as seen, since they may be.
pub fn wake_the_seen(mut bodies: Query<&mut Body>, parts: Query<(&ViewVisibility, Has<Children>)>) {
    for mut body in &mut bodies {
        let body = body.bypass_change_detection();
        body.is_due = false;
        if body
            .parts
            .iter()
            .flat_map(|&part| parts.get(part))
            .any(|(view, has_children)| view.get() || has_children)
        {
            if !body.is_awake() {
                body.wake();
            }
            body.awake_frames = AWAKE_FRAMES;
        }
    }
}

pub fn any_is_due(bodies: Query<&Body>) -> bool {
    bodies.iter().any(Body::is_due)
}
