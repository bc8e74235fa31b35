//! The report for programs.

use headerify::Baked;
use serde_json::{Value, json};
use skin_runtime::Model;

use super::{binding, humanoid, material, materials};
use crate::output::number;

pub fn report(baked: &Baked, model: &Model<'_>) -> Value {
    let skeleton = model.skeleton();
    let joints = skeleton.joints().map(|joint| {
        json!({ "name": skeleton.joint_name(joint), "parent": skeleton.parent(joint).unwrap_or(joint).index() })
    });
    let meshes = model.meshes().iter().zip(baked.mesh_reports()).map(|(mesh, report)| {
        json!({
            "name": mesh.name(),
            "vertices": mesh.vertex_count(),
            "triangles": mesh.indices().len() / 3,
            "bytes": report.bytes,
            "influences": if mesh.extra_influences().is_some() { 8 } else { 4 },
            "colors": mesh.colors().is_some(),
            "second_uvs": mesh.second_uvs().is_some(),
            "tangents": mesh.tangents().is_some(),
            "levels": mesh.levels().map(|level| json!({ "triangles": level.indices().len() / 3, "error": number(level.error()) })).collect::<Value>(),
            "materials": mesh.submeshes().iter().map(|part| part.material().name()).collect::<Value>(),
        })
    });
    let materials = materials(model.meshes()).into_iter().map(material::json);
    let clips = model.clips().iter().zip(baked.clip_reports()).zip(baked.clip_origins());
    let clips = clips.map(|((clip, report), origin)| {
        let (motion, (binding, rest_pose)) = (clip.root_motion(), binding(origin));
        json!({
            "name": clip.name(),
            "duration": number(clip.duration()),
            "bytes": report.bytes,
            "max_error": number(report.max_error),
            "file": origin.file.to_string_lossy(),
            "binding": binding,
            "rest_pose_from": rest_pose.map(|file| file.to_string_lossy()),
            "loop": clip.is_looping(),
            "additive": clip.is_additive(),
            "root_motion": { "translation": motion.translation().map(number), "yaw": number(motion.yaw()) },
            "events": clip.events().map(|(time, event)| json!({ "name": event.name(), "time": number(time) })).collect::<Value>(),
        })
    });
    let warnings = baked.warnings().iter().map(|warning| {
        json!({
            "kind": warning.kind().name(),
            "file": warning.file().to_string_lossy(),
            "line": warning.line(),
            "count": warning.count(),
            "message": warning.to_string(),
        })
    });
    json!({
        "joints": joints.collect::<Value>(),
        "humanoid": humanoid(baked, skeleton).into_iter().collect::<Value>(),
        "bones": skeleton.bone_count(),
        "morphs": skeleton.morphs().map(|(_, name)| json!({ "name": name })).collect::<Value>(),
        "curves": skeleton.curves().map(|(_, name)| json!({ "name": name })).collect::<Value>(),
        "expressions": skeleton.expressions().map(|(_, name)| json!({ "name": name })).collect::<Value>(),
        "meshes": meshes.collect::<Value>(),
        "hidden_meshes": baked.hidden_meshes().iter().map(|mesh| json!({ "name": mesh.name() })).collect::<Value>(),
        "materials": materials.collect::<Value>(),
        "clips": clips.collect::<Value>(),
        "error_budget": number(baked.error_budget()),
        "warnings": warnings.collect::<Value>(),
    })
}
