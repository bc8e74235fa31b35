//! Large binary glTF files, laid out as Blender writes them.

use glam::{DQuat, DVec3};
use serde_json::json;

use crate::gltf::{Gltf, append};
use crate::inputs::{corners, points};

/// A square sheet with normals and UVs.
fn sheet(count: usize) -> (Gltf, Vec<[f64; 3]>) {
    let points = points(count, 0.0);
    let mut gltf = Gltf::mesh(&points);
    gltf.attribute(
        "NORMAL",
        &points.iter().map(|&[x, y, _]| [x / 9.0, y / 9.0, 1.0]).collect::<Vec<_>>(),
    );
    gltf.attribute("TEXCOORD_0", &points.iter().map(|&[x, y, _]| [x, y]).collect::<Vec<_>>());
    let indices: Vec<_> = corners(count).map(|corner| [corner as u32]).collect();
    gltf.primitive()["indices"] = gltf.accessor(5125, &indices).into();
    (gltf, points)
}

/// The sheet, on a chain of joints that are nodes 1 and up.
fn on_chain(count: usize, joints: usize) -> Gltf {
    let (mut gltf, points) = sheet(count);
    for joint in 1..=joints {
        gltf.push("nodes", json!({ "translation": [0, 1.0 / joints as f64, 0] }));
        if joint < joints {
            append(&mut gltf.json["nodes"][joint]["children"], (joint + 1).into());
        }
    }
    let four = |&[_, y, _]: &[f64; 3]| [0, 1, 2, 3].map(|at| (y * (joints - 4) as f64) as u8 + at);
    gltf.primitive()["attributes"]["JOINTS_0"] =
        gltf.accessor(5121, &points.iter().map(four).collect::<Vec<_>>()).into();
    gltf.attribute("WEIGHTS_0", &vec![[0.4, 0.3, 0.2, 0.1]; points.len()]);
    gltf.json["nodes"][0]["skin"] =
        gltf.push("skins", json!({ "joints": (1..=joints).collect::<Vec<_>>() })).into();
    gltf
}

pub fn skinned(count: usize) -> Vec<u8> {
    on_chain(count, 50).glb()
}

pub fn morphs(count: usize, targets: usize) -> Vec<u8> {
    let (mut gltf, points) = sheet(count);
    for target in 0..targets {
        let shifts: Vec<_> =
            points.iter().map(|&[x, ..]| [0.0, 0.0, (x + target as f64).sin() / 9.0]).collect();
        let target = json!({ "POSITION": gltf.floats(&shifts) });
        append(&mut gltf.primitive()["targets"], target);
    }
    gltf.glb()
}

/// Every joint has keys for all three of its parts, at 30 frames a second.
pub fn chain(joints: usize, frames: usize) -> Vec<u8> {
    let mut gltf = on_chain(2500, joints);
    let times: Vec<_> = (0..frames).map(|frame| frame as f64 / 30.0).collect();
    for joint in 1..=joints {
        let turn = |time: &f64| {
            DQuat::from_axis_angle(DVec3::X, (time * 2.0 + joint as f64).sin() / 9.0).to_array()
        };
        gltf.animate(
            (joint, "rotation"),
            "LINEAR",
            &times,
            &times.iter().map(turn).collect::<Vec<_>>(),
        );
        gltf.animate(
            (joint, "translation"),
            "LINEAR",
            &times,
            &vec![[0.0, 1.0 / joints as f64, 0.0]; frames],
        );
        gltf.animate((joint, "scale"), "LINEAR", &times, &vec![[1.0; 3]; frames]);
    }
    gltf.glb()
}
