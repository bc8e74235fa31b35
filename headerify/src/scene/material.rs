//! Materials, with both Phong and metallic-roughness values, and their images.

use std::ops::{Index, IndexMut};

use glam::Affine2;
pub use skin_runtime::material::{Channel, Filter, MapKind, Wrap};

use crate::diagnostic::Place;
use crate::record::{Record, record};

/// How much light a surface that is no metal reflects, seen from straight ahead.
#[cfg(any(feature = "fbx", feature = "gltf"))]
const DIELECTRIC: f32 = 0.04;

/// Colours are linear RGB. Every colour and factor multiplies its map.
///
/// A reader fills the kind of values that its file has, and derives the other kind.
#[derive(Clone, Debug)]
pub struct Material {
    pub name: String,
    pub ambient: [f32; 3],
    pub diffuse: [f32; 3],
    pub specular: [f32; 3],
    /// The specular exponent.
    pub shininess: f32,
    /// The metallic-roughness colour. It shares the diffuse map.
    pub base_color: [f32; 3],
    /// From 0 to 1.
    pub metallic: f32,
    /// Perceptual, from 0 to 1.
    pub roughness: f32,
    /// It may be above 1.
    pub emission: [f32; 3],
    /// Multiplies the X and Y of the normal map's normals.
    pub normal_scale: f32,
    /// How much of the occlusion map applies, from 0 to 1.
    pub occlusion_strength: f32,
    /// From 0 (invisible) to 1 (opaque). Alpha is this, times the vertex colour's alpha, times the
    /// opacity map or else the diffuse map's alpha.
    pub opacity: f32,
    pub alpha_mode: AlphaMode,
    pub double_sided: bool,
    /// Whether it shows its base colour, whatever the light.
    pub unlit: bool,
    /// Whether the Phong values are the file's own. Deriving either kind sets it.
    pub is_phong: bool,
    pub maps: Maps,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    /// The format has no such setting, so the runtime infers one from the opacity and the maps.
    Unstated,
    /// Alpha is ignored.
    Opaque,
    /// Nothing shows where alpha is below the cut-off, and the rest is opaque.
    Mask {
        cutoff: f32,
    },
    Blend,
}

impl Material {
    /// Matt, grey and opaque.
    pub fn plain(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ambient: [0.0; 3],
            diffuse: [0.8; 3],
            specular: [0.0; 3],
            shininess: 1.0,
            base_color: [0.8; 3],
            metallic: 0.0,
            roughness: 1.0,
            emission: [0.0; 3],
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            opacity: 1.0,
            alpha_mode: AlphaMode::Unstated,
            double_sided: false,
            unlit: false,
            is_phong: true,
            maps: Maps::default(),
        }
    }

    /// From the Phong values. Exporters write any specular colour for plastic and skin, so none is
    /// taken for a metal's.
    pub fn derive_metallic_roughness(&mut self) {
        // The Blinn-Phong lobe of exponent n is as wide as GGX's with a squared alpha of 2 / (n + 2).
        let shines = self.specular != [0.0; 3];
        self.roughness = if shines { (2.0 / (self.shininess + 2.0)).powf(0.25) } else { 1.0 };
        (self.base_color, self.metallic, self.is_phong) = (self.diffuse, 0.0, true);
    }

    /// From the metallic-roughness values. Phong shading reflects no surroundings, so a metal keeps
    /// its diffuse colour and gains a highlight of the same.
    #[cfg(any(feature = "fbx", feature = "gltf"))]
    pub fn derive_phong(&mut self) {
        // Where a map decides, its factor is only the upper bound.
        let metallic = if self.maps[MapKind::Metallic].is_some() { 0.0 } else { self.metallic };
        let roughness =
            self.roughness * if self.maps[MapKind::Roughness].is_some() { 0.6 } else { 1.0 };
        (self.diffuse, self.is_phong) = (self.base_color, false);
        self.specular = glam::Vec3::splat(DIELECTRIC).lerp(self.base_color.into(), metallic).into();
        self.shininess = (2.0 / roughness.powi(4) - 2.0).clamp(1.0, 1024.0);
    }
}

/// At most one map of each kind.
#[derive(Clone, Debug, Default)]
pub struct Maps([Option<Map>; MapKind::ALL.len()]);

impl Maps {
    pub fn iter(&self) -> impl Iterator<Item = (MapKind, &Map)> {
        MapKind::ALL.iter().filter_map(|&kind| Some((kind, self[kind].as_ref()?)))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Map> {
        self.0.iter_mut().flatten()
    }
}

impl Index<MapKind> for Maps {
    type Output = Option<Map>;

    fn index(&self, kind: MapKind) -> &Option<Map> {
        &self.0[kind as usize]
    }
}

impl IndexMut<MapKind> for Maps {
    fn index_mut(&mut self, kind: MapKind) -> &mut Option<Map> {
        &mut self.0[kind as usize]
    }
}

/// An image, as one material samples it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Map {
    /// An index into [`Scene::images`](super::Scene::images).
    pub image: usize,
    /// Where a map of one number has it. Maps of colours and normals ignore this.
    pub channel: Channel,
    /// Whether that number is one minus the channel, as in a glossiness or a transparency map.
    pub inverted: bool,
    /// 0 for a mesh's `uvs`, and 1 for its `second_uvs`.
    pub uv_set: u8,
    /// Takes those UVs, whose V points down, to where the image is sampled.
    pub transform: Affine2,
    /// Along U, and along V.
    pub wrap: [Wrap; 2],
    pub mag_filter: Filter,
    pub min_filter: Filter,
    /// How mipmaps are blended. `None` uses none.
    pub mipmap_filter: Option<Filter>,
}

impl Map {
    /// Repeated and smoothly filtered, on the first UV set.
    pub fn of(image: usize) -> Self {
        Self {
            image,
            channel: Channel::Red,
            inverted: false,
            uv_set: 0,
            transform: Affine2::IDENTITY,
            wrap: [Wrap::Repeat; 2],
            mag_filter: Filter::Linear,
            min_filter: Filter::Linear,
            mipmap_filter: Some(Filter::Linear),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Image {
    /// The file's name, with no folder.
    pub name: String,
    /// The encoded file. `None` if it was not found or not asked for.
    pub bytes: Option<Vec<u8>>,
    /// Why it has no bytes. It becomes a warning only if the image is neither left out nor replaced.
    pub fault: Option<(Place, String)>,
}

record!(Material {
    name,
    ambient,
    diffuse,
    specular,
    shininess,
    base_color,
    metallic,
    roughness,
    emission,
    normal_scale,
    occlusion_strength,
    opacity,
    alpha_mode,
    double_sided,
    unlit,
    is_phong,
    maps
});
record!(Maps { 0 });
record!(Map {
    image,
    channel,
    inverted,
    uv_set,
    transform,
    wrap,
    mag_filter,
    min_filter,
    mipmap_filter
});
record!(Image { name, bytes, fault });

impl Record for AlphaMode {
    fn put(&self, out: &mut Vec<u8>) {
        let stored: (u8, f32) = match *self {
            Self::Unstated => (0, 0.0),
            Self::Opaque => (1, 0.0),
            Self::Mask { cutoff } => (2, cutoff),
            Self::Blend => (3, 0.0),
        };
        stored.put(out);
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        let (tag, cutoff) = <(u8, f32)>::take(input)?;
        [Self::Unstated, Self::Opaque, Self::Mask { cutoff }, Self::Blend]
            .get(usize::from(tag))
            .copied()
    }
}
