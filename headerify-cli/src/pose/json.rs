//! A pose's joints and curves as JSON.

use glam::{EulerRot, Quat};
use serde_json::{Value, json};
use skin_runtime::{BoneMatrix, Model, Pose, Transform};

use crate::inspect::{material, materials};
use crate::output::number;

pub fn report(model: &Model<'_>, pose: &Pose<'_>) -> String {
    let skeleton = pose.skeleton();
    let mut matrices = vec![BoneMatrix::IDENTITY; skeleton.joint_count()];
    pose.model_matrices(&mut matrices);
    let joints = skeleton.joints().zip(matrices).map(|(joint, matrix)| {
        let mut model = transform(&matrix.to_transform());
        model["matrix"] = json!(matrix.to_rows().map(|row| row.map(number)));
        json!({
            "name": skeleton.joint_name(joint),
            "parent": skeleton.parent(joint).unwrap_or(joint).index(),
            "local": transform(&pose.local_transform(joint)),
            "model": model,
        })
    });
    let morphs = skeleton
        .morphs()
        .zip(pose.morph_weights())
        .map(|((_, name), &weight)| json!({ "name": name, "weight": number(weight) }));
    let curves = skeleton
        .curves()
        .map(|(curve, name)| json!({ "name": name, "value": number(pose.curve(curve)) }));
    let meshes =
        model.meshes().iter().map(|mesh| json!({ "name": mesh.name(), "shows": pose.shows(mesh) }));
    let animated = materials(model.meshes()).into_iter().filter(|material| material.is_animated());
    let report = json!({
        "joints": joints.collect::<Value>(),
        "morphs": morphs.collect::<Value>(),
        "curves": curves.collect::<Value>(),
        "meshes": meshes.collect::<Value>(),
        "materials": animated.map(|animated| material::json(&pose.material(animated))).collect::<Value>(),
    });
    format!("{report:#}\n")
}

fn transform(transform: &Transform) -> Value {
    // About the fixed X, Y and Z axes in turn, as Blender's and Maya's "XYZ" are.
    let (z, y, x) = Quat::from_array(transform.rotation).to_euler(EulerRot::ZYX);
    json!({
        "translation": transform.translation.map(number),
        "rotation": transform.rotation.map(number),
        "euler_xyz_degrees": ([x, y, z].map(|angle| number(angle.to_degrees()))),
        "scale": transform.scale.map(number),
    })
}
