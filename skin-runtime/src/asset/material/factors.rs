//! A material's numbers. A new one is a new row at the end of the table.

use super::{MapKind, Material};

macro_rules! factors {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $plain:expr,)*) => {
        /// Every number of a material. Colours are linear RGB.
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[repr(C)]
        pub struct Factors {
            $($(#[$doc])* pub $name: $type,)*
        }
        crate::pod!(Factors, 0 $(+ size_of::<$type>())*);

        impl Factors {
            /// Matt, grey and opaque.
            pub const PLAIN: Self = Self { $($name: $plain,)* };
            /// Each factor's name, with its number of components.
            pub const NAMES: &[(&str, usize)] = &[$((stringify!($name), size_of::<$type>() / 4),)*];
        }

        impl Material<'_> {$(
            $(#[$doc])*
            #[must_use]
            pub const fn $name(&self) -> $type {
                self.factors.$name
            }
        )*}
    };
}

factors! {
    /// Phong: the colour under ambient light. Many exporters leave it black.
    ambient: [f32; 3] = [0.0; 3],
    /// Phong: the colour under direct light.
    diffuse: [f32; 3] = [0.8; 3],
    /// Phong: the colour of highlights.
    specular: [f32; 3] = [0.0; 3],
    /// Phong: the specular exponent.
    shininess: f32 = 1.0,
    /// Metallic-roughness, and unlit: the colour. The diffuse map multiplies it.
    base_color: [f32; 3] = [0.8; 3],
    /// Metallic-roughness: from 0 (a dielectric) to 1 (a metal).
    metallic: f32 = 0.0,
    /// Metallic-roughness: the perceptual roughness, from 0 (a mirror) to 1.
    roughness: f32 = 1.0,
    /// The emitted light, which may exceed 1.
    emission: [f32; 3] = [0.0; 3],
    /// What the normal map's X and Y are multiplied by.
    normal_scale: f32 = 1.0,
    /// From 0 to 1. Ambient light is multiplied by `mix(1, occlusion map, strength)`.
    occlusion_strength: f32 = 1.0,
    /// From 0 (invisible) to 1 (opaque).
    opacity: f32 = 1.0,
    /// The minimum alpha that shows under [`AlphaMode::Mask`](super::AlphaMode::Mask).
    alpha_cutoff: f32 = 0.5,
    /// From 0 to 1: how much of the light that it does not reflect passes through it, tinted by the base colour.
    transmission: f32 = 0.0,
    /// Toon: the colour of the side that faces away from the light.
    shade_color: [f32; 3] = [0.0; 3],
    /// Toon: an offset added to the cosine of the light's angle. The shade begins where the sum is
    /// 0.
    shade_shift: f32 = 0.0,
    /// Toon: from 0 for a smooth gradient to 1 for a hard edge.
    shade_sharpness: f32 = 0.9,
}

impl Factors {
    /// How many numbers there are.
    pub const COUNT: usize = size_of::<Self>() / 4;

    /// Zeroes the factor of a map that is missing. A map's factor is usually 1, which alone would
    /// make the whole surface emissive, metallic or transparent.
    pub const fn lose(&mut self, kind: MapKind) {
        match kind {
            MapKind::Emission => self.emission = [0.0; 3],
            MapKind::Specular => self.specular = [0.0; 3],
            MapKind::Metallic => self.metallic = 0.0,
            MapKind::Transmission => self.transmission = 0.0,
            _ => {}
        }
    }

    /// The numbers, in order.
    pub fn as_mut_slice(&mut self) -> &mut [f32] {
        bytemuck::must_cast_mut::<_, [f32; Self::COUNT]>(self)
    }
}
