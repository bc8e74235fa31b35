//! One picture, as plain data.

mod look;
mod sky;

use std::ops::Range;

use glam::{Quat, Vec3};
use skin_runtime::{BoneMatrix, Mask, Pose};

pub use look::{Look, Looks, Style};
pub use sky::Sky;

use crate::drawable::Drawable;
use crate::{Character, Prop};

/// A point of view.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Its position. Its up is +Y.
    pub eye: [f32; 3],
    /// What it looks at. Its distance sets the scale: shadows reach about as far around this point,
    /// and the frustum's near plane is at a fiftieth of it.
    pub target: [f32; 3],
    /// The angle across the picture's shorter side, between 0 and π. It starts at 0.55.
    pub field_of_view: f32,
}

impl Camera {
    /// At `eye`, looking at `target`.
    #[must_use]
    pub const fn new(eye: [f32; 3], target: [f32; 3]) -> Self {
        Self { eye, target, field_of_view: 0.55 }
    }

    pub(crate) fn forward(&self) -> Vec3 {
        (Vec3::from(self.target) - Vec3::from(self.eye)).normalize_or(Vec3::NEG_Z)
    }

    pub(crate) fn distance(&self) -> f32 {
        Vec3::from(self.target).distance(self.eye.into()).max(1e-4)
    }
}

/// A light that is infinitely far away.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// Points at the light; of any length. Zero stands for straight up.
    pub towards: [f32; 3],
    /// At 1, a white surface that faces it shows white. Black turns it off.
    pub color: [f32; 3],
}

/// A level, tiled floor that fades into the backdrop. It is invisible from below.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// A corner of a tile. Move it to run on the spot.
    pub origin: [f32; 3],
    /// The tiles' rotation about Y.
    pub yaw: f32,
    /// A tile's side; 0 for a plain floor. It starts at 1.
    pub tile: f32,
    /// Its diffuse colour. It starts as a dark blue-grey.
    pub color: [f32; 3],
    /// How far from the camera's target it has faded away. It starts at 6.
    pub radius: f32,
}

impl Default for Ground {
    fn default() -> Self {
        Self { origin: [0.0; 3], yaw: 0.0, tile: 1.0, color: [0.09, 0.105, 0.14], radius: 6.0 }
    }
}

/// Light on the second UV set, or on the first where there is only one, for
/// [`Look::Lightmap`].
///
/// It is linear, and 0.5 changes nothing. Alpha holds a multiplier, which is 1 at 255 and grows by
/// 1 for each 32 less. So an opaque image is a lightmap as it is, and dark colours keep all 8 bits.
#[derive(Clone, Debug)]
pub struct Lightmap {
    pub(crate) view: wgpu::TextureView,
}

/// Everything in one picture. Make a new one for each.
#[derive(Clone, Debug)]
pub struct Frame<'a> {
    /// The point of view.
    pub camera: Camera,
    /// The first casts the shadow. They start as a key, a fill and a rim light around the camera.
    pub lights: [Light; 3],
    /// The light from all around, unless [`Look::Sky`] replaces it.
    pub ambient: [f32; 3],
    /// The colours behind everything, at the top and the bottom of the picture.
    pub backdrop: [[f32; 3]; 2],
    /// The distances from the eye over which things fade into the backdrop.
    pub fog: Option<Range<f32>>,
    /// The floor, if there is one.
    pub ground: Option<Ground>,
    /// The looks that are on, in any order.
    pub looks: Vec<Look>,
    /// Their settings.
    pub style: Style,
    /// Seconds, for the looks that move.
    pub time: f32,
    /// The light of [`Look::Sky`].
    pub sky: Sky,
    /// What [`Look::Lightmap`] multiplies by. Without one it changes nothing.
    pub lightmap: Option<&'a Lightmap>,
    /// What [`Look::Weights`] shows. It starts as [`Mask::ALL`].
    pub mask: Mask<'a>,
    pub(crate) objects: Vec<Object<'a>>,
}

