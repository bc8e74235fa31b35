//! Casts rays at characters as they are posed.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use skin_runtime::{BoneMatrix, Bounds, Joint};

use crate::body::{Body, Drawn};
use crate::{CharacterPose, ToSkin};

/// Casts rays at the triangles of characters, as they are skinned and morphed now. Bevy's `MeshRayCast` knows only
/// the shape that a mesh was bound in, and so hits only a character's rigid parts.
#[derive(SystemParam)]
pub struct CharacterRayCast<'w, 's> {
    characters:
        Query<'w, 's, (Entity, &'static CharacterPose, &'static Body, &'static GlobalTransform)>,
    parts: Query<'w, 's, &'static Drawn>,
    visibilities: Query<'w, 's, &'static Visibility>,
}

/// Where a ray meets a character, in the world.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CharacterHit {
    /// The character.
    pub character: Entity,
    /// Its [`Part`](crate::Part). `None` where nothing is drawn, as on a server.
    pub part: Option<Entity>,
    /// The joint that moves the triangle most.
    pub joint: Joint,
    /// From the ray's origin.
    pub distance: f32,
    /// On the surface.
    pub point: Vec3,
    /// Of unit length, and on the side that the ray comes from.
    pub normal: Vec3,
}

impl CharacterRayCast<'_, '_> {
    /// The nearest hit on any character for which `filter` is true. It passes through hidden characters and parts.
    pub fn cast_ray(&self, ray: Ray3d, filter: impl Fn(Entity) -> bool) -> Option<CharacterHit> {
        let shows = |entity| self.visibilities.get(entity) != Ok(&Visibility::Hidden);
        let hits = self.hits(
            ray,
            |character| filter(character) && shows(character),
            |part, _| shows(part),
        );
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// The nearest hit on each character.
    pub(crate) fn hits(
        &self,
        ray: Ray3d,
        takes_character: impl Fn(Entity) -> bool,
        takes_part: impl Fn(Entity, &Drawn) -> bool,
    ) -> impl Iterator<Item = CharacterHit> {
        self.characters.iter().filter_map(move |(character, pose, body, &placement)| {
            if !meets(ray, body.bounds.transformed(placement.to_skin()))
                || !takes_character(character)
            {
                return None;
            }
            let parts =
                body.parts.iter().filter_map(|&part| Some((part, self.parts.get(part).ok()?)));
            let parts: Vec<_> = parts.filter(|&(part, drawn)| takes_part(part, drawn)).collect();
            let is_taken = |&(index, _): &(usize, _)| {
                body.parts.is_empty() || parts.iter().any(|(_, drawn)| drawn.asset.mesh == index)
            };
            let (indices, meshes): (Vec<_>, Vec<_>) =
                pose.model.value.meshes().iter().copied().enumerate().filter(is_taken).unzip();

            let mut bones = vec![BoneMatrix::IDENTITY; pose.skeleton().bone_count()];
            pose.get().bone_matrices(&mut bones);
            let hit =
                pose.get().raycast_meshes(placement.to_skin(), ray.to_skin(), &meshes, &bones)?;
            let of_mesh = parts
                .iter()
                .filter(|(_, drawn)| Some(drawn.asset.mesh) == hit.mesh.map(|mesh| indices[mesh]));
            let part = of_mesh
                .min_by_key(|(_, drawn)| drawn.asset.submesh != hit.submesh)
                .map(|&(part, _)| part);
            Some(CharacterHit {
                character,
                part,
                joint: hit.joint,
                distance: hit.distance,
                point: hit.point.into(),
                normal: hit.normal.into(),
            })
        })
    }
}

/// Whether a ray passes through the sphere around a box.
fn meets(ray: Ray3d, Bounds { min, max }: Bounds) -> bool {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    let centre = min.midpoint(max);
    let nearest = ray.get_point((centre - ray.origin).dot(*ray.direction).max(0.0));
    nearest.distance_squared(centre) <= centre.distance_squared(max)
}
