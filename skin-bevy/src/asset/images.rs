//! Decodes textures, and moves their channels to where Bevy's material reads them.

use bevy::asset::RenderAssetUsages;
use bevy::image::{
    CompressedImageFormats, ImageAddressMode, ImageFilterMode, ImageSampler,
    ImageSamplerDescriptor, ImageType,
};
use bevy::prelude::*;
use image::imageops::{FilterType, resize};
use image::{Rgba, RgbaImage};
use skin_runtime::material::{Channel, Filter, ImageFormat, Map, Texture, Wrap};

use super::store::Store;

/// Where one channel of an image comes from: `offset + factor * channel`.
#[derive(Clone, Copy)]
pub struct Feed<'a> {
    texture: &'a Texture<'a>,
    channel: Channel,
    factor: f32,
    offset: f32,
}

impl<'a> Feed<'a> {
    /// For a map of one number.
    pub fn number(map: Map<'a>) -> Self {
        let feed = Self::plain(map.texture(), map.channel());
        if map.is_inverted() { feed.scaled_about(0.5, -1.0) } else { feed }
    }

    pub fn scaled_about(self, pivot: f32, scale: f32) -> Self {
        Self { factor: self.factor * scale, offset: pivot + (self.offset - pivot) * scale, ..self }
    }

    const fn plain(texture: &'a Texture<'a>, channel: Channel) -> Self {
        Self { texture, channel, factor: 1.0, offset: 0.0 }
    }

    fn read(&self, pixel: Rgba<u8>) -> u8 {
        let value = Vec4::from(pixel.0.map(f32::from)).dot(self.channel.weights().into());
        (self.offset * 255.0 + self.factor * value).round() as u8
    }
}

impl PartialEq for Feed<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.texture, other.texture)
            && (self.channel, self.factor, self.offset)
                == (other.channel, other.factor, other.offset)
    }
}

/// How one of Bevy's images is made.
#[derive(PartialEq)]
pub struct Recipe<'a> {
    /// Red, green, blue and alpha. A channel with no feed is 1.
    pub feeds: [Option<Feed<'a>>; 4],
    pub is_srgb: bool,
    /// An alpha channel that is all 0 counts as opaque.
    pub alpha_may_be_unused: bool,
    pub sampler: ImageSamplerDescriptor,
}

impl<'a> Recipe<'a> {
    /// A map's texture as it is.
    pub fn whole(map: Map<'a>) -> Self {
        Self {
            feeds: plain_feeds(map.texture()),
            is_srgb: map.kind().is_srgb(),
            alpha_may_be_unused: false,
            sampler: sampler(map),
        }
    }

    fn make(&self, formats: CompressedImageFormats) -> Result<Image> {
        let mut textures: Vec<&Texture> = Vec::new();
        for feed in self.feeds.iter().flatten() {
            if !textures.iter().any(|&known| std::ptr::eq(known, feed.texture)) {
                textures.push(feed.texture);
            }
        }
        let is_plain = self.feeds == plain_feeds(textures[0]);
        let (sampler, usage) =
            (ImageSampler::Descriptor(self.sampler.clone()), RenderAssetUsages::default());
        if let (bytes, format @ (ImageFormat::Ktx2 | ImageFormat::Dds)) = file(textures[0])? {
            if !is_plain {
                return Err("its channels are compressed, and not where Bevy reads them".into());
            }
            let kind = ImageType::Extension(format.name());
            return Ok(Image::from_buffer(bytes, kind, formats, self.is_srgb, sampler, usage)?);
        }
        let mut pixels = if is_plain { decode(textures[0])? } else { self.mix(&textures)? };
        if self.alpha_may_be_unused && pixels.pixels().all(|pixel| pixel[3] == 0) {
            pixels.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
        }
        Ok(Image { sampler, ..Image::from_dynamic(pixels.into(), self.is_srgb, usage) })
    }

    /// The result is as large as the largest texture.
    fn mix(&self, textures: &[&Texture]) -> Result<RgbaImage> {
        let decoded: Vec<_> =
            textures.iter().map(|texture| decode(texture)).collect::<Result<_>>()?;
        let size = decoded.iter().fold(UVec2::ONE, |size, each| size.max(each.dimensions().into()));
        let mut mixed = RgbaImage::from_pixel(size.x, size.y, Rgba([u8::MAX; 4]));
        for (&texture, source) in textures.iter().zip(&decoded) {
            let source = resize(source, size.x, size.y, FilterType::Triangle);
            for (channel, feed) in self.feeds.iter().enumerate() {
                let Some(feed) = feed.filter(|feed| std::ptr::eq(feed.texture, texture)) else {
                    continue;
                };
                for (to, &from) in mixed.pixels_mut().zip(source.pixels()) {
                    to[channel] = feed.read(from);
                }
            }
        }
        Ok(mixed)
    }
}

/// The images that one model's materials have asked for.
#[derive(Default)]
pub struct Images<'a>(Vec<(Recipe<'a>, Option<Handle<Image>>)>);

impl<'a> Images<'a> {
    /// `None`, with a warning, if a texture is missing or does not decode.
    pub fn get(&mut self, recipe: Recipe<'a>, store: &mut impl Store) -> Option<Handle<Image>> {
        if let Some((_, known)) = self.0.iter().find(|(known, _)| *known == recipe) {
            return known.clone();
        }
        let image = recipe.make(store.compressed_formats()).inspect_err(|cause| {
            let mut names: Vec<_> =
                recipe.feeds.iter().flatten().map(|f| f.texture.name()).collect();
            names.dedup();
            warn!("texture `{}` is left out: {cause}", names.join("` with `"));
        });
        let handle = image.ok().map(|image| store.add(image));
        self.0.push((recipe, handle.clone()));
        handle
    }
}

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn plain_feeds<'a>(texture: &'a Texture<'a>) -> [Option<Feed<'a>>; 4] {
    [Channel::Red, Channel::Green, Channel::Blue, Channel::Alpha]
        .map(|channel| Some(Feed::plain(texture, channel)))
}

fn file<'a>(texture: &Texture<'a>) -> Result<(&'a [u8], ImageFormat)> {
    let bytes =
        texture.bytes().ok_or("it was missing or not embedded when the model was converted")?;
    Ok((bytes, texture.format().ok_or("it is in no known image format")?))
}

fn decode(texture: &Texture) -> Result<RgbaImage> {
    let (bytes, format) = file(texture)?;
    let format = image::ImageFormat::from_extension(format.name()).ok_or("it is compressed")?;
    Ok(image::load_from_memory_with_format(bytes, format)?.into_rgba8())
}

fn sampler(map: Map) -> ImageSamplerDescriptor {
    let [address_mode_u, address_mode_v] = map.wrap().map(|wrap| match wrap {
        Wrap::MirroredRepeat => ImageAddressMode::MirrorRepeat,
        Wrap::ClampToEdge => ImageAddressMode::ClampToEdge,
        _ => ImageAddressMode::Repeat,
    });
    let mode = |filter| match filter {
        Filter::Nearest => ImageFilterMode::Nearest,
        _ => ImageFilterMode::Linear,
    };
    ImageSamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: mode(map.mag_filter()),
        min_filter: mode(map.min_filter()),
        mipmap_filter: mode(map.mipmap_filter().unwrap_or(Filter::Nearest)),
        ..default()
    }
}
