//! Workarounds for Blender's exporter, whose files can differ from what Blender shows.

use glam::{DAffine3, DVec3, EulerRot};

use super::Result;
use super::element::is_joint;
use super::element::{Element, is_recent_blender};
use super::transform;
use crate::diagnostic::WarningKind;
use crate::read::common::{Quota, Site, is_usable};
use crate::scene::{BezierHandles, Curve, Key, Operation};

/// For a skinned mesh that is not its armature's child, Blender writes the whole armature beside
/// the mesh, and later again at its real position in the hierarchy.
pub fn is_early_copy_of_armature(node: Element) -> bool {
    is_recent_blender(node)
        && !is_joint(node)
        && node.attribute("id").is_some_and(|id| {
            let last = node.document.with_id(id).next_back();
            last.is_some_and(|last| {
                last.key() != node.key() && last.tag() == "node" && !is_joint(last)
            })
        })
        && node.children("node").any(is_joint)
}

/// Up to 2.79, Blender writes an object as a matrix, but its channels still target these parts of
/// it. Each has the index of its first number, counting on from the matrix's cells.
pub const PARTS: [(&str, Operation, usize); 5] = [
    ("location", Operation::Translate, 16),
    ("rotationZ", Operation::Rotate, 20),
    ("rotationY", Operation::Rotate, 24),
    ("rotationX", Operation::Rotate, 28),
    ("scale", Operation::Scale, 32),
];

/// The numbers of each of the [`PARTS`] at rest.
pub fn parts_of(node: Element) -> Result<[[f64; 4]; 5]> {
    let (scale, rotation, location) = transform::stated(node)?.to_scale_rotation_translation();
    let (z, y, x) =
        Some(rotation).filter(|quat| quat.is_finite()).unwrap_or_default().to_euler(EulerRot::ZYX);
    let parts = [(location, 0.0), (DVec3::Z, z), (DVec3::Y, y), (DVec3::X, x), (scale, 0.0)];
    Ok(parts.map(|(vector, angle)| vector.extend(angle.to_degrees()).into()))
}

/// Converts tangents to degrees. With "Keep Smooth curves", a bone's angle keys are in degrees and
/// their tangents in radians. Tangents that are closer to their keys unconverted are left alone.
pub fn restore_tangents(angle: &mut Curve) {
    let keys = || (0..angle.times().len()).map(|index| angle.key(index));
    let gap = |convert: fn(f64) -> f64| -> f64 {
        keys().filter_map(|key| Some((convert(key.handles?.values[1]) - key.value).abs())).sum()
    };
    if gap(f64::to_degrees) < gap(|degrees| degrees) {
        let convert = |handles: BezierHandles| BezierHandles {
            values: handles.values.map(f64::to_degrees),
            ..handles
        };
        *angle = keys().map(|key| Key { handles: key.handles.map(convert), ..key }).collect();
    }
}

/// An object that is parented to a bone is relative to its tail, but Blender writes it as if
/// relative to its head. This is the missing translation from head to tail, in the output's space.
pub fn bone_tail_offset(node: Element) -> Result<Option<DAffine3>> {
    let Some(bone) = parent_bone(node) else { return Ok(None) };
    Quota::Steps.spend(16 * bone.node.children().count(), node)?;
    // The file has the tail of a bone only if no connected child starts there.
    let tail = match ["tip_x", "tip_y", "tip_z"].map(|tag| bone_property(bone, tag)) {
        [Some(x), Some(y), Some(z)] => Some(node.basis().matrix3 * DVec3::new(x, y, z)),
        _ => {
            let is_connected =
                |&child: &Element| is_joint(child) && bone_property(child, "connect") == Some(1.0);
            let child = bone.children("node").find(is_connected);
            let local = |child| transform::stated(child).map(|own| transform::convert(own, child));
            child.map(local).transpose()?.map(|local| local.translation)
        }
    };
    let along = (node.basis().matrix3 * DVec3::Y).normalize();
    Ok(tail.map(|tail| DAffine3::from_translation(along * tail.length())))
}

/// Without "Use Blender Profile" the file has no tails.
pub fn warn_of_missing_tail(node: Element) -> Result<()> {
    if let Some(bone) = parent_bone(node)
        && bone_tail_offset(node)?.is_none()
    {
        node.warn(WarningKind::MisplacedProp, || {
            let advice = "export with \"Use Blender Profile\"";
            format!("{node} hangs from the head of {bone}, whose tail is not in the file; {advice}")
        });
    }
    Ok(())
}

fn parent_bone(node: Element<'_>) -> Option<Element<'_>> {
    node.parent().filter(|&bone| is_recent_blender(node) && is_joint(bone) && !is_joint(node))
}

fn bone_property(bone: Element, tag: &'static str) -> Option<f64> {
    let mut techniques = bone.children("extra").flat_map(|extra| extra.children("technique"));
    let numbers = techniques.find_map(|technique| technique.child(tag))?.numbers().ok()?;
    numbers.first().copied().filter(|&number| is_usable(number))
}
