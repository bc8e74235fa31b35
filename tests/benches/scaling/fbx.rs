//! Large binary FBX files. Their arrays are not compressed, so their size is that of their data.

use glam::DAffine3;

use crate::fbx_writer::{Fbx, Id, ROOT, layer_element, property, reals};
use crate::inputs::{corners, points};

/// A square sheet with normals and UVs, skinned to a chain of bones.
fn on_chain(count: usize, joints: usize) -> (Fbx, Vec<Id>) {
    let (mut fbx, points) = (Fbx::new(), points(count, 0.0));
    let indices: Vec<i32> = corners(count).map(|corner| corner as i32).collect();
    let node = fbx.node("sheet", ROOT, Vec::new());
    let geometry = fbx.geometry(node, &points, indices.as_chunks::<3>().0);
    let normals: Vec<_> = points.iter().flat_map(|&[x, y, _]| [x / 9.0, y / 9.0, 1.0]).collect();
    let uvs: Vec<_> = points.iter().flat_map(|&[x, y, _]| [x, y]).collect();
    let normals = layer_element("Normal", 0, "ByVertice", vec![reals("Normals", &normals)]);
    fbx.add(geometry, vec![normals, layer_element("UV", 0, "ByVertice", vec![reals("UV", &uvs)])]);

    let mut weights = vec![Vec::new(); joints];
    for (index, [_, y, _]) in (0..).zip(&points) {
        let first = (y * (joints - 4) as f64) as usize;
        for (own, weight) in weights[first..].iter_mut().zip([0.4, 0.3, 0.2, 0.1]) {
            own.push((index, weight));
        }
    }
    let (skin, mut bones) = (fbx.skin(geometry), Vec::new());
    for (joint, weights) in weights.iter().enumerate() {
        let offset = vec![property("Lcl Translation", [0.0, 1.0 / joints as f64, 0.0])];
        let bone = fbx.bone(&format!("j{joint}"), bones.last().copied().unwrap_or(ROOT), offset);
        fbx.bind(skin, bone, DAffine3::IDENTITY, weights);
        bones.push(bone);
    }
    (fbx, bones)
}

pub fn skinned(count: usize) -> Vec<u8> {
    on_chain(count, 50).0.encoded(false)
}

/// Every joint has keys for all three of its parts, at 30 frames a second.
pub fn chain(joints: usize, frames: usize) -> Vec<u8> {
    let (mut fbx, bones) = on_chain(2500, joints);
    let (_, layer) = fbx.take("ripple", 0.0, (frames - 1) as f64 / 30.0);
    for (joint, bone) in bones.into_iter().enumerate() {
        let mut animate = |name, value: &dyn Fn(f64) -> [f64; 3]| {
            let times = (0..frames).map(|frame| frame as f64 / 30.0);
            let keys: Vec<_> = times.map(|time| (time, value(time))).collect();
            fbx.animate(layer, bone, name, &keys);
        };
        animate("Lcl Rotation", &|time| [(time * 2.0 + joint as f64).sin() * 6.4, 0.0, 0.0]);
        animate("Lcl Translation", &|_| [0.0, 1.0 / joints as f64, 0.0]);
        animate("Lcl Scaling", &|_| [1.0; 3]);
    }
    fbx.encoded(false)
}
