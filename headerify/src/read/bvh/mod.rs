//! Reads Biovision's BVH, which holds a skeleton and one take of motion capture, into a [`Scene`].
//!
//! The format states neither a unit nor an up axis. Y is taken to be up, and the unit is guessed.

mod hierarchy;
mod motion;
mod words;

use glam::{DAffine3, DMat3};

use self::hierarchy::BvhNode;
use self::words::Words;
use crate::read::common::{
    ClipRequest, Item, Reading, Result, Skeleton, complete_clips, decode_text,
};
use crate::scene::{Joint, Scene};

/// Metres in the units that files use: metres, centimetres, inches, millimetres, and the 1/0.45
/// inch of Carnegie Mellon's library.
const UNITS: [f64; 5] = [1.0, 0.01, 0.0254, 0.001, 0.0254 / 0.45];
/// Metres along a person's bones, from a toe to a fingertip.
const PERSON_METRES: f64 = 2.4;

/// Reads a skeleton with its clip, or with a `request` the clip alone.
pub fn read(reading: &Reading, request: Option<ClipRequest>) -> Result<Scene> {
    let mut text = decode_text(&reading.file.bytes, encoding_rs::UTF_8, reading);
    // Text that was copied from a web page has no-break spaces.
    if text.contains('\u{a0}') {
        text = text.replace('\u{a0}', " ").into();
    }
    let mut words = Words::new(reading, &text);
    let nodes = hierarchy::read(&mut words)?;
    let basis = reading.options.space.basis(DMat3::IDENTITY, likely_unit(&nodes));
    let joint = |index: usize| {
        let BvhNode { name, parent, offset, .. } = &nodes[index];
        let rest = DAffine3::from_translation(basis.transform_vector3(*offset));
        Ok(Joint::new(name.clone(), *parent, rest, true))
    };
    let site = |index: usize| nodes[index].site;
    let joints = Skeleton::with_ancestors(vec![true; nodes.len()], |_| None).joints(joint, site)?;
    let mut scene = Scene { joints, basis: basis.matrix3, ..Scene::default() };
    scene.stated.is_motion_capture = true;
    let selection = request.map(|request| (request.select)(&scene));
    scene.clips.extend(motion::read(&mut words, &nodes, &basis)?);
    if let Some(selection) = selection {
        complete_clips(&mut scene, &selection, Item::new(reading, "the motion"))?;
    }
    Ok(scene)
}

/// The unit that makes the skeleton most like a person in size.
fn likely_unit(nodes: &[BvhNode]) -> f64 {
    // The longest path between two tips, since the offsets alone need not be a standing pose.
    let (mut below, mut longest) = (vec![0.0_f64; nodes.len()], 0.0_f64);
    for (index, node) in nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            let length = below[index] + node.offset.length();
            longest = longest.max(below[parent] + length);
            below[parent] = below[parent].max(length);
        }
    }
    let mismatch = |unit: &f64| (unit * longest / PERSON_METRES).ln().abs();
    let best = UNITS.into_iter().min_by(|a, b| mismatch(a).total_cmp(&mismatch(b)));
    best.filter(|unit| mismatch(unit) < 0.5)
        .or(Some(PERSON_METRES / longest).filter(|unit| (1e-6..1e6).contains(unit)))
        .unwrap_or(1.0)
}
