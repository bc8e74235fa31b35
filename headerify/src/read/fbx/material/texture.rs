//! Textures: their images, embedded or beside the file, and how they are sampled.

use std::collections::HashMap;

use glam::{DAffine2, DMat2, DVec2, DVec3};

use crate::diagnostic::WarningKind;
use crate::read::common::{Images, Result, Site, is_usable};
use crate::read::fbx::document::FbxDocument;
use crate::read::fbx::math::{flag, property};
use crate::scene::{Image, Map, Wrap};

pub struct Textures<'a> {
    document: &'a FbxDocument<'a>,
    images: Images,
    /// The image of each embedded file, keyed by the address of its bytes in ufbx, which textures
    /// share.
    embedded: HashMap<*const u8, usize>,
}

/// The texture itself, or the first file of a stack of layers or of a shader graph.
pub fn file_texture(texture: &ufbx::Texture) -> Option<&ufbx::Texture> {
    let files = texture.file_textures.iter().map(|file| &**file);
    files.take(16).find(|file| file.has_file || !file.content.is_empty())
}

impl<'a> Textures<'a> {
    pub fn new(document: &'a FbxDocument<'a>) -> Self {
        Self { document, images: Images::default(), embedded: HashMap::new() }
    }

    pub fn finish(self) -> Vec<Image> {
        self.images.finish()
    }

    /// `None` for a texture with no image, such as a procedural one. `second_uvs` is the name of
    /// the mesh's second UV set.
    pub fn map(
        &mut self,
        texture: &'a ufbx::Texture,
        second_uvs: Option<&str>,
    ) -> Result<Option<Map>> {
        let Some(texture) = file_texture(texture) else {
            let site = self.document.object(&texture.element);
            site.warn(WarningKind::MissingTexture, || format!("{site} names no image file"));
            return Ok(None);
        };
        let wrap =
            |mode| if mode == ufbx::WrapMode::Clamp { Wrap::ClampToEdge } else { Wrap::Repeat };
        Ok(Some(Map {
            uv_set: u8::from(second_uvs == Some(&texture.uv_set)),
            transform: self.transform(texture),
            wrap: [wrap(texture.wrap_u), wrap(texture.wrap_v)],
            ..Map::of(self.image(texture)?)
        }))
    }

    fn image(&mut self, texture: &'a ufbx::Texture) -> Result<usize> {
        let site = self.document.object(&texture.element);
        // Of the textures that show one file, only one may hold its bytes.
        let shared = self.document.fbx.texture_files.get(texture.file_index as usize);
        let content = shared.filter(|_| texture.content.is_empty()).map(|file| &file.content);
        let content: &[u8] = content.unwrap_or(&texture.content);
        if content.is_empty() {
            return self.images.linked(
                &texture.element.name,
                &[path(texture), &texture.absolute_filename],
                site,
            );
        }
        if let Some(&index) = self.embedded.get(&content.as_ptr()) {
            return Ok(index);
        }
        let name = path(texture).rsplit(['/', '\\']).next().filter(|name| !name.is_empty());
        let label = name.map_or_else(|| site.name_or("texture"), Ok)?;
        // Its first bytes are enough to detect the format, for its name.
        let wanted = if self.document.reading.options.images {
            content.len()
        } else {
            content.len().min(64)
        };
        let index = self.images.embedded(label, Some(content[..wanted].to_vec()), site)?;
        self.embedded.insert(content.as_ptr(), index);
        Ok(index)
    }

    /// The UV transform, with V down on both sides.
    fn transform(&self, texture: &ufbx::Texture) -> glam::Affine2 {
        let element = &texture.element;
        let pair = |name| property(element, name).map(DVec3::truncate);
        let about = |pivot, linear: DMat2| {
            let pivot = pair(pivot).unwrap_or_default();
            DAffine2::from_mat2_translation(linear, pivot - linear * pivot)
        };
        let scale = pair("Scaling").unwrap_or(DVec2::ONE);
        let angle = property(element, "Rotation").unwrap_or_default().z;
        // Blender writes the inverse of its mapping's scale and rotation, with the rotation in radians.
        let (scale, radians) = if self.document.is_from_blender {
            (scale.recip(), -angle)
        } else {
            (scale, angle.to_radians())
        };
        let swap = match flag(element, "UVSwap") {
            Some(true) => DMat2::from_cols(DVec2::Y, DVec2::X),
            _ => DMat2::IDENTITY,
        };
        let flip = DAffine2::from_cols(DVec2::X, DVec2::NEG_Y, DVec2::Y);
        let transform = flip
            * DAffine2::from_translation(pair("Translation").unwrap_or_default())
            * about("TextureRotationPivot", DMat2::from_angle(radians))
            * about("TextureScalingPivot", DMat2::from_diagonal(scale))
            * DAffine2::from_mat2(swap)
            * flip;
        if transform.to_cols_array().into_iter().all(is_usable) {
            return transform.as_affine2();
        }
        let site = self.document.object(element);
        site.warn(WarningKind::BadValue, || {
            format!("the placement of {site} is not a number, and was reset")
        });
        glam::Affine2::IDENTITY
    }
}

/// The absolute path is that of the artist's machine, so it comes second.
pub fn path(texture: &ufbx::Texture) -> &str {
    let relative = &*texture.relative_filename;
    if relative.is_empty() { &texture.absolute_filename } else { relative }
}
