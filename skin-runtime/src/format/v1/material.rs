//! A material and its textures.

pub const fn texture<'a>(name: &'a str, bytes: Option<&'a [u8]>) -> crate::Texture<'a> {
    crate::Texture { name, bytes }
}

#[derive(Clone, Copy, Debug)]
pub struct Material<'a> {
    pub name: &'a str,
    pub ambient: [f32; 3],
    pub diffuse: [f32; 3],
    pub specular: [f32; 3],
    pub emission: [f32; 3],
    pub shininess: f32,
    pub opacity: f32,
    pub double_sided: bool,
    pub diffuse_map: Option<&'a crate::Texture<'a>>,
    pub specular_map: Option<&'a crate::Texture<'a>>,
    pub emission_map: Option<&'a crate::Texture<'a>>,
    pub normal_map: Option<&'a crate::Texture<'a>>,
}

impl<'a> Material<'a> {
    pub const fn build(self) -> crate::Material<'a> {
        crate::Material { data: self }
    }
}
