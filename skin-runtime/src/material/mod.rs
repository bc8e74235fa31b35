//! How a surface looks: a [`Material`], its [`Map`]s, and their [`Texture`]s.
//!
//! Every material has both Phong values and metallic-roughness ones, whichever its file had, so a
//! game reads only the kind that its shaders use. Colours are linear RGB, and each factor
//! multiplies its map.

/// A public enum whose variants have names for people to read.
macro_rules! named {
    ($(#[$doc:meta])* $type:ident { $($(#[$about:meta])* $variant:ident $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$about])* $variant,)*
        }

        impl $type {
            /// Its name, as `headerify inspect` prints it.
            #[must_use]
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

macro_rules! getters {
    ($($(#[$doc:meta])* $field:ident: $type:ty,)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub const fn $field(&self) -> $type {
            self.$field
        }
    )*};
}

mod map;
mod texture;

pub use map::{Channel, Filter, Map, MapKind, Wrap};
pub use texture::{ImageFormat, Texture};

named! {
    /// The lighting model that a material was made for.
    Shading {
        /// Its metallic-roughness values are derived from its Phong ones.
        Phong "phong",
        /// Its Phong values are derived from its metallic-roughness ones.
        MetallicRoughness "metallic-roughness",
        /// It shows its base colour, whatever the light.
        Unlit "unlit",
    }
}

named! {
    /// What a surface's alpha means. The alpha is the product of the material's
    /// [`opacity`](Material::opacity), the vertex colour's alpha, and the opacity map or else the
    /// diffuse map's alpha.
    AlphaMode {
        /// The alpha is ignored.
        Opaque "opaque",
        /// The surface is cut away where the alpha is below the
        /// [`alpha_cutoff`](Material::alpha_cutoff), and is opaque elsewhere.
        Mask "mask",
        /// The surface is blended over what is behind it.
        Blend "blend",
    }
}

/// A material. Colours are linear RGB, and each factor multiplies its map if it has one.
#[derive(Debug)]
pub struct Material<'a> {
    pub(crate) name: &'a str,
    pub(crate) shading: Shading,
    pub(crate) ambient: [f32; 3],
    pub(crate) diffuse: [f32; 3],
    pub(crate) specular: [f32; 3],
    pub(crate) shininess: f32,
    pub(crate) base_color: [f32; 3],
    pub(crate) metallic: f32,
    pub(crate) roughness: f32,
    pub(crate) emission: [f32; 3],
    pub(crate) normal_scale: f32,
    pub(crate) occlusion_strength: f32,
    pub(crate) opacity: f32,
    /// `None` if the file does not state one.
    pub(crate) alpha_mode: Option<AlphaMode>,
    pub(crate) alpha_cutoff: f32,
    pub(crate) double_sided: bool,
    /// Indexed by kind.
    pub(crate) maps: [Option<Map<'a>>; MapKind::ALL.len()],
}

impl<'a> Material<'a> {
    getters! {
        /// Its name in the file.
        name: &'a str,
        /// The lighting model that it was made for.
        shading: Shading,
        /// Phong: the colour under ambient light. Many exporters leave it black.
        ambient: [f32; 3],
        /// Phong: the colour under direct light.
        diffuse: [f32; 3],
        /// Phong: the colour of highlights.
        specular: [f32; 3],
        /// Phong: the specular exponent.
        shininess: f32,
        /// Metallic-roughness, and unlit: the colour. The diffuse map multiplies it.
        base_color: [f32; 3],
        /// Metallic-roughness: from 0 (a dielectric) to 1 (a metal).
        metallic: f32,
        /// Metallic-roughness: the perceptual roughness, from 0 (a mirror) to 1.
        roughness: f32,
        /// The light that it gives off, which may pass 1.
        emission: [f32; 3],
        /// What the normal map's X and Y are multiplied by.
        normal_scale: f32,
        /// From 0 to 1. Ambient light is multiplied by `mix(1, occlusion map, strength)`.
        occlusion_strength: f32,
        /// From 0 (invisible) to 1 (opaque).
        opacity: f32,
        /// The least alpha that shows under [`AlphaMode::Mask`].
        alpha_cutoff: f32,
        /// Whether back faces are drawn too.
        double_sided: bool,
    }

    /// Whether it is opaque, cut out or blended.
    ///
    /// Where the file does not [state it](Self::states_alpha_mode), a material is blended if its
    /// opacity is below 1 or it has an opacity map, and is otherwise cut out if its diffuse map
    /// [has an alpha channel](Texture::has_alpha).
    #[must_use]
    pub const fn alpha_mode(&self) -> AlphaMode {
        match (self.alpha_mode, self.diffuse_map()) {
            (Some(stated), _) => stated,
            _ if self.opacity < 1.0 || self.map(MapKind::Opacity).is_some() => AlphaMode::Blend,
            (None, Some(texture)) if texture.has_alpha() => AlphaMode::Mask,
            (None, _) => AlphaMode::Opaque,
        }
    }

    /// Whether the [`alpha_mode`](Self::alpha_mode) is the file's own. If not it is inferred, and a
    /// renderer that has decoded the images can judge better from their pixels.
    #[must_use]
    pub const fn states_alpha_mode(&self) -> bool {
        self.alpha_mode.is_some()
    }

    /// Its map of one kind, with how to sample it.
    #[must_use]
    pub const fn map(&self, kind: MapKind) -> Option<Map<'a>> {
        self.maps[kind as usize]
    }

    /// Every map that it has, in the order of [`MapKind::ALL`]. Several may share a texture.
    pub fn maps(&self) -> impl Iterator<Item = Map<'a>> + Clone + use<'a> {
        self.maps.into_iter().flatten()
    }

    /// The image of the [`MapKind::Diffuse`] map, which is sRGB.
    #[must_use]
    pub const fn diffuse_map(&self) -> Option<&'a Texture<'a>> {
        self.texture(MapKind::Diffuse)
    }

    /// The image of the [`MapKind::Specular`] map, which is sRGB.
    #[must_use]
    pub const fn specular_map(&self) -> Option<&'a Texture<'a>> {
        self.texture(MapKind::Specular)
    }

    /// The image of the [`MapKind::Emission`] map, which is sRGB.
    #[must_use]
    pub const fn emission_map(&self) -> Option<&'a Texture<'a>> {
        self.texture(MapKind::Emission)
    }

    /// The image of the [`MapKind::Normal`] map, which is linear.
    #[must_use]
    pub const fn normal_map(&self) -> Option<&'a Texture<'a>> {
        self.texture(MapKind::Normal)
    }

    const fn texture(&self, kind: MapKind) -> Option<&'a Texture<'a>> {
        match self.map(kind) {
            Some(map) => Some(map.texture),
            None => None,
        }
    }
}
