//! Materials, their textures, and the texture coordinates that those use.

use std::collections::{BTreeMap, HashMap};

use glam::{Affine2, Vec2, Vec3};
use skin_runtime::internal::Factors;

use super::document::GltfDocument;
use super::json::{self, TextureUse};
use crate::diagnostic::WarningKind;
use crate::read::common::{Images, Item, Result, Site, is_usable};
use crate::scene::{AlphaMode, Channel, Filter, Image, Map, MapKind, Material, Wrap};

/// Which UV sets a material needs in a mesh's two slots.
#[derive(Clone, Copy, Default)]
pub struct UvLayout {
    /// The file's sets, where a map asks for one. The base colour's comes first.
    sets: [Option<u32>; 2],
    /// The base colour's UV transform, which is baked into the first set, so that a shader with no
    /// UV transforms still draws it right.
    pub baked: Affine2,
    /// Whether `baked` is in the vertices already.
    pub is_settled: bool,
}

impl UvLayout {
    /// A slot that no map asks for gets the lowest remaining set.
    pub fn choose<'a>(&self, all: &'a BTreeMap<u32, Vec<[f32; 2]>>) -> [Option<&'a [[f32; 2]]>; 2] {
        let lowest = |taken: Option<u32>| all.keys().copied().find(|&set| Some(set) != taken);
        let [first, second] = self.sets.map(|set| set.filter(|set| all.contains_key(set)));
        let first = first.or_else(|| lowest(None));
        [first, second.or_else(|| lowest(first))].map(|set| Some(&all[&set?][..]))
    }
}

/// The materials that faces use, each read once.
pub struct GltfMaterials<'a> {
    document: &'a GltfDocument<'a>,
    list: Vec<Material>,
    /// `None` is the material of faces that have none.
    known: HashMap<Option<usize>, (usize, UvLayout)>,
    images: Images,
    image_indices: HashMap<usize, usize>,
}

impl<'a> GltfMaterials<'a> {
    pub fn new(document: &'a GltfDocument<'a>) -> Self {
        let (known, image_indices) = Default::default();
        Self { document, list: Vec::new(), known, images: Images::default(), image_indices }
    }

    /// The scene's index for each of the file's materials that was read.
    pub fn indices(&self) -> HashMap<usize, usize> {
        self.known.iter().filter_map(|(index, (own, _))| Some(((*index)?, *own))).collect()
    }

    /// For each material, the transform that is in its meshes' first UV set.
    pub fn baked_uvs(&self) -> Vec<Affine2> {
        let mut all = vec![Affine2::IDENTITY; self.list.len()];
        self.known.values().for_each(|(index, layout)| all[*index] = layout.baked);
        all
    }

    /// MToon ignores vertex colours, which avatars use as masks.
    pub fn shows_colors(&self, material: usize) -> bool {
        !self.list[material].is_toon
    }

    pub fn finish(self) -> (Vec<Material>, Vec<Image>) {
        (self.list, self.images.finish())
    }

    /// The index and layout of one of the file's materials.
    pub fn get(&mut self, index: Option<usize>, user: &Item) -> Result<(usize, UvLayout)> {
        if let Some(&known) = self.known.get(&index) {
            return Ok(known);
        }
        let (material, layout) = match index
            .map(|index| (index, self.document.root.materials.get(index)))
        {
            None => {
                // glTF's default is also a rough metal, which is black in a game with no reflections.
                let factors = Factors { diffuse: [1.0; 3], base_color: [1.0; 3], ..Factors::PLAIN };
                (
                    Material { factors, states_alpha_mode: true, ..Material::plain("default") },
                    UvLayout::default(),
                )
            }
            Some((index, Some(json))) => {
                let (site, mut layout) =
                    (self.document.site("materials", index), UvLayout::default());
                (
                    read(json, index, &mut layout, &site, |texture| self.texture(texture, &site))?,
                    layout,
                )
            }
            Some((index, None)) => {
                user.warn(WarningKind::MissingMaterial, || {
                    format!(
                        "materials[{index}] is not in the file, so the faces of {user} are white"
                    )
                });
                return self.get(None, user);
            }
        };
        self.list.push(material);
        Ok(*self.known.entry(index).or_insert((self.list.len() - 1, layout)))
    }

