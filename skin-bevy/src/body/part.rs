//! The entities that draw a character.

use std::sync::Arc;

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::mesh::morph::MeshMorphWeights;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::picking::mesh_picking::ray_cast::SimplifiedMesh;
use bevy::prelude::*;
use skin_runtime::{BoneMatrix, Model};

use super::Body;
use super::glass::Glass;
use super::levels::HasLevels;
use crate::asset::{PartAsset, Skin};
use crate::{CharacterPose, ToBevy};

/// A child of a character that draws the triangles of one mesh that share a material. Its `Name` is the mesh's.
///
/// A rigid part, such as a sword, is an ordinary mesh whose `Transform` follows its joint. A game may hide a part, or
/// give it another material. A character that is loaded from a scene, or cloned, makes its parts anew.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Clone, Debug)]
#[non_exhaustive]
#[type_path = "skin_bevy"]
pub struct Part {
    /// The mesh's name in its file.
    pub mesh: String,
    /// The material's.
    pub material: String,
}

#[derive(Component)]
pub struct Drawn {
    pub character: Entity,
    pub asset: Arc<PartAsset>,
    /// Whether its bone has a shear, which a `Transform` cannot hold.
    is_sheared: bool,
}

/// Marks a part that takes more from its pose than a skin's bones.
#[derive(Component)]
pub struct FollowsPose;

pub fn spawn(
    world: &mut World,
    character: Entity,
    model: &Model<'_>,
    asset: &Arc<PartAsset>,
    material: Handle<StandardMaterial>,
) -> Entity {
    let (mesh, source) = (model.meshes()[asset.mesh].name(), asset.source(model));
    let mut part = world.spawn((
        (
            Name::new(mesh.to_owned()),
            Part { mesh: mesh.to_owned(), material: source.name().to_owned() },
        ),
        (ChildOf(character), Drawn { character, asset: asset.clone(), is_sheared: false }),
        (Mesh3d(asset.levels[0].mesh.clone()), MeshMaterial3d(material), Visibility::Inherited),
        (Aabb::default(), NoAutoAabb),
    ));
    match &asset.skin {
        // A mirrored one has its triangles wound for the mirror.
        Skin::Rigid(_) => part.insert(RayCastBackfaces),
        Skin::Blended(bones) => part.insert((
            // This only makes Bevy reserve room for the bone matrices. With no inverse bind poses, it
            // looks at no joint entities, and `extract_bones` fills the room.
            SkinnedMesh {
                inverse_bindposes: Handle::default(),
                joints: vec![character; bones.len()],
            },
            // Bevy's own ray casts would hit the shape that it was bound in.
            SimplifiedMesh(Handle::default()),
        )),
    };
    if asset.levels.len() > 1 {
        part.insert(HasLevels);
    }
    if source.transmission() > 0.0 {
        part.insert(Glass);
    }
    if !asset.only_has_bones() {
        part.insert(FollowsPose);
    }
    if !asset.morphs.is_empty() {
        part.insert(MeshMorphWeights::Value { weights: vec![0.0; asset.morphs.len()] });
    }
    part.id()
}

type Posed = (
    &'static mut Drawn,
    &'static mut Transform,
    &'static mut Visibility,
    Option<&'static mut MeshMorphWeights>,
);

/// Gives parts their morph weights, shows and hides them, and moves the rigid ones.
pub fn write_parts(
    mut parts: Query<Posed, With<FollowsPose>>,
    characters: Query<(&CharacterPose, &Body)>,
) {
    parts.par_iter_mut().for_each(|(mut drawn, mut transform, mut visibility, weights)| {
        let Drawn { character, asset, is_sheared } = drawn.bypass_change_detection();
        let Some((pose, body)) = characters.get(*character).ok().filter(|(_, body)| body.is_due)
        else {
            return;
        };
        if let Skin::Rigid(bone) = asset.skin {
            let bone = body.bones[usize::from(bone)];
            transform.set_if_neq(bone.to_transform().to_bevy());
            *is_sheared = has_shear(&bone);
        }
        if asset.has_visibility {
            let shows = pose.with_curves(|own| own.shows(pose.model.value.meshes()[asset.mesh]));
            visibility.set_if_neq(if shows { Visibility::Inherited } else { Visibility::Hidden });
        }
        let Some(mut weights) = weights else { return };
        pose.with_curves(|pose| {
            let posed = asset.morphs.iter().map(|&morph| pose.morph_weights()[morph as usize]);
            if let MeshMorphWeights::Value { weights: old } = weights.bypass_change_detection()
                && !old.iter().copied().eq(posed.clone())
            {
                old.iter_mut().zip(posed).for_each(|(old, new)| *old = new);
                weights.set_changed();
            }
        });
    });
}

fn has_shear(bone: &BoneMatrix) -> bool {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = bone.to_bevy().matrix3;
    [(x, y), (y, z), (z, x)]
        .iter()
        .any(|&(a, b)| a.dot(b).powi(2) > 1e-7 * a.length_squared() * b.length_squared())
}

type Parts<'w, 's> =
    Query<'w, 's, (&'static Drawn, &'static mut GlobalTransform), With<FollowsPose>>;
type Characters<'w, 's> =
    Query<'w, 's, (&'static Body, &'static GlobalTransform), Without<FollowsPose>>;

pub fn write_sheared_globals(mut parts: Parts, characters: Characters) {
    parts
        .iter_mut()
        .filter(|(drawn, _)| drawn.is_sheared)
        .for_each(|part| write_global(part, &characters, |_| true));
}

/// For characters that woke after transforms were propagated.
pub fn write_globals(mut parts: Parts, characters: Characters) {
    parts.iter_mut().for_each(|part| write_global(part, &characters, Body::is_due));
}

fn write_global(
    (drawn, mut global): (&Drawn, Mut<GlobalTransform>),
    characters: &Characters,
    is_chosen: impl Fn(&Body) -> bool,
) {
    if let Skin::Rigid(bone) = drawn.asset.skin
        && let Ok((body, placement)) = characters.get(drawn.character)
        && is_chosen(body)
    {
        global.set_if_neq((placement.affine() * body.bones[usize::from(bone)].to_bevy()).into());
    }
}
