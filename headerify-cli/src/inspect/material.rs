//! A material in both reports.

use std::fmt;

use headerify::internal::one_line;
use serde_json::{Value, json};
use skin_runtime::Material;
use skin_runtime::material::{AlphaMode, Channel, Filter, ImageFormat, Map, Shading, Wrap};

use crate::output::number;

pub fn json(material: &Material<'_>) -> Value {
    json!({
        "name": material.name(),
        "shading": material.shading().name(),
        "ambient": material.ambient().map(number),
        "diffuse": material.diffuse().map(number),
        "specular": material.specular().map(number),
        "shininess": number(material.shininess()),
        "base_color": material.base_color().map(number),
        "metallic": number(material.metallic()),
        "roughness": number(material.roughness()),
        "emission": material.emission().map(number),
        "normal_scale": number(material.normal_scale()),
        "occlusion_strength": number(material.occlusion_strength()),
        "opacity": number(material.opacity()),
        "alpha_mode": material.alpha_mode().name(),
        "alpha_cutoff": number(material.alpha_cutoff()),
        "transmission": number(material.transmission()),
        "shade_color": material.shade_color().map(number),
        "shade_shift": number(material.shade_shift()),
        "shade_sharpness": number(material.shade_sharpness()),
        "double_sided": material.double_sided(),
        "animated": material.is_animated(),
        "maps": material.maps().map(|map| (map.kind().name(), map_json(&map))).collect::<Value>(),
    })
}

fn map_json(map: &Map<'_>) -> Value {
    let texture = map.texture();
    json!({
        "name": texture.name(),
        "bytes": texture.bytes().map(<[u8]>::len),
        "format": texture.format().map(ImageFormat::name),
        "channel": map.channel().name(),
        "inverted": map.is_inverted(),
        "uv_set": map.uv_set(),
        "uv_transform": map.uv_transform().map(|row| row.map(number)),
        "wrap": map.wrap().map(Wrap::name),
        "mag_filter": map.mag_filter().name(),
        "min_filter": map.min_filter().name(),
        "mipmap_filter": map.mipmap_filter().map(Filter::name),
    })
}

/// A line for the material and one for each map, without the default values.
pub fn text(f: &mut fmt::Formatter<'_>, material: &Material<'_>) -> fmt::Result {
    write!(f, "{}: ", one_line(material.name()))?;
    match material.shading() {
        Shading::Phong => write!(f, "diffuse {:.2?}", material.diffuse())?,
        Shading::Unlit => write!(f, "unlit {:.2?}", material.base_color())?,
        Shading::Toon => {
            write!(f, "toon {:.2?}, shade {:.2?}", material.base_color(), material.shade_color())?;
        }
        _ => write!(
            f,
            "base color {:.2?}, metallic {:.2}, roughness {:.2}",
            material.base_color(),
            material.metallic(),
            material.roughness()
        )?,
    }
    if material.emission() != [0.0; 3] {
        write!(f, ", emission {:.2?}", material.emission())?;
    }
    if material.opacity() < 1.0 {
        write!(f, ", opacity {:.2}", material.opacity())?;
    }
    if material.transmission() > 0.0 {
        write!(f, ", transmission {:.2}", material.transmission())?;
    }
    match material.alpha_mode() {
        AlphaMode::Mask => write!(f, ", cut out below {:.2}", material.alpha_cutoff())?,
        AlphaMode::Blend => write!(f, ", blended")?,
        _ => {}
    }
    if material.double_sided() {
        write!(f, ", double-sided")?;
    }
    if material.is_animated() {
        write!(f, ", animated")?;
    }
    writeln!(f)?;
    material.maps().try_for_each(|map| map_text(f, &map))
}

fn map_text(f: &mut fmt::Formatter<'_>, map: &Map<'_>) -> fmt::Result {
    let texture = map.texture();
    write!(f, "         {} map {} ", map.kind().name(), one_line(texture.name()))?;
    match (texture.bytes(), texture.format()) {
        (Some(bytes), Some(format)) => write!(f, "({} bytes of {})", bytes.len(), format.name())?,
        (Some(bytes), None) => write!(f, "({} bytes)", bytes.len())?,
        (None, _) => write!(f, "(not embedded)")?,
    }
    if map.channel() != Channel::Rgb {
        let inverted = if map.is_inverted() { "inverted " } else { "" };
        write!(f, ", {inverted}{} channel", map.channel().name())?;
    }
    if map.uv_set() != 0 {
        write!(f, ", second UVs")?;
    }
    if map.uv_transform() != Map::IDENTITY {
        write!(f, ", UV transform {:?}", map.uv_transform())?;
    }
    if map.wrap() != [Wrap::Repeat; 2] {
        let [u, v] = map.wrap().map(Wrap::name);
        write!(f, ", wrap {u} and {v}")?;
    }
    if map.mag_filter() == Filter::Nearest {
        write!(f, ", nearest filter")?;
    }
    writeln!(f)
}
