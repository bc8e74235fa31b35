//! VRM 0's MToon materials, which are Unity's shader properties.

use super::json::Material0;
use crate::read::common::decode_srgb;
use crate::read::gltf::json::{Root, TextureUse, Toon};

/// Converts them to VRM 1's form, in the file's materials.
pub fn upgrade_materials(root: &mut Root) {
    let old = root.extensions.vrm_0.iter().flat_map(|vrm| &vrm.material_properties);
    for (old, material) in
        old.zip(&mut root.materials).filter(|(old, _)| old.shader.ends_with("MToon"))
    {
        let number = |name: &str| old.float_properties.get(name).copied();
        let pbr = &mut material.pbr_metallic_roughness;
        pbr.base_color_factor = color(old, "_Color").or(pbr.base_color_factor);
        // VRM 0's shift is where the shade is darkest.
        let darkest = number("_ShadeShift").unwrap_or(0.0);
        let sharpness = 1.0 - (1.0 - number("_ShadeToony").unwrap_or(0.9)) * (0.5 - 0.5 * darkest);
        let shade = old.texture_properties.get("_ShadeTexture").and_then(|index| index.0);
        material.extensions.toon.get_or_insert(Box::new(Toon {
            shade_color_factor: color(old, "_ShadeColor")
                .map(|[red, green, blue, _]| [red, green, blue]),
            shade_multiply_texture: shade.map(|index| TextureUse {
                index,
                ..pbr.base_color_texture.clone().unwrap_or_default()
            }),
            shading_shift_factor: sharpness - 1.0 - darkest,
            shading_toony_factor: Some(sharpness),
        }));
    }
}

fn color(material: &Material0, name: &str) -> Option<[f32; 4]> {
    let [red, green, blue, alpha] = *material.vector_properties.get(name)?.first_chunk()?;
    Some([decode_srgb(red), decode_srgb(green), decode_srgb(blue), alpha])
}
