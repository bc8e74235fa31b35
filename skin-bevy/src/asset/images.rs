//! Decodes textures, makes their mipmaps, and moves their channels to where Bevy's material reads them.

use bevy::asset::RenderAssetUsages;
use bevy::image::{
    CompressedImageFormats, ImageAddressMode, ImageFilterMode, ImageSampler,
    ImageSamplerDescriptor, ImageType,
};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use image::imageops::{FilterType, resize};
use image::{Rgba, RgbaImage};
use skin_runtime::internal::{Encoding, Pixels};
use skin_runtime::material::{Channel, Filter, ImageFormat, Map, MapKind, Material, Texture, Wrap};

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
    fn number(map: Map<'a>) -> Self {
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
#[derive(Clone, PartialEq)]
pub struct Recipe<'a> {
    /// Red, green, blue and alpha. A channel with no feed is 1.
    pub feeds: [Option<Feed<'a>>; 4],
    pub encoding: Encoding,
    /// An alpha channel that is all 0 counts as opaque.
    pub alpha_may_be_unused: bool,
    pub sampler: ImageSamplerDescriptor,
    /// The one texel that stands in for an image that does not decode.
    pub fallback: [u8; 4],
}

fn found<'a>(material: &Material<'a>, kind: MapKind) -> Option<Map<'a>> {
    material.map(kind).filter(|map| map.texture().bytes().is_some())
}

impl<'a> Recipe<'a> {
    /// A map's texture as it is. `None` if there is no such map, or it was missing when the model was converted.
    pub fn whole(material: &Material<'a>, kind: MapKind) -> Option<Self> {
        let map = found(material, kind)?;
        Some(Self {
            feeds: plain_feeds(map.texture()),
            encoding: Encoding::of(material, kind),
            alpha_may_be_unused: false,
            sampler: sampler(map),
            fallback: match kind {
                MapKind::Normal => [128, 128, 255, 255],
                MapKind::Emission | MapKind::Transmission => [0, 0, 0, 255],
                MapKind::Metallic | MapKind::Roughness => [255, 255, 0, 255],
                _ => [255; 4],
            },
        })
    }

    /// With one channel from a map of one number.
    pub fn feeding(mut self, channel: usize, material: &Material<'a>, kind: MapKind) -> Self {
        self.feeds[channel] = found(material, kind).map(Feed::number);
        self
    }

    pub fn make(&self, formats: CompressedImageFormats) -> Image {
        let mut textures: Vec<&Texture> = Vec::new();
        for feed in self.feeds.iter().flatten() {
            if !textures.iter().any(|&known| std::ptr::eq(known, feed.texture)) {
                textures.push(feed.texture);
            }
        }
        let image = self.make_from(&textures, formats).unwrap_or_else(|cause| {
            let names: Vec<_> = textures.iter().map(|texture| texture.name()).collect();
            warn!("texture `{}` is left out: {cause}", names.join("` with `"));
            self.mipmapped(&[Pixels { size: [1; 2], texels: vec![self.fallback] }])
        });
        Image { sampler: ImageSampler::Descriptor(self.sampler.clone()), ..image }
    }

    fn make_from(&self, textures: &[&Texture], formats: CompressedImageFormats) -> Result<Image> {
        let is_plain = self.feeds == plain_feeds(textures[0]);
        match (textures[0].bc7(), file(textures[0])?) {
            _ if !is_plain => {}
            (Some(image), _) if formats.contains(CompressedImageFormats::BC) => {
                return Ok(self.image(
                    image.size,
                    TextureFormat::Bc7RgbaUnorm,
                    image.levels,
                    image.blocks.to_vec(),
                ));
            }
            (Some(image), _) => {
                return Ok(
                    self.mipmapped(&Pixels::of_blocks(image, decode_bc7).collect::<Vec<_>>())
                );
            }
            // Formats 1 and 2 may hold these.
            (None, (bytes, format @ (ImageFormat::Ktx2 | ImageFormat::Dds))) => {
                let kind = ImageType::Extension(format.name());
                return Ok(Image::from_buffer(
                    bytes,
                    kind,
                    formats,
                    self.encoding.is_srgb,
                    default(),
                    default(),
                )?);
            }
            _ => {}
        }
        let pixels = if is_plain { decode(textures[0])? } else { self.mix(textures)? };
        let mut pixels =
            Pixels { size: pixels.dimensions().into(), texels: pixels.as_chunks().0.to_vec() };
        if self.alpha_may_be_unused && pixels.texels.iter().all(|texel| texel[3] == 0) {
            pixels.texels.iter_mut().for_each(|texel| texel[3] = u8::MAX);
        }
        Ok(self.mipmapped(&pixels.mipmaps(self.encoding)))
    }

    fn mipmapped(&self, levels: &[Pixels]) -> Image {
        let bytes: Vec<_> = levels.iter().map(|level| level.texels.as_flattened()).collect();
        self.image(levels[0].size, TextureFormat::Rgba8Unorm, levels.len() as u32, bytes.concat())
    }

    fn image(
        &self,
        [width, height]: [u32; 2],
        format: TextureFormat,
        levels: u32,
        bytes: Vec<u8>,
    ) -> Image {
        let format = if self.encoding.is_srgb { format.add_srgb_suffix() } else { format };
        let size = Extent3d { width, height, depth_or_array_layers: 1 };
        let mut image =
            Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::default());
        (image.data, image.texture_descriptor.mip_level_count) = (Some(bytes), levels);
        image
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

fn decode_bc7(block: &[u8], texels: &mut [u8]) {
    bcdec_rs::bc7(block, texels, 16);
}

fn decode(texture: &Texture) -> Result<RgbaImage> {
    if let Some(Pixels { size: [width, height], texels }) =
        texture.bc7().and_then(|image| Pixels::of_blocks(image, decode_bc7).next())
    {
        return Ok(RgbaImage::from_raw(width, height, texels.into_flattened())
            .ok_or("its size is wrong")?);
    }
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
        mipmap_filter: mode(map.mipmap_filter().unwrap_or(map.min_filter())),
        ..default()
    }
}