impl<'a> Frame<'a> {
    /// An empty studio, with Phong lighting and no other look.
    #[must_use]
    pub fn new(camera: Camera) -> Self {
        let back = -camera.forward();
        let rotation = Quat::from_rotation_y(back.x.atan2(back.z));
        let light = |towards: [f32; 3], color| Light {
            towards: (rotation * Vec3::from(towards)).into(),
            color,
        };
        Self {
            camera,
            lights: [
                light([-0.55, 0.8, 0.6], [0.86, 0.8, 0.72]),
                light([0.8, -0.1, 0.6], [0.12, 0.14, 0.19]),
                light([0.65, 0.3, -0.8], [0.35, 0.42, 0.55]),
            ],
            ambient: [0.17, 0.18, 0.21],
            backdrop: [[0.018, 0.023, 0.04], [0.055, 0.066, 0.098]],
            fog: None,
            ground: None,
            looks: Vec::new(),
            style: Style::default(),
            time: 0.0,
            sky: Sky::default(),
            lightmap: None,
            mask: Mask::ALL,
            objects: Vec::new(),
        }
    }

    /// Adds a posed character. `placement`, a `Transform` or a matrix, takes it to the world.
    /// Any number of the same one share their draw calls.
    ///
    /// Drawing panics if the pose is for another skeleton than the character's meshes.
    pub fn character(
        &mut self,
        character: &'a Character,
        pose: &'a Pose<'a>,
        placement: impl Into<BoneMatrix>,
    ) -> &mut Object<'a> {
        self.add(&character.drawable, Some(pose), placement.into())
    }

    /// Adds a prop. The looks that are about characters leave it alone.
    pub fn prop(&mut self, prop: &'a Prop, placement: impl Into<BoneMatrix>) -> &mut Object<'a> {
        let object = self.add(&prop.drawable, None, placement.into());
        object.without = Looks::FOR_CHARACTERS;
        object
    }

    fn add(
        &mut self,
        drawable: &'a Drawable,
        pose: Option<&'a Pose<'a>>,
        placement: BoneMatrix,
    ) -> &mut Object<'a> {
        let (with, without) = Default::default();
        self.objects.push_mut(Object {
            drawable,
            pose,
            placement,
            tint: [1.0; 4],
            lod: 0,
            with,
            without,
        })
    }

    pub(crate) fn has(&self, look: Look) -> bool {
        self.looks.contains(&look)
    }
}

/// A character or a prop in a [`Frame`].
#[derive(Clone, Debug)]
pub struct Object<'a> {
    pub(crate) drawable: &'a Drawable,
    pub(crate) pose: Option<&'a Pose<'a>>,
    pub(crate) placement: BoneMatrix,
    pub(crate) tint: [f32; 4],
    pub(crate) lod: usize,
    with: Looks,
    without: Looks,
}

impl Object<'_> {
    /// Multiplies its colours, emission too, and its opacity. It starts as all 1.
    pub const fn tint(&mut self, rgba: [f32; 4]) -> &mut Self {
        self.tint = rgba;
        self
    }

    /// Draws a character's meshes at this [level of detail](skin_runtime::Mesh::levels) (LOD), or at
    /// their coarsest if they have fewer. It starts as 0, the whole meshes.
    pub const fn level(&mut self, level: usize) -> &mut Self {
        self.lod = level;
        self
    }

    /// Gives it a look that the frame lacks. [`Look::Ao`] and [`Look::Dither`] are only for whole frames.
    pub const fn with(&mut self, look: Look) -> &mut Self {
        self.with = self.with.and(look);
        self
    }

    /// Exempts it from one of the frame's looks. Without [`Look::Shadow`] it neither casts nor
    /// receives a shadow. [`Look::Ao`], [`Look::Dither`] and bloom always cover the whole picture.
    pub const fn without(&mut self, look: Look) -> &mut Self {
        self.without = self.without.and(look);
        self
    }

    pub(crate) const fn looks(&self, frame: Looks) -> Looks {
        Looks(frame.0 & !self.without.0 | self.with.0)
    }
}
