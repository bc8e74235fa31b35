//! Expressions: named weights that set morphs and material values.

use std::collections::HashSet;

use glam::{Affine2, Vec2};

use super::json::{self, ColorBind, MorphBind, UvBind};
use crate::limits;
use crate::read::common::{Item, Quota, Result, decode_srgb, is_usable};
use crate::read::gltf::animation::Targets;
use crate::read::gltf::graph::GltfGraph;
use crate::read::gltf::json::Root;
use crate::read::gltf::object::MaybeIndex;
use crate::scene::avatar::{Expression, MaterialBind, MorphWeight, Override};
use crate::scene::{Material, Scene};

/// The VRM 0 presets that VRM 1 renames.
const RENAMED: [(&str, &str); 14] = [
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("joy", "happy"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
    ("lookup", "lookUp"),
    ("lookdown", "lookDown"),
    ("lookleft", "lookLeft"),
    ("lookright", "lookRight"),
];

/// The expression whose weight a node of an animation file holds.
pub fn expression_at(root: &Root, node: usize) -> Option<&str> {
    stated(root).find(|(_, expression)| expression.node.0 == Some(node)).map(|(name, _)| &**name)
}

fn stated(root: &Root) -> impl Iterator<Item = (&String, &json::Expression)> {
    root.extensions
        .vrm_1
        .iter()
        .flat_map(|vrm| vrm.expressions.preset.iter().chain(&vrm.expressions.custom))
}

/// A bind to something that the scene lacks is left out.
pub fn expressions(graph: &GltfGraph, scene: &Scene, targets: &Targets) -> Result<Vec<Expression>> {
    let (root, site) = (graph.document.root, Item::new(graph.document.reading, "the expressions"));
    let old =
        root.extensions.vrm_0.iter().flat_map(|vrm| &vrm.blend_shape_master.blend_shape_groups);
    let all = stated(root)
        .map(|(name, new)| (name.clone(), new.clone()))
        .chain(old.map(|old| upgrade(old, root)));
    let (mut names, mut expressions) = (HashSet::new(), Vec::new());
    for (name, json) in
        all.filter(|(name, _)| name.len() <= limits::NAME_BYTES && names.insert(name.clone()))
    {
        let binds = json.material_color_binds.len() + json.texture_transform_binds.len();
        Quota::Steps.spend(
            2000 * (1 + binds) + json.morph_target_binds.len() * 16 * targets.meshes.len(),
            &site,
        )?;
        let overrides =
            [&json.override_mouth, &json.override_blink, &json.override_look_at].map(|kind| {
                match &**kind {
                    "block" => Override::Block,
                    "blend" => Override::Blend,
                    _ => Override::None,
                }
            });
        let morphs = json
            .morph_target_binds
            .iter()
            .flat_map(|bind| morph_weights(bind, graph, targets))
            .collect();
        expressions.push(Expression {
            name,
            is_binary: json.is_binary,
            overrides,
            morphs,
            materials: material_binds(&json, scene, targets),
        });
    }
    Ok(expressions)
}

fn morph_weights(
    bind: &MorphBind,
    graph: &GltfGraph,
    targets: &Targets,
) -> impl Iterator<Item = MorphWeight> {
    targets.meshes.iter().enumerate().filter_map(|(mesh, (node, morphs))| {
        let (node, morph) =
            (&graph.nodes[*node], bind.index.0.filter(|&morph| morph < morphs.len())?);
        let is_bound = bind.node.0 == Some(node.index) || bind.mesh.0 == node.json.mesh;
        (is_bound && is_usable(bind.weight.into())).then_some(MorphWeight {
            mesh,
            morph,
            weight: bind.weight,
        })
    })
}

fn material_binds(json: &json::Expression, scene: &Scene, targets: &Targets) -> Vec<MaterialBind> {
    let mut binds = Vec::new();
    let mut add = |index: MaybeIndex, change: &dyn Fn(&mut Material, Affine2)| {
        let Some(&material) = index.0.and_then(|index| targets.materials.get(&index)) else {
            return;
        };
        let mut changed = scene.materials[material].clone();
        change(&mut changed, targets.baked_uvs[material]);
        let pairs = scene.materials[material].properties().into_iter().zip(changed.properties());
        let changes = pairs.map(|((property, rest), (_, value))| MaterialBind {
            material,
            property,
            offset: value - rest,
        });
        binds.extend(changes.filter(|bind| bind.offset != 0.0 && is_usable(bind.offset.into())));
    };
    for ColorBind { material, r#type, target_value } in &json.material_color_binds {
        let Some(&color) = target_value.first_chunk() else { continue };
        add(*material, &|material, _| match &**r#type {
            "color" => {
                (material.base_color, material.diffuse) = (color, color);
                material.opacity = target_value.get(3).copied().unwrap_or(material.opacity);
            }
            "emissionColor" => material.emission = color,
            "shadeColor" => material.shade_color = color,
            _ => {}
        });
    }
    for UvBind { material, scale, offset } in &json.texture_transform_binds {
        let transform = Affine2::from_scale_angle_translation(
            scale.map_or(Vec2::ONE, Vec2::from),
            0.0,
            (*offset).into(),
        );
        add(*material, &|material, baked| {
            material.maps.iter_mut().for_each(|map| {
                map.transform =
                    if map.uv_set == 0 { transform * baked.inverse() } else { transform }
            });
        });
    }
    binds
}

/// VRM 0 has weights in percent, colours in sRGB, and V pointing up.
fn upgrade(old: &json::Expression0, root: &Root) -> (String, json::Expression) {
    let preset = old.preset_name.to_lowercase();
    let renamed = RENAMED.iter().find(|(old, _)| *old == preset).map_or(&*preset, |(_, new)| new);
    let morph_target_binds =
        old.binds.iter().map(|bind| MorphBind { weight: bind.weight / 100.0, ..*bind }).collect();
    let mut new =
        json::Expression { is_binary: old.is_binary, morph_target_binds, ..Default::default() };
    for bind in &old.material_values {
        let Some(&[x, y, z, w]) = bind.target_value.first_chunk() else { continue };
        let material = MaybeIndex(
            root.materials
                .iter()
                .position(|material| material.name.as_ref() == Some(&bind.material_name)),
        );
        let color = |kind: &str| ColorBind {
            material,
            r#type: kind.to_owned(),
            target_value: vec![decode_srgb(x), decode_srgb(y), decode_srgb(z), w],
        };
        let uvs = |[x, y, z, w]: [f32; 4]| UvBind {
            material,
            scale: Some([x, y]),
            offset: [z, 1.0 - w - y],
        };
        match &*bind.property_name {
            "_Color" => new.material_color_binds.push(color("color")),
            "_EmissionColor" => new.material_color_binds.push(color("emissionColor")),
            "_ShadeColor" => new.material_color_binds.push(color("shadeColor")),
            "_MainTex_ST" => new.texture_transform_binds.push(uvs([x, y, z, w])),
            "_MainTex_ST_S" => new.texture_transform_binds.push(uvs([x, 1.0, z, 0.0])),
            "_MainTex_ST_T" => new.texture_transform_binds.push(uvs([1.0, y, 0.0, w])),
            _ => {}
        }
    }
    (if matches!(renamed, "" | "unknown") { old.name.clone() } else { renamed.to_owned() }, new)
}
