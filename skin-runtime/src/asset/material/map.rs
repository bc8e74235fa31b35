//! One use of a texture by a material.

use super::Texture;

named! {
    /// What a [`Map`] is used for.
    MapKind {
        /// Multiplies the ambient, diffuse and base colours, and with its alpha the opacity.
        Diffuse "diffuse",
        /// Multiplies the specular colour.
        Specular "specular",
        /// Multiplies the emission.
        Emission "emission",
        /// Normals in tangent space, with green pointing up the image.
        Normal "normal",
        /// Multiplies the metallic factor.
        Metallic "metallic",
        /// Multiplies the roughness.
        Roughness "roughness",
        /// How much ambient light reaches the surface.
        Occlusion "occlusion",
        /// Multiplies the opacity, instead of the diffuse map's alpha.
        Opacity "opacity",
        /// Multiplies the transmission.
        Transmission "transmission",
        /// Multiplies a toon material's shade colour.
        Shade "shade",
    }
}

impl MapKind {
    /// Whether such an image holds sRGB colours. The others hold linear numbers.
    #[must_use]
    pub const fn is_srgb(self) -> bool {
        matches!(self, Self::Diffuse | Self::Specular | Self::Emission | Self::Shade)
    }
}

named! {
    /// The part of a texel that a [`Map`] reads.
    Channel {
        /// The colour, or the normal.
        Rgb "rgb",
        /// The first channel. glTF keeps occlusion there.
        Red "red",
        /// The second channel. glTF keeps roughness there.
        Green "green",
        /// The third channel. glTF keeps metalness there.
        Blue "blue",
        /// The fourth channel, which is 1 in an image without one.
        Alpha "alpha",
    }
}

impl Channel {
    /// The vector to dot a texel with, to get one number. `Rgb` gives the luminance.
    #[must_use]
    pub const fn weights(self) -> [f32; 4] {
        match self {
            Self::Red => [1.0, 0.0, 0.0, 0.0],
            Self::Green => [0.0, 1.0, 0.0, 0.0],
            Self::Blue => [0.0, 0.0, 1.0, 0.0],
            Self::Alpha => [0.0, 0.0, 0.0, 1.0],
            Self::Rgb => [0.2126, 0.7152, 0.0722, 0.0],
        }
    }
}

named! {
    /// What a [`Map`] shows outside the range from 0 to 1.
    Wrap {
        /// The image again.
        Repeat "repeat",
        /// The image again, with every other copy mirrored.
        MirroredRepeat "mirrored-repeat",
        /// The texel at the edge.
        ClampToEdge "clamp-to-edge",
    }
}

named! {
    /// How a [`Map`] is read between its texels, or between its mip levels.
    Filter {
        /// The nearest one, as for pixel art.
        Nearest "nearest",
        /// A blend of the nearest ones.
        Linear "linear",
    }
}

/// A texture, what a material uses it for, and how to sample it.
#[derive(Clone, Copy, Debug)]
pub struct Map<'a> {
    pub(crate) kind: MapKind,
    pub(crate) texture: &'a Texture<'a>,
    pub(crate) channel: Channel,
    pub(crate) is_inverted: bool,
    pub(crate) uv_set: u8,
    pub(crate) uv_transform: [[f32; 3]; 2],
    pub(crate) wrap: [Wrap; 2],
    pub(crate) mag_filter: Filter,
    pub(crate) min_filter: Filter,
    pub(crate) mipmap_filter: Option<Filter>,
}

impl<'a> Map<'a> {
    /// The [`uv_transform`](Self::uv_transform) of a map with no tiling, offset or rotation.
    pub const IDENTITY: [[f32; 3]; 2] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

    getters! {
        /// What it is used for.
        kind: MapKind,
        /// Its image.
        texture: &'a Texture<'a>,
        /// The part of each texel that it reads.
        channel: Channel,
        /// Whether its value is 1 minus the channel, as when a gloss map gives the roughness or a
        /// transparency map the opacity.
        is_inverted: bool,
        /// Its tiling, offset and rotation, as two rows: it is sampled at
        /// `(dot(rows[0], [u, v, 1]), dot(rows[1], [u, v, 1]))`. V points down on both sides.
        uv_transform: [[f32; 3]; 2],
        /// How it wraps along U and along V.
        wrap: [Wrap; 2],
        /// The filter where a texel covers more than a pixel.
        mag_filter: Filter,
        /// The filter where a texel covers less than a pixel.
        min_filter: Filter,
        /// The filter between mip levels; `None` if only the full image is to be sampled.
        mipmap_filter: Option<Filter>,
    }

    /// 0 for [`Vertex::uv`](crate::Vertex::uv), and 1 for
    /// [`Mesh::second_uvs`](crate::Mesh::second_uvs). On a mesh with no second set, use the first.
    #[must_use]
    pub const fn uv_set(&self) -> usize {
        self.uv_set as usize
    }

    /// Where it is sampled for a vertex with this UV, before wrapping.
    #[must_use]
    pub const fn transform_uv(&self, [u, v]: [f32; 2]) -> [f32; 2] {
        let [s, t] = self.uv_transform;
        [s[0] * u + s[1] * v + s[2], t[0] * u + t[1] * v + t[2]]
    }
}
