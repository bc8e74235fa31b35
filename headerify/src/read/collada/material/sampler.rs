//! How a `<texture>` is wrapped, filtered and tiled.

use glam::{Affine2, Vec2};

use super::effect::AnimatedValues;
use crate::read::collada::element::Element;
use crate::read::collada::numbers::parse_number;
use crate::read::common::is_usable;
use crate::scene::{Filter, Map, Wrap};

/// Applies the states in a parameter: its `<sampler2D>`, or a material's `<sampler_states>`.
pub fn apply_states(parameter: Element, map: &mut Map) {
    let word = |tag| parameter.descendants(tag).next().map(|state| state.text().trim().to_owned());
    for (wrap, tag) in map.wrap.iter_mut().zip(["wrap_s", "wrap_t"]) {
        match word(tag).as_deref() {
            Some("WRAP") => *wrap = Wrap::Repeat,
            Some("MIRROR" | "MIRROR_ONCE") => *wrap = Wrap::MirroredRepeat,
            Some("CLAMP" | "BORDER") => *wrap = Wrap::ClampToEdge,
            _ => {}
        }
    }
    let filter =
        |word: &str| if word.starts_with("NEAREST") { Filter::Nearest } else { Filter::Linear };
    map.mag_filter = word("magfilter").map_or(map.mag_filter, |word| filter(&word));
    if let Some(word) = word("minfilter") {
        map.min_filter = filter(&word);
        map.mipmap_filter =
            word.split_once("_MIPMAP_").map(|(_, mip)| filter(mip)).or(map.mipmap_filter);
    }
    // Exporters write NONE for "not set".
    if word("mipfilter").as_deref() == Some("NEAREST") {
        map.mipmap_filter = Some(Filter::Nearest);
    }
}

/// Maya, 3ds Max and the FBX exporter keep a texture's placement in Maya's terms, in an `<extra>`.
pub fn apply_placement(texture: Element, keyed: Option<&AnimatedValues>, map: &mut Map) {
    let number = |tag| {
        let element = texture.descendants(tag).next()?;
        if let Some(numbers) = keyed.and_then(|keyed| keyed.get(&element.key())) {
            return numbers.first().map(|&number| number as f32);
        }
        match element.text().trim().to_ascii_lowercase().as_str() {
            "true" => Some(1.0),
            "false" => Some(0.0),
            word => {
                parse_number(word).filter(|&number| is_usable(number)).map(|number| number as f32)
            }
        }
    };
    for (wrap, [wraps, mirrors]) in
        map.wrap.iter_mut().zip([["wrapU", "mirrorU"], ["wrapV", "mirrorV"]])
    {
        if number(mirrors) == Some(1.0) {
            *wrap = Wrap::MirroredRepeat;
        } else if number(wraps) == Some(0.0) {
            *wrap = Wrap::ClampToEdge;
        }
    }
    let repeat =
        ["repeatU", "repeatV"].map(|tag| number(tag).filter(|&times| times != 0.0).unwrap_or(1.0));
    let offset = ["offsetU", "offsetV"].map(|tag| number(tag).unwrap_or(0.0));
    let angle = number("rotateUV").unwrap_or(0.0).to_radians();
    if (repeat, offset, angle) != ([1.0; 2], [0.0; 2], 0.0) {
        let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
        let centre = Affine2::from_translation(Vec2::splat(0.5));
        let tiling = Affine2::from_scale_angle_translation(repeat.into(), 0.0, offset.into());
        map.transform =
            flip * centre * Affine2::from_angle(angle) * centre.inverse() * tiling * flip;
    }
}
