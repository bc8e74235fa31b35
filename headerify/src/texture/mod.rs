//! Prepares images for a game, and decides what their pixels mean, so that no renderer has to guess.

mod alpha;
#[cfg(feature = "bc7")]
mod bc7;
mod coverage;
mod decode;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use skin_runtime::internal::{Encoding, Pixels};
use skin_runtime::material::ImageFormat;

use self::decode::decode;
use crate::cache::{Cache, bulk};
use crate::config::settings::Settings;
use crate::diagnostic::{Error, Location, Log, WarningKind, short};
use crate::parallel;
use crate::scene::{AlphaMode, Filter, Image, MapKind, Scene};

/// The processing for one image.
#[derive(Clone, Copy, serde::Serialize)]
struct Recipe {
    is_srgb: bool,
    cutoff: Option<u8>,
    alpha: AlphaChange,
    max_size: Option<u32>,
    compresses: bool,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
enum AlphaChange {
    None,
    /// It is all 0, which would make a blended material invisible.
    Drop,
    /// It is a glossiness, and this is its factor.
    Scale(f32),
}

#[derive(serde::Serialize, serde::Deserialize)]
enum Outcome {
    Unchanged,
    File(#[serde(with = "bulk")] Vec<u8>),
    /// Why it does not decode.
    Unreadable(String),
}

/// Decides each material's alpha mode, and leaves each image as a PNG, a JPEG or BC7.
pub fn prepare(
    scene: &mut Scene,
    settings: &Settings,
    cache: &Cache,
    model: &Path,
    log: &mut Log,
) -> Result<(), Error> {
    let compresses = settings.compress_textures == Some(true);
    if compresses && !cfg!(feature = "bc7") {
        let help = "add `features = [\"bc7\"]` to `headerify` or `skin-macros` in your Cargo.toml"
            .to_owned();
        return Err(Error::new(
            Location::file(model),
            "`compress_textures` needs the `bc7` feature",
        )
        .help(help));
    }
    let unused_alphas = alpha::decide(scene, cache)?;
    let blank = Recipe {
        is_srgb: false,
        cutoff: None,
        alpha: AlphaChange::None,
        max_size: settings.max_texture_size,
        compresses,
    };
    let mut recipes = vec![blank; scene.images.len()];
    unused_alphas.into_iter().for_each(|image| recipes[image].alpha = AlphaChange::Drop);
    for (image, factor) in copy_gloss_maps(scene) {
        recipes.resize(scene.images.len(), blank);
        recipes[image].alpha = AlphaChange::Scale(factor);
    }
    for material in &scene.materials {
        for (kind, map) in material.maps.iter() {
            let recipe = &mut recipes[map.image];
            recipe.is_srgb |= kind.is_srgb();
            // Block compression would spoil pixel art.
            recipe.compresses &= map.mag_filter != Filter::Nearest;
            if kind == MapKind::Diffuse && material.alpha_mode == AlphaMode::Mask {
                recipe.cutoff = Some((material.alpha_cutoff * 255.0).ceil() as u8);
            }
        }
    }
    let jobs: Vec<_> = scene.images.iter().zip(recipes).collect();
    let outcomes = parallel::try_map(&jobs, |&(image, recipe)| {
        let is_common =
            matches!(ImageFormat::of(&image.bytes), Some(ImageFormat::Png | ImageFormat::Jpeg));
        if image.bytes.is_empty()
            || is_common
                && recipe.alpha == AlphaChange::None
                && !recipe.compresses
                && recipe.max_size.is_none()
        {
            return Ok(Outcome::Unchanged);
        }
        cache.get_or(&cache.key("texture").with(&recipe).with_bytes(&image.bytes), || {
            Ok(convert(image, is_common, recipe))
        })
    })?;
    for (image, outcome) in scene.images.iter_mut().zip(outcomes) {
        match outcome {
            Outcome::Unchanged => {}
            Outcome::File(bytes) => image.bytes = bytes,
            Outcome::Unreadable(cause) => log.warn(WarningKind::MissingTexture, model, || {
                (
                    Location::file(model),
                    format!(
                        "the texture `{}` is embedded as it is, since it does not decode: {cause}",
                        short(&image.name)
                    ),
                )
            }),
        }
    }
    Ok(())
}

/// Roughness is 1 minus a factor times a glossiness map, which a multiplier cannot express, so the
/// factor is baked into the image. Returns each such image with its factor. The image is copied if
/// anything else reads its alpha or needs another factor.
fn copy_gloss_maps(scene: &mut Scene) -> Vec<(usize, f32)> {
    let mut readers: HashMap<usize, HashSet<u32>> = HashMap::new();
    for material in &scene.materials {
        for (kind, map) in material.maps.iter().filter(|(kind, _)| *kind != MapKind::Specular) {
            readers.entry(map.image).or_default().insert(
                if kind == MapKind::Roughness { material.glossiness } else { 1.0 }.to_bits(),
            );
        }
    }
    let mut scaled = BTreeMap::new();
    for material in scene.materials.iter_mut().filter(|material| material.glossiness < 1.0) {
        let (factor, Some(map)) = (material.glossiness, &mut material.maps[MapKind::Roughness])
        else {
            continue;
        };
        map.image = *scaled.entry((map.image, factor.to_bits())).or_insert_with(|| {
            if readers[&map.image].len() == 1 {
                return map.image;
            }
            scene.images.push(scene.images[map.image].clone());
            scene.images.len() - 1
        });
    }
    scaled.into_iter().map(|((_, factor), image)| (image, f32::from_bits(factor))).collect()
}

fn convert(image: &Image, is_common: bool, recipe: Recipe) -> Outcome {
    let mut pixels = match decode(&image.bytes) {
        Ok(pixels) => pixels,
        Err(cause) => return Outcome::Unreadable(cause.to_string()),
    };
    match recipe.alpha {
        AlphaChange::None => {}
        AlphaChange::Drop => pixels.texels.iter_mut().for_each(|texel| texel[3] = u8::MAX),
        AlphaChange::Scale(factor) => pixels
            .texels
            .iter_mut()
            .for_each(|texel| texel[3] = (f32::from(texel[3]) * factor + 0.5) as u8),
    }
    let encoding = Encoding { is_srgb: recipe.is_srgb, cutoff: recipe.cutoff };
    let fits = |level: &Pixels| {
        recipe.max_size.is_none_or(|max_size| level.size[0].max(level.size[1]) <= max_size)
    };
    let is_changed = recipe.alpha != AlphaChange::None || !fits(&pixels);
    if !fits(&pixels) {
        let mut levels = pixels.mipmaps(encoding);
        pixels = levels.swap_remove(levels.iter().position(fits).unwrap_or(levels.len() - 1));
    }
    #[cfg(feature = "bc7")]
    if recipe.compresses && bc7::is_worth_it(&pixels) {
        return Outcome::File(bc7::dds(pixels, encoding));
    }
    if is_common && !is_changed { Outcome::Unchanged } else { Outcome::File(png(&pixels)) }
}

fn png(pixels: &Pixels) -> Vec<u8> {
    let (mut file, is_opaque) = (Vec::new(), pixels.texels.iter().all(|texel| texel[3] == u8::MAX));
    let colors: Vec<_> = pixels
        .texels
        .iter()
        .filter(|_| is_opaque)
        .map(|&[red, green, blue, _]| [red, green, blue])
        .collect();
    let mut encoder = png::Encoder::new(&mut file, pixels.size[0], pixels.size[1]);
    encoder.set_color(if is_opaque { png::ColorType::Rgb } else { png::ColorType::Rgba });
    // Thorough compression would take an unoptimised build script a minute for one large map.
    encoder.set_compression(png::Compression::Fast);
    let bytes = if is_opaque { colors.as_flattened() } else { pixels.texels.as_flattened() };
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(bytes))
        .expect("the texels fill the size");
    file
}
