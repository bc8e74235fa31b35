//! Rotates a model, with its clips, to face the way that a game wants.

use glam::{DAffine3, DMat3, DVec3};

use super::humanoid::{Humanoid, nearest_axis};
use crate::scene::Scene;
use crate::space::{Direction, usual_forward};

/// A humanoid that faces within this cosine of an axis was meant to face along it.
const ALONG_AXIS: f64 = 0.97;

/// Anything but a humanoid is taken to face as its format says. With no `wanted` direction, only a
/// model whose format faces backwards is rotated.
pub fn face(
    scene: &mut Scene,
    humanoid: Option<&mut Humanoid>,
    wanted: Option<Direction>,
    up: DVec3,
) {
    let (usual, is_backwards) = (usual_forward(up), scene.stated.faces_backwards);
    let Some(wanted) = wanted.map(Direction::vector).or(is_backwards.then_some(usual)) else {
        return;
    };
    let stated = if is_backwards { -usual } else { usual };
    let own = humanoid.as_ref().map_or(stated, |humanoid| humanoid.body.frame.z_axis);
    let own = Some(nearest_axis(own)).filter(|axis| axis.dot(own) > ALONG_AXIS).unwrap_or(own);
    let axes = |forward: DVec3| DMat3::from_cols(up.cross(forward), up, forward);
    let rotation = axes(wanted) * axes(own).transpose();
    if rotation != DMat3::IDENTITY {
        scene.transform(DAffine3::from_mat3(rotation));
        humanoid
            .into_iter()
            .for_each(|humanoid| humanoid.body.frame = rotation * humanoid.body.frame);
    }
}
