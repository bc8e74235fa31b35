//! Materials, with both Phong and metallic-roughness values, and their images.

use std::ops::{Deref, DerefMut, Index, IndexMut};

use glam::Affine2;
use skin_runtime::internal::{Factors, MapRow, Property};
pub use skin_runtime::material::{Channel, Filter, MapKind, Wrap};

use crate::diagnostic::Location;

/// The reflectance of a non-metal at normal incidence (F0).
#[cfg(any(feature = "fbx", feature = "gltf"))]
const DIELECTRIC: f32 = 0.04;

/// Colours are linear RGB. Every colour and factor multiplies its map.
///
/// A reader fills the kind of values that its file has, and derives the other kind.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Material {
    pub name: String,
    /// The material dereferences to these.
    #[serde(with = "crate::cache::plain")]
    pub factors: Factors,
    pub alpha_mode: AlphaMode,
    /// Whether the file states the alpha mode. If not, `texture` decides it.
    pub states_alpha_mode: bool,
    pub double_sided: bool,
    /// Whether it shows its base colour, whatever the light.
    pub unlit: bool,
    pub is_toon: bool,
    /// Whether the Phong values are the file's own. Deriving either kind sets it.
    pub is_phong: bool,
    /// What multiplies an inverted roughness map before it is inverted. `texture` bakes it into the
    /// image.
    pub glossiness: f32,
    pub maps: Maps,
}

/// What a material's alpha means. Alpha is its opacity, times the vertex colour's alpha, times the
/// opacity map or else the diffuse map's alpha.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum AlphaMode {
    Opaque,
    Mask,
    Blend,
}

impl Deref for Material {
    type Target = Factors;

    fn deref(&self) -> &Factors {
        &self.factors
    }
}

impl DerefMut for Material {
    fn deref_mut(&mut self) -> &mut Factors {
        &mut self.factors
    }
}

impl Material {
    /// Matt, grey and opaque.
    pub fn plain(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            factors: Factors::PLAIN,
            alpha_mode: AlphaMode::Opaque,
            states_alpha_mode: false,
            double_sided: false,
            unlit: false,
            is_toon: false,
            is_phong: true,
            glossiness: 1.0,
            maps: Maps::default(),
        }
    }

    /// Every number that a clip can animate, with its value.
    pub fn properties(&self) -> Vec<(Property, f32)> {
        let mut factors = self.factors;
        let mut numbers = vec![(0, factors.as_mut_slice().to_vec())];
        numbers
            .extend(self.maps.iter().map(|(kind, map)| (kind as u16 + 1, map.uv_rows().concat())));
        let each = |(map, values): (u16, Vec<f32>)| {
            (0..).zip(values).map(move |(index, value)| (Property { map, index }, value))
        };
        numbers.into_iter().flat_map(each).collect()
    }

    /// From the Phong values. Exporters write any specular colour for plastic and skin, so the
    /// result is never metallic.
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
        // Where there is a map, its factor is only an upper bound.
        let metallic = if self.maps[MapKind::Metallic].is_some() { 0.0 } else { self.metallic };
        let roughness =
            self.roughness * if self.maps[MapKind::Roughness].is_some() { 0.6 } else { 1.0 };
        (self.diffuse, self.is_phong) = (self.base_color, false);
        self.specular = glam::Vec3::splat(DIELECTRIC).lerp(self.base_color.into(), metallic).into();
        self.shininess = (2.0 / roughness.powi(4) - 2.0).clamp(1.0, 1024.0);
    }
}

/// At most one map of each kind.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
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
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(from = "StoredMap", into = "StoredMap")]
pub struct Map {
    /// An index into [`Scene::images`](super::Scene::images).
    pub image: usize,
    /// The channel that a scalar map reads. Colour and normal maps ignore this.
    pub channel: Channel,
    /// Whether that number is one minus the channel, as in a glossiness or a transparency map.
    pub inverted: bool,
    /// 0 for a mesh's `uvs`, and 1 for its `second_uvs`.
    pub uv_set: u8,
    /// The transform of those UVs, with V pointing down.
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

    fn uv_rows(&self) -> [[f32; 3]; 2] {
        [0, 1].map(|row| self.transform.to_cols_array_2d().map(|column| column[row]))
    }

    /// As a block has it.
    pub fn row(&self, kind: MapKind) -> MapRow {
        let is_color = kind.is_srgb() || kind == MapKind::Normal;
        MapRow {
            uv_transform: self.uv_rows(),
            kind: kind as u8,
            channel: if is_color { Channel::Rgb } else { self.channel } as u8,
            is_inverted: (self.inverted && !is_color).into(),
            uv_set: self.uv_set,
            wrap: self.wrap.map(|wrap| wrap as u8),
            mag_filter: self.mag_filter as u8,
            min_filters: MapRow::min_filters(self.min_filter, self.mipmap_filter),
        }
    }
}

/// A map in the cache, where the runtime's enums are numbers.
#[derive(serde::Serialize, serde::Deserialize)]
struct StoredMap(usize, #[serde(with = "crate::cache::plain")] MapRow);

impl From<Map> for StoredMap {
    fn from(map: Map) -> Self {
        Self(map.image, map.row(MapKind::Opacity))
    }
}

impl From<StoredMap> for Map {
    fn from(StoredMap(image, row): StoredMap) -> Self {
        let texture = skin_runtime::v1::texture("", None);
        let (map, [[a, c, e], [b, d, f]]) = (row.read(&texture), row.uv_transform);
        Self {
            image,
            channel: map.channel(),
            inverted: map.is_inverted(),
            uv_set: row.uv_set,
            transform: Affine2::from_cols_array(&[a, b, c, d, e, f]),
            wrap: map.wrap(),
            mag_filter: map.mag_filter(),
            min_filter: map.min_filter(),
            mipmap_filter: map.mipmap_filter(),
        }
    }
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Image {
    /// The file's name, with no folder.
    pub name: String,
    /// The encoded file. Empty if it was not found or not asked for.
    #[serde(with = "crate::cache::bulk")]
    pub bytes: Vec<u8>,
    /// Why it has no bytes. It becomes a warning only if the image is neither left out nor replaced.
    pub fault: Option<(Location, String)>,
}
