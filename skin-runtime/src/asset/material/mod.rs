//! How a surface looks: a [`Material`], its [`Map`]s, and their [`Texture`]s.
//!
//! Every material has both Phong values and metallic-roughness ones, whichever its file had, so a
//! game reads only the kind that its shaders use. Colours are linear RGB, and each factor
//! multiplies its map.

/// Declares a public enum whose variants have display names.
macro_rules! named {
    ($(#[$doc:meta])* $type:ident { $($(#[$about:meta])* $variant:ident $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$about])* $variant,)*
        }

        impl $type {
            /// Every variant. A later release may add more.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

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

pub(crate) mod factors;
mod map;
#[cfg(feature = "alloc")]
pub(crate) mod pixels;
pub(crate) mod rows;
mod texture;

use super::block::{Block, Section};
use factors::Factors;
pub use map::{Channel, Filter, Map, MapKind, Wrap};
use rows::{Animated, MapRow, MaterialInfo, Property};
pub use texture::{Bc7Image, ImageFormat, Texture};

named! {
    /// The lighting model that a material was made for.
    Shading {
        /// Its metallic-roughness values are derived from its Phong ones.
        Phong "phong",
        /// Its Phong values are derived from its metallic-roughness ones.
        MetallicRoughness "metallic-roughness",
        /// It shows its base colour, whatever the light.
        Unlit "unlit",
        /// It shows its base colour in the light and its shade colour out of it, as VRM's MToon does.
        Toon "toon",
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
#[derive(Clone, Copy, Debug)]
pub struct Material<'a> {
    pub(crate) name: &'a str,
    pub(crate) shading: Shading,
    pub(crate) factors: Factors,
    pub(crate) alpha_mode: AlphaMode,
    pub(crate) states_alpha_mode: bool,
    pub(crate) double_sided: bool,
    /// Indexed by kind.
    pub(crate) maps: [Option<Map<'a>>; MapKind::ALL.len()],
    pub(crate) block: Block<'a>,
}

impl<'a> Material<'a> {
    /// `textures` has one for each of the block's maps.
    pub(crate) const fn read(block: Block<'a>, textures: &[&'a Texture<'a>]) -> Self {
        let (info, rows) =
            (block.info::<MaterialInfo, 1>(), block.rows::<MapRow, 8>(Section::Maps));
        let (mut maps, mut index) = ([None; MapKind::ALL.len()], 0);
        while index < rows.len() {
            if (rows[index].kind as usize) < maps.len() {
                maps[rows[index].kind as usize] = Some(rows[index].read(textures[index]));
            }
            index += 1;
        }
        Self {
            name: block.name(),
            shading: variant(Shading::ALL, info.shading),
            factors: block.value::<_, { Factors::COUNT }>(Section::Factors, Factors::PLAIN),
            alpha_mode: variant(AlphaMode::ALL, info.alpha_mode),
            states_alpha_mode: info.states_alpha_mode != 0,
            double_sided: info.double_sided != 0,
            maps,
            block,
        }
    }

    getters! {
        /// Its name in the file.
        name: &'a str,
        /// The lighting model that it was made for.
        shading: Shading,
        /// Whether it is opaque, cut out or blended.
        alpha_mode: AlphaMode,
        /// Whether the [`alpha_mode`](Self::alpha_mode) is the file's own, and was not inferred.
        states_alpha_mode: bool,
        /// Whether back faces are drawn too.
        double_sided: bool,
    }

    /// Whether any clip changes it. [`Pose::material`](crate::Pose::material) then gives its values.
    #[must_use]
    pub const fn is_animated(&self) -> bool {
        !self.animated().is_empty()
    }

    pub(crate) const fn animated(&self) -> &'a [Animated] {
        self.block.rows::<_, 3>(Section::Animated)
    }

    /// The number that a [`Property`] names, if the material has it.
    pub(crate) fn property_mut(&mut self, Property { map, index }: Property) -> Option<&mut f32> {
        let numbers = match map.checked_sub(1) {
            None => self.factors.as_mut_slice(),
            Some(kind) => {
                self.maps.get_mut(usize::from(kind))?.as_mut()?.uv_transform.as_flattened_mut()
            }
        };
        numbers.get_mut(usize::from(index))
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
        match self.map(MapKind::Diffuse) {
            Some(map) => Some(map.texture),
            None => None,
        }
    }
}

/// The variant with this number, or the first if a later release added it.
const fn variant<T: Copy>(all: &[T], number: u8) -> T {
    all[if (number as usize) < all.len() { number as usize } else { 0 }]
}
