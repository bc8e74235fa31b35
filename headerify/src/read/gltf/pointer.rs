//! What an animation's channel drives, by its path or by `KHR_animation_pointer`.

use std::slice::from_mut;

use super::json::{self, Material, TextureUse};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NodeProperty {
    Translation,
    Rotation,
    Scale,
    /// Every morph's weight, or one morph's.
    Weights(Option<usize>),
    Visible,
}

pub enum Pointee<'a> {
    Node(usize, NodeProperty),
    /// The weights of every instance of a mesh.
    Mesh(usize, Option<usize>),
    /// The path of some of its numbers.
    Material(usize, &'a str),
    /// A camera or a light, which is not converted.
    Scenery,
    Unknown,
}

impl<'a> Pointee<'a> {
    pub fn of(target: &'a json::Target) -> Self {
        let pointed = || {
            let (list, rest) =
                target.extensions.pointer.pointer.strip_prefix('/')?.split_once('/')?;
            let (index, path) = rest.split_once('/')?;
            Some((list, index.parse().ok(), path))
        };
        let found =
            target.node.map(|node| ("nodes", Some(node), target.path.as_str())).or_else(pointed);
        let known = match found {
            Some(("nodes", Some(node), path)) => {
                node_property(path).map(|property| Self::Node(node, property))
            }
            Some(("meshes", Some(mesh), path)) => {
                weights(path).map(|morph| Self::Mesh(mesh, morph))
            }
            Some(("materials", Some(material), path)) => Some(Self::Material(material, path)),
            Some(("cameras" | "extensions", ..)) => Some(Self::Scenery),
            _ => None,
        };
        known.unwrap_or(Self::Unknown)
    }
}

fn node_property(path: &str) -> Option<NodeProperty> {
    Some(match path {
        "translation" => NodeProperty::Translation,
        "rotation" => NodeProperty::Rotation,
        "scale" => NodeProperty::Scale,
        "extensions/KHR_node_visibility/visible" => NodeProperty::Visible,
        _ => NodeProperty::Weights(weights(path)?),
    })
}

fn weights(path: &str) -> Option<Option<usize>> {
    match path.strip_prefix("weights")? {
        "" => Some(None),
        index => index.strip_prefix('/')?.parse().ok().map(Some),
    }
}

/// The numbers at a path in a material. Their values are the caller's to set.
pub fn numbers<'m>(material: &'m mut Material, path: &str) -> Option<&'m mut [f32]> {
    let one = |number: &'m mut Option<f32>| from_mut(number.get_or_insert_default());
    if let Some((texture, part)) = path.split_once("/extensions/KHR_texture_transform/") {
        let transform = texture_at(material, texture)?.extensions.transform.get_or_insert_default();
        return match part {
            "offset" => Some(&mut transform.offset),
            "rotation" => Some(from_mut(&mut transform.rotation)),
            "scale" => Some(transform.scale.get_or_insert_default()),
            _ => None,
        };
    }
    let (pbr, extensions) = (&mut material.pbr_metallic_roughness, &mut material.extensions);
    Some(match path.trim_start_matches("extensions/KHR_materials_") {
        "pbrMetallicRoughness/baseColorFactor" => pbr.base_color_factor.get_or_insert_default(),
        "pbrMetallicRoughness/metallicFactor" => one(&mut pbr.metallic_factor),
        "pbrMetallicRoughness/roughnessFactor" => one(&mut pbr.roughness_factor),
        "emissiveFactor" => &mut material.emissive_factor,
        "alphaCutoff" => one(&mut material.alpha_cutoff),
        "normalTexture/scale" => one(&mut material.normal_texture.as_mut()?.scale),
        "occlusionTexture/strength" => one(&mut material.occlusion_texture.as_mut()?.strength),
        "emissive_strength/emissiveStrength" => one(&mut extensions.emission.emissive_strength),
        "transmission/transmissionFactor" => one(&mut extensions.transmission.transmission_factor),
        "pbrSpecularGlossiness/diffuseFactor" => {
            extensions.specular_glossiness.as_mut()?.diffuse_factor.get_or_insert_default()
        }
        _ => return None,
    })
}

fn texture_at<'m>(material: &'m mut Material, path: &str) -> Option<&'m mut TextureUse> {
    let pbr = &mut material.pbr_metallic_roughness;
    match path.rsplit('/').next()? {
        "baseColorTexture" => pbr.base_color_texture.as_mut(),
        "metallicRoughnessTexture" => pbr.metallic_roughness_texture.as_mut(),
        "normalTexture" => material.normal_texture.as_mut(),
        "occlusionTexture" => material.occlusion_texture.as_mut(),
        "emissiveTexture" => material.emissive_texture.as_mut(),
        "diffuseTexture" => {
            material.extensions.specular_glossiness.as_mut()?.diffuse_texture.as_mut()
        }
        _ => None,
    }
}
