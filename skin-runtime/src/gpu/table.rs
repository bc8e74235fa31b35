//! A table is an array that shaders read at random: a storage buffer, or a texture where there are
//! none.

use std::format;
use std::string::String;

/// One element of a table: a `vec4<u32>`.
pub type Texel = [u32; 4];

/// Texels in a row of a table that is a texture. Every device allows this many.
pub const ROW: usize = 2048;

/// What the tables that vertex shaders read are made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Backing {
    /// Read-only storage buffers.
    Buffer,
    /// Two-dimensional `Rgba32Uint` textures, in rows of [`ROW`] texels, as WebGL2 needs.
    Texture,
}

impl Backing {
    /// The WGSL that declares `SkinInput`, `SkinVertex` and `skin`, with its bindings in `group`.
    /// A draw's instances are the characters, and its vertex buffer holds
    /// [`Vertex`](crate::Vertex)es.
    ///
    /// | binding | kind | content |
    /// |---|---|---|
    /// | 0 | uniform | [`StreamLayout::uniform`](super::StreamLayout::uniform) |
    /// | 1 | table | The characters' records |
    /// | 2 | table | The mesh's [`Streams::texels`](super::Streams::texels) |
    #[must_use]
    pub fn skin_wgsl(self, group: u32) -> String {
        self.shared_wgsl(group) + include_str!("direct.wgsl")
    }

    /// The WGSL without the functions that map an instance to its record.
    pub(super) fn shared_wgsl(self, group: u32) -> String {
        let tables = match self {
            Self::Buffer => include_str!("buffer.wgsl"),
            Self::Texture => include_str!("texture.wgsl"),
        };
        let (skin, affine) = (include_str!("skin.wgsl"), include_str!("affine.wgsl"));
        format!("const SKIN_GROUP = {group}u;\n{skin}{affine}{tables}")
    }
}
