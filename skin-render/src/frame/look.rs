//! The names of the looks, and their settings. `looks` draws them.

macro_rules! looks {
    ($($(#[$doc:meta])* $look:ident $name:literal,)*) => {
        /// A way of drawing. Any of them combine.
        ///
        /// Those that are about characters, and leave props alone, are `Ghost`, `Outline`, `Wibbly`,
        /// `Bones`, `Weights` and `Uv`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Look {
            $($(#[$doc])* $look,)*
        }

        impl Look {
            /// Every look. A later release may add more.
            pub const ALL: &[Self] = &[$(Self::$look),*];

            /// Its name in lower case, as `--look` takes it.
            #[must_use]
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$look => $name,)*
                }
            }
        }
    };
}

looks! {
    /// Each material, lit as Phong or metallic-roughness, or left unlit. It is always on, under the others.
    Phong "phong",
    /// The first light, cut into a few bands.
    Toon "toon",
    /// The first light casts filtered shadows.
    Shadow "shadow",
    /// Ambient light comes from the frame's [`Sky`](crate::Sky).
    Sky "sky",
    /// Emissive parts spill their light, and bright ones too under [`Style::bloom`].
    Glow "glow",
    /// Creases and corners darken.
    Ao "ao",
    /// Characters become transparent.
    Ghost "ghost",
    /// A border around characters' silhouettes.
    Outline "outline",
    /// That border, crackling like lightning.
    Wibbly "wibbly",
    /// Diffuse colours are multiplied by twice the frame's [`Lightmap`](crate::Lightmap).
    Lightmap "lightmap",
    /// Hues rotate with time.
    Hue "hue",
    /// Vertices ripple with time.
    Wobble "wobble",
    /// Noise hides the steps of 8-bit colour.
    Dither "dither",
    /// Skeletons show over the picture.
    Bones "bones",
    /// How much the frame's mask moves each vertex, from blue to red.
    Weights "weights",
    /// The first character's UV layout beside the picture, with overlaps in red.
    Uv "uv",
}

/// The looks' settings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Style {
    /// How many shades [`Look::Toon`] has; at least 2. It starts at 3.
    pub bands: u32,
    /// Under [`Look::Glow`], light above this threshold glows too; 1 is white. It starts as `None`.
    pub bloom: Option<f32>,
    /// Whether transparency is drawn at half size, which is softer and fills a quarter of the pixels.
    pub half_size_ghost: bool,
    /// Seconds in which [`Look::Hue`] rotates once and [`Look::Wobble`] ripples twice. It starts at 4,
    /// and 0 holds both still.
    pub period: f32,
    /// How far [`Look::Wobble`] moves a vertex along each axis, in metres. It starts at 0.035.
    pub wobble: f32,
    /// The length of its waves, in metres. It starts at 0.8.
    pub wavelength: f32,
    /// Chooses [`Look::Wibbly`]'s noise.
    pub seed: u64,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            bands: 3,
            bloom: None,
            half_size_ghost: false,
            period: 4.0,
            wobble: 0.035,
            wavelength: 0.8,
            seed: 0,
        }
    }
}

/// A bit for each look.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Looks(pub u32);

impl Looks {
    pub const FOR_CHARACTERS: Self =
        Self::of(&[Look::Ghost, Look::Outline, Look::Wibbly, Look::Bones, Look::Weights, Look::Uv]);

    pub const fn of(looks: &[Look]) -> Self {
        match looks {
            [] => Self(0),
            [first, rest @ ..] => Self::of(rest).and(*first),
        }
    }

    pub const fn and(self, look: Look) -> Self {
        Self(self.0 | 1 << look as u32)
    }

    pub const fn has(self, look: Look) -> bool {
        self.and(look).0 == self.0
    }
}