    /// `None`, with a warning, if it leads to no image.
    fn texture(&mut self, index: usize, user: &Item) -> Result<Option<Map>> {
        let root = self.document.root;
        let texture = root.textures.get(index);
        // Where there is a choice, a PNG or a JPEG is what most games can decode.
        let source = texture.and_then(|json::Texture { source, extensions, .. }| {
            source.or(extensions.webp.source).or(extensions.ktx2.source).or(extensions.dds.source)
        });
        let Some(source) = source.filter(|&source| source < root.images.len()) else {
            user.warn(WarningKind::MissingTexture, || {
                format!("textures[{index}] of {user} leads to no image")
            });
            return Ok(None);
        };
        let map = Map::of(self.image(source)?);
        let Some(sampler) = texture.and_then(|texture| root.samplers.get(texture.sampler?)) else {
            return Ok(Some(map));
        };
        // These are OpenGL's numbers.
        let wrap = [sampler.wrap_s, sampler.wrap_t].map(|code| match code {
            Some(33071) => Wrap::ClampToEdge,
            Some(33648) => Wrap::MirroredRepeat,
            _ => Wrap::Repeat,
        });
        let filter = |code| {
            if matches!(code, Some(9728 | 9984 | 9986)) { Filter::Nearest } else { Filter::Linear }
        };
        let mipmap_filter = match sampler.min_filter {
            Some(9728 | 9729) => None,
            Some(9984 | 9985) => Some(Filter::Nearest),
            _ => Some(Filter::Linear),
        };
        let (mag_filter, min_filter) = (filter(sampler.mag_filter), filter(sampler.min_filter));
        Ok(Some(Map { wrap, mag_filter, min_filter, mipmap_filter, ..map }))
    }

    fn image(&mut self, index: usize) -> Result<usize> {
        if let Some(&known) = self.image_indices.get(&index) {
            return Ok(known);
        }
        let (json, site) = (&self.document.root.images[index], self.document.site("images", index));
        let label =
            json::named(json.name.as_ref()).map_or_else(|| format!("image_{index}"), str::to_owned);
        let loaded = match (&json.uri, json.buffer_view) {
            (Some(uri), None) => self.images.linked(&label, &[uri], &site)?,
            (_, view) => {
                let view = view.map(|view| self.document.view(view, &site)).transpose()?;
                self.images.embedded(&label, view.map(|view| view.bytes.to_vec()), &site)?
            }
        };
        Ok(*self.image_indices.entry(index).or_insert(loaded))
    }
}

pub fn name(json: &json::Material, index: usize) -> String {
    json::named(json.name.as_ref()).map_or_else(|| format!("material_{index}"), str::to_owned)
}

/// `texture` gives the map of one of the file's textures.
pub fn read(
    json: &json::Material,
    index: usize,
    layout: &mut UvLayout,
    site: &Item,
    mut texture: impl FnMut(usize) -> Result<Option<Map>>,
) -> Result<Material> {
    let (pbr, glossy) =
        (&json.pbr_metallic_roughness, json.extensions.specular_glossiness.as_deref());
    let (name, glass, toon) =
        (name(json, index), &json.extensions.transmission, json.extensions.toon.as_deref());
    let [red, green, blue, alpha] =
        glossy.map_or(pbr.base_color_factor, |glossy| glossy.diffuse_factor).unwrap_or([1.0; 4]);
    let strength = number(json.extensions.emission.emissive_strength, 1.0);
    let alpha_mode = match json.alpha_mode.as_deref() {
        Some("MASK") => AlphaMode::Mask,
        Some("BLEND") => AlphaMode::Blend,
        _ => AlphaMode::Opaque,
    };
    let factors = Factors {
        base_color: color([red, green, blue]),
        metallic: fraction(pbr.metallic_factor),
        roughness: fraction(pbr.roughness_factor),
        emission: color(json.emissive_factor).map(|part| (part * strength).max(0.0)),
        normal_scale: number(json.normal_texture.as_ref().and_then(|normal| normal.scale), 1.0),
        occlusion_strength: fraction(json.occlusion_texture.as_ref().and_then(|map| map.strength)),
        opacity: if alpha_mode == AlphaMode::Opaque { 1.0 } else { fraction(Some(alpha)) },
        alpha_cutoff: number(json.alpha_cutoff.filter(|_| alpha_mode == AlphaMode::Mask), 0.5),
        transmission: fraction(Some(glass.transmission_factor.unwrap_or(0.0))),
        ..Factors::PLAIN
    };
    let mut material = Material {
        factors,
        alpha_mode,
        states_alpha_mode: true,
        double_sided: json.double_sided,
        unlit: json.extensions.unlit.is_some() && toon.is_none(),
        is_toon: toon.is_some(),
        ..Material::plain(&name)
    };
    let surface = match glossy {
        None => [
            (MapKind::Diffuse, &pbr.base_color_texture, Channel::Red),
            (MapKind::Metallic, &pbr.metallic_roughness_texture, Channel::Blue),
            (MapKind::Roughness, &pbr.metallic_roughness_texture, Channel::Green),
        ],
        Some(glossy) => [
            (MapKind::Diffuse, &glossy.diffuse_texture, Channel::Red),
            (MapKind::Specular, &glossy.specular_glossiness_texture, Channel::Red),
            (MapKind::Roughness, &glossy.specular_glossiness_texture, Channel::Alpha),
        ],
    };
    let others = [
        (MapKind::Emission, &json.emissive_texture, Channel::Red),
        (MapKind::Normal, &json.normal_texture, Channel::Red),
        (MapKind::Occlusion, &json.occlusion_texture, Channel::Red),
        (MapKind::Transmission, &glass.transmission_texture, Channel::Red),
        (MapKind::Shade, toon.map_or(&None, |toon| &toon.shade_multiply_texture), Channel::Red),
    ];
    for (kind, used, channel) in surface.into_iter().chain(others) {
        let Some(used) = used else { continue };
        let Some(map) = texture(used.index)? else { continue };
        let (uv_set, transform) = coordinates(used, kind, layout, site);
        let inverted = glossy.is_some() && kind == MapKind::Roughness;
        material.maps[kind] = Some(Map { channel, inverted, uv_set, transform, ..map });
    }
    if let Some(toon) = toon {
        (material.metallic, material.roughness) = (0.0, 1.0);
        material.shade_color = color(toon.shade_color_factor.unwrap_or([1.0; 3]));
        material.shade_shift = number(Some(toon.shading_shift_factor), 0.0);
        material.shade_sharpness = fraction(toon.shading_toony_factor.or(Some(0.9)));
    }
    match glossy {
        None => material.derive_phong(),
        Some(glossy) => from_specular_glossiness(&mut material, glossy),
    }
    Ok(material)
}

