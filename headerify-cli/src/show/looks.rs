//! The arguments that choose looks.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use skin_render::{Gpu, Image, Lightmap, Look, Sky, Style};

use super::within;
use crate::failure::Failure;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Looks")]
pub struct LookArgs {
    /// A way of drawing; any of them combine
    #[arg(long = "look", value_name = "NAME", value_delimiter = ',', value_parser = look())]
    looks: Vec<Look>,
    /// Baked light for the second UV set; turns `lightmap` on
    #[arg(long, value_name = "FILE")]
    lightmap: Option<PathBuf>,
    /// An equirectangular panorama to take ambient light from; turns `sky` on
    #[arg(long, value_name = "FILE")]
    sky: Option<PathBuf>,
    /// Let light above this glow too, where 1 is white; turns `glow` on
    #[arg(long, value_name = "THRESHOLD", value_parser = within(0.0..=1.5))]
    bloom: Option<f32>,
    /// How many shades `toon` has
    #[arg(long, value_name = "COUNT", default_value_t = Style::default().bands)]
    #[arg(value_parser = clap::value_parser!(u32).range(2..=16))]
    bands: u32,
    /// Chooses `wibbly`'s noise
    #[arg(long, value_name = "NUMBER", default_value_t = Style::default().seed)]
    seed: u64,
    /// Draw transparency at half size
    #[arg(long)]
    half_size_ghost: bool,
    /// The level of detail to draw, under --levels; a mesh with fewer shows its coarsest
    #[arg(long, value_name = "NUMBER", default_value_t = 0)]
    level: usize,
}

fn look() -> impl TypedValueParser<Value = Look> {
    PossibleValuesParser::new(Look::ALL.iter().map(|look| look.name())).try_map(|name| {
        Look::ALL.iter().copied().find(|look| look.name() == name).ok_or("no such look")
    })
}

/// The looks that are on, with all that they need.
#[derive(Default)]
pub struct Looks {
    pub on: Vec<Look>,
    pub style: Style,
    pub sky: Sky,
    pub lightmap: Option<Lightmap>,
    /// The LOD to draw.
    pub level: usize,
}

impl LookArgs {
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.lightmap.iter().chain(&self.sky).cloned()
    }

    pub fn load(&self, gpu: &Gpu) -> Result<Looks, Failure> {
        if self.looks.contains(&Look::Lightmap) && self.lightmap.is_none() {
            return Err(Failure::Arguments("--look lightmap needs --lightmap FILE".to_owned()));
        }
        let implied = [
            self.lightmap.as_ref().map(|_| Look::Lightmap),
            self.sky.as_ref().map(|_| Look::Sky),
            self.bloom.map(|_| Look::Glow),
        ];
        let mut style = Style::default();
        style.bands = self.bands;
        style.bloom = self.bloom;
        style.seed = self.seed;
        style.half_size_ghost = self.half_size_ghost;
        let panorama = self.sky.as_deref().map(|file| read(file, Image::decode)).transpose()?;
        let lightmap = |file| read(file, |bytes| Lightmap::new(gpu, bytes));
        Ok(Looks {
            on: self.looks.iter().copied().chain(implied.into_iter().flatten()).collect(),
            style,
            sky: panorama.as_ref().map_or_else(Sky::default, Sky::from_image),
            lightmap: self.lightmap.as_deref().map(lightmap).transpose()?,
            level: self.level,
        })
    }
}

fn read<T>(
    file: &Path,
    decode: impl FnOnce(&[u8]) -> Result<T, skin_render::Error>,
) -> Result<T, Failure> {
    let fail = |cause: String| Failure::Input(format!("{}: {cause}", file.display()));
    let bytes = std::fs::read(file).map_err(|cause| fail(format!("cannot be read: {cause}")))?;
    decode(&bytes).map_err(|cause| fail(cause.to_string()))
}
