//! Decides the alpha mode of a material whose file states none, from its pixels and its vertices.

use skin_runtime::internal::{Factors, Pixels};
use skin_runtime::material::ImageFormat;

use super::coverage::Coverage;
use super::decode::decode;
use crate::cache::Cache;
use crate::scene::{AlphaMode, Channel, Map, MapKind, Material, Mesh, Property, Scene, Target};
use crate::{Error, parallel};

/// A surface is blended if more than this fraction of its visible area is translucent. Less is the
/// soft edge of a cut-out.
const SOFT_FRACTION: f32 = 0.25;

#[derive(serde::Serialize, serde::Deserialize)]
struct Decision {
    mode: AlphaMode,
    opacity_map: Option<Map>,
    /// Whether the diffuse image's alpha is 0 throughout.
    is_alpha_unused: bool,
}

/// Returns the images that must lose their alpha.
pub fn decide(scene: &mut Scene, cache: &Cache) -> Result<Vec<usize>, Error> {
    let mut faces = vec![Vec::new(); scene.materials.len()];
    for mesh in &mut scene.meshes {
        if mesh.submeshes.iter().all(|part| !scene.materials[part.material].states_alpha_mode) {
            reset_unpainted(mesh);
        }
    }
    for mesh in &scene.meshes {
        mesh.submeshes
            .iter()
            .for_each(|part| faces[part.material].push((mesh, &part.triangles[..])));
    }
    // Materials that share an image decode it once.
    let mut open: Vec<_> =
        (0..faces.len()).filter(|&index| !scene.materials[index].states_alpha_mode).collect();
    let image_of = |&index: &usize| alpha_map(&scene.materials[index]).map(|map| map.image);
    open.sort_by_key(image_of);
    let groups: Vec<_> = open.chunk_by(|a, b| image_of(a) == image_of(b)).collect();
    let decisions = parallel::try_map(&groups, |group| {
        let file = image_of(&group[0]).map_or(&[][..], |image| &scene.images[image].bytes);
        let pixels = std::cell::LazyCell::new(|| decode(file).ok());
        let decide = |&index: &usize| {
            let (material, faces) = (&scene.materials[index], &faces[index]);
            if file.is_empty() || material.maps[MapKind::Opacity].is_none() && !may_have_alpha(file)
            {
                return Ok(Decision::new(material, faces, None));
            }
            let key = cache.key("alpha mode").with(material).with_bytes(file);
            let key = faces.iter().fold(key, |key, (mesh, triangles)| {
                let streams = [
                    mesh.positions.as_flattened(),
                    mesh.uvs.as_flattened(),
                    mesh.second_uvs.as_flattened(),
                    mesh.colors.as_flattened(),
                ];
                streams
                    .into_iter()
                    .fold(key, |key, stream| key.with_bytes(bytemuck::cast_slice(stream)))
                    .with_bytes(bytemuck::cast_slice(triangles))
            });
            cache.get_or(&key, || Ok(Decision::new(material, faces, pixels.as_ref())))
        };
        group.iter().map(decide).collect::<Result<Vec<_>, _>>()
    })?;
    let mut unused = Vec::new();
    for (index, decision) in open.into_iter().zip(decisions.into_iter().flatten()) {
        let is_clear = scene.materials[index].opacity < 1.0 || fades(scene, index);
        let material = &mut scene.materials[index];
        material.alpha_mode = if is_clear { AlphaMode::Blend } else { decision.mode };
        material.maps[MapKind::Opacity] = decision.opacity_map;
        let diffuse = material.maps[MapKind::Diffuse]
            .filter(|_| decision.is_alpha_unused && material.alpha_mode != AlphaMode::Opaque);
        unused.extend(diffuse.map(|map| map.image));
    }
    Ok(unused)
}