/// Which of the mesh's two sets a map reads, and through what transform.
fn coordinates(
    used: &TextureUse,
    kind: MapKind,
    layout: &mut UvLayout,
    site: &Item,
) -> (u8, Affine2) {
    let stated = used.extensions.transform.as_deref();
    let set = stated.and_then(|stated| stated.tex_coord).unwrap_or(used.tex_coord);
    let transform = stated.map(|json::TextureTransform { offset, rotation, scale, .. }| {
        let scale = scale.map_or(Vec2::ONE, Vec2::from);
        Affine2::from_scale_angle_translation(scale, -rotation, (*offset).into())
    });
    let transform = transform.filter(Affine2::is_finite).unwrap_or_default();
    let slot = layout.sets.iter_mut().position(|taken| *taken.get_or_insert(set) == set);
    if slot.is_none() {
        site.warn(WarningKind::BadValue, || {
            format!("{site} uses three sets of texture coordinates, and the third reads the first")
        });
    }
    if slot == Some(1) {
        return (1, transform);
    } else if kind == MapKind::Diffuse
        && !layout.is_settled
        && transform.matrix2.determinant().is_normal()
    {
        layout.baked = transform;
    }
    let left = if transform == layout.baked {
        Affine2::IDENTITY
    } else {
        transform * layout.baked.inverse()
    };
    (0, if left.is_finite() { left } else { Affine2::IDENTITY })
}

/// Keeps the diffuse and specular colours as they are. Whatever is brighter in the specular colour
/// than a dielectric's, with little diffuse colour beside it, is taken for metal.
fn from_specular_glossiness(material: &mut Material, glossy: &json::SpecularGlossiness) {
    let (diffuse, specular) =
        (material.base_color, color(glossy.specular_factor.unwrap_or([1.0; 3])));
    let is_mapped = material.maps[MapKind::Specular].is_some();
    let roughness = 1.0 - fraction(glossy.glossiness_factor);
    material.roughness = if is_mapped { 1.0 } else { roughness };
    material.glossiness = if is_mapped { 1.0 - roughness } else { 1.0 };
    material.derive_phong();
    let [dull, bright] = [diffuse, specular].map(|color| Vec3::from(color).max_element());
    let is_plain = !is_mapped && material.maps[MapKind::Diffuse].is_none();
    let metal_fraction = (bright - 0.04).max(0.0) / (bright - 0.04 + dull).max(1e-6);
    material.metallic = if is_plain { metal_fraction.clamp(0.0, 1.0) } else { 0.0 };
    material.base_color = Vec3::from(diffuse).lerp(specular.into(), material.metallic).into();
    material.specular = specular;
}

fn number(stated: Option<f32>, default: f32) -> f32 {
    stated.filter(|&number| is_usable(number.into())).unwrap_or(default)
}

/// From 0 to 1, and 1 by default.
fn fraction(stated: Option<f32>) -> f32 {
    number(stated, 1.0).clamp(0.0, 1.0)
}

fn color(stated: [f32; 3]) -> [f32; 3] {
    stated.map(|part| number(Some(part), 1.0).max(0.0))
}