impl Decision {
    /// `pixels` are those of the material's [`alpha_map`], if they can matter and are known.
    fn new(material: &Material, faces: &[(&Mesh, &[[u32; 3]])], pixels: Option<&Pixels>) -> Self {
        let (mut image, mut opacity_map) =
            (alpha_map(material).zip(pixels), material.maps[MapKind::Opacity]);
        if let (Some((map, pixels)), Some(own)) = (&mut image, &mut opacity_map) {
            choose_channel(map, pixels);
            *own = *map;
        }
        // Exporters leave a channel that nothing reads at 0.
        let is_unused = image.is_some_and(|(map, pixels)| {
            only_value(pixels, map.channel) == Some(if map.inverted { 255 } else { 0 })
        });
        let is_own_alpha = image.is_some_and(|(map, _)| {
            material.maps[MapKind::Diffuse].is_some_and(|diffuse| diffuse.image == map.image)
        });
        let image = image.filter(|_| !is_unused);
        let has_vertex_alpha =
            faces.iter().any(|(mesh, _)| mesh.colors.iter().any(|color| color[3] < 1.0));
        let coverage = if image.is_some() || has_vertex_alpha {
            Coverage::of(faces, image)
        } else {
            Coverage::default()
        };
        let mode = match coverage {
            // The game is to supply the image.
            _ if opacity_map.is_some() && pixels.is_none() => AlphaMode::Blend,
            Coverage { partial, solid, .. } if partial > SOFT_FRACTION * (partial + solid) => {
                AlphaMode::Blend
            }
            Coverage { clear, .. } if clear > 0.0 => AlphaMode::Mask,
            Coverage { partial, .. } if partial > 0.01 => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        };
        Self {
            mode,
            opacity_map: opacity_map.filter(|_| !is_unused),
            is_alpha_unused: is_unused && is_own_alpha,
        }
    }
}

/// The map that a material's alpha comes from.
fn alpha_map(material: &Material) -> Option<Map> {
    material.maps[MapKind::Opacity].or(material.maps[MapKind::Diffuse].map(|map| Map {
        channel: Channel::Alpha,
        inverted: false,
        ..map
    }))
}

fn may_have_alpha(file: &[u8]) -> bool {
    match ImageFormat::of(file) {
        Some(ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP) => {
            skin_runtime::v1::texture("", Some(file)).has_alpha()
        }
        _ => true,
    }
}

/// An opacity image's mask is in whichever channel varies. FBX names no channel, and means alpha first.
fn choose_channel(map: &mut Map, pixels: &Pixels) {
    let [color_varies, alpha_varies] =
        [Channel::Rgb, Channel::Alpha].map(|channel| only_value(pixels, channel).is_none());
    if map.channel != Channel::Alpha
        && alpha_varies
        && (map.channel == Channel::Red || !color_varies)
    {
        (map.channel, map.inverted) = (Channel::Alpha, false);
    }
}

/// A channel's value, if it is the same everywhere. Green stands for the colour.
fn only_value(pixels: &Pixels, channel: Channel) -> Option<u8> {
    let index = match channel {
        Channel::Red => 0,
        Channel::Blue => 2,
        Channel::Alpha => 3,
        _ => 1,
    };
    let first = pixels.texels[0][index];
    pixels.texels.iter().all(|texel| texel[index] == first).then_some(first)
}

/// Resets unpainted vertex colours. They are zero, wholly or in part, and the artist's program does
/// not show them.
fn reset_unpainted(mesh: &mut Mesh) {
    if mesh.colors.iter().all(|color| color[..3] == [0.0; 3])
        && mesh.colors.iter().all(|color| color[3] == mesh.colors[0][3])
        && !mesh.uvs.is_empty()
    {
        mesh.colors.clear();
    }
    let is_alpha_unused = mesh.colors.iter().all(|color| color[3] == 0.0);
    for color in &mut mesh.colors {
        if is_alpha_unused {
            color[3] = 1.0;
        } else if *color == [0.0; 4] {
            *color = [1.0; 4];
        }
    }
}

fn fades(scene: &Scene, material: usize) -> bool {
    let opacity = Target::Material(
        material,
        Property { map: 0, index: (std::mem::offset_of!(Factors, opacity) / 4) as u16 },
    );
    scene
        .clips
        .iter()
        .flat_map(|clip| &clip.curves)
        .any(|track| track.target == opacity && track.curve.range().0 < 1.0 - 1e-6)
}
