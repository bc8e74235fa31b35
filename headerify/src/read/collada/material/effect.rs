//! The common profile's Phong, Blinn, Lambert and constant effects.

use std::collections::HashMap;

use roxmltree::NodeId;
use skin_runtime::internal::Factors;

use super::image::ImageLibrary;
use super::sampler;
use crate::diagnostic::{WarningKind, short};
use crate::read::collada::Result;
use crate::read::collada::asset::Exporter;
use crate::read::collada::element::Element;
use crate::read::common::{Quota, Site, is_usable};
use crate::scene::{Channel, Map, MapKind, Material};

const BLACK: [f32; 3] = [0.0; 3];
const SCENE_KIT_COLOR: &str = "constant_diffuse";

/// An effect, as one material sets it up.
struct Effect<'a> {
    /// The material's `<instance_effect>`.
    instance: Element<'a>,
    element: Element<'a>,
    /// The `<phong>`, `<blinn>`, `<lambert>` or `<constant>`.
    shader: Element<'a>,
    keyed: Option<&'a AnimatedValues>,
}

/// The values of animated elements at one time.
pub type AnimatedValues = HashMap<NodeId, Vec<f64>>;

/// With no `images`, none is loaded.
pub fn read(
    material: Element,
    keyed: Option<&AnimatedValues>,
    mut images: Option<&mut ImageLibrary>,
) -> Result<Material> {
    let plain = Material::plain(material.label().unwrap_or("material"));
    let Some(effect) = Effect::of(material)? else {
        material.warn(WarningKind::MissingMaterial, || {
            format!(
                "{material} has no Phong, Blinn, Lambert or constant effect, so its faces are grey"
            )
        });
        return Ok(plain);
    };
    let (is_constant, effect) = (effect.shader.tag() == "constant", Effect { keyed, ..effect });
    let factors = Factors {
        ambient: effect.color("ambient")?.unwrap_or(BLACK),
        diffuse: effect.color("diffuse")?.unwrap_or(if is_constant {
            BLACK
        } else {
            plain.diffuse
        }),
        specular: effect.color("specular")?.unwrap_or(BLACK),
        emission: effect.color(effect.emission_tag())?.unwrap_or(BLACK),
        shininess: effect.shininess()?.unwrap_or(plain.shininess),
        opacity: effect.opacity()?,
        ..plain.factors
    };
    let mut read = Material {
        factors,
        double_sided: [effect.element, material].into_iter().any(is_double_sided),
        ..plain
    };
    for (kind, texture) in effect.textures() {
        read.maps[kind] = effect.map(texture, images.as_deref_mut())?;
    }
    images.into_iter().for_each(|images| effect.choose_opacity_channel(&mut read, images));
    read.derive_metallic_roughness();
    if is_constant && read.diffuse == BLACK {
        // The Phong values say the same by emitting light and reflecting none.
        (read.unlit, read.base_color) = (true, read.emission);
        read.maps[MapKind::Diffuse] = read.maps[MapKind::Emission];
    }
    Ok(read)
}

/// The `<effect>` of a material.
pub fn element_of(material: Element<'_>) -> Option<Element<'_>> {
    Some(Effect::of(material).ok()??.element)
}

/// The `texcoord` name of each of a material's maps.
pub fn coordinates(material: Element<'_>) -> Vec<(MapKind, &str)> {
    let Ok(Some(effect)) = Effect::of(material) else { return Vec::new() };
    let named = effect
        .textures()
        .map(|(kind, texture)| (kind, texture.attribute("texcoord").unwrap_or_default()));
    named.collect()
}

/// Google Earth, 3ds Max, Maya and Blender each put this flag in an `<extra>` of their own.
pub fn is_double_sided(owner: Element) -> bool {
    owner
        .descendants("double_sided")
        .any(|flag| matches!(flag.text().trim(), "1" | "true" | "True"))
}

impl<'a> Effect<'a> {
    fn of(material: Element<'a>) -> Result<Option<Self>> {
        let Some(instance) = material.child("instance_effect") else { return Ok(None) };
        let url = instance.attribute("url").unwrap_or_default();
        let Some(element) = instance.find_if_read(url, &["effect"])? else { return Ok(None) };
        Quota::Steps.spend(16 * element.node.descendants().len(), material)?;
        let techniques =
            element.children("profile_COMMON").flat_map(|profile| profile.children("technique"));
        let shader = (techniques.flat_map(Element::elements))
            .find(|shader| matches!(shader.tag(), "phong" | "blinn" | "lambert" | "constant"));
        Ok(shader.map(|shader| Self { instance, element, shader, keyed: None }))
    }

    /// SceneKit keeps an unlit colour in an `<extra>`.
    fn emission_tag(&self) -> &'static str {
        let is_constant = self.shader.tag() == "constant";
        if is_constant && self.slot(SCENE_KIT_COLOR).is_some() {
            SCENE_KIT_COLOR
        } else {
            "emission"
        }
    }

    fn slot(&self, tag: &'static str) -> Option<Element<'a>> {
        if tag == SCENE_KIT_COLOR {
            self.element.descendants(tag).next()
        } else {
            self.shader.child(tag)
        }
    }

    /// Each `<texture>`, with what it is for.
    fn textures(&self) -> impl Iterator<Item = (MapKind, Element<'a>)> + use<'a> {
        let slots = [
            (MapKind::Diffuse, self.slot("diffuse")),
            (MapKind::Specular, self.slot("specular")),
            (MapKind::Emission, self.slot(self.emission_tag())),
            (MapKind::Normal, self.normal_slot()),
            (MapKind::Opacity, self.slot("transparent")),
        ];
        slots.into_iter().filter_map(|(kind, slot)| Some((kind, slot?.child("texture")?)))
    }

    /// The parameters of this name, in order of precedence: the material's `<setparam>`, then the
    /// nearest `<newparam>` around the shader. Another profile's is the last resort.
    fn parameters(&self, name: &str) -> impl Iterator<Item = Element<'a>> {
        let set = self
            .instance
            .children("setparam")
            .filter(move |set| set.attribute("ref") == Some(name));
        let around = self.shader.ancestors().take(4).flat_map(|scope| scope.children("newparam"));
        let mut declared = around.chain(self.element.descendants("newparam"));
        set.chain(declared.find(|new| new.attribute("sid") == Some(name)))
    }

    /// The numbers in a slot of the shader, given directly or by a parameter.
    fn numbers<const N: usize>(
        &self,
        tag: &'static str,
        mut values: [f32; N],
    ) -> Result<Option<[f32; N]>> {
        let Some(slot) = self.slot(tag) else { return Ok(None) };
        let named =
            slot.child("param").and_then(|param| self.parameters(param.attribute("ref")?).next());
        let mut children = named.unwrap_or(slot).elements();
        let Some(element) =
            children.find(|child| matches!(child.tag(), "color" | "float" | "float3" | "float4"))
        else {
            return Ok(None);
        };
        let keyed = self.keyed.and_then(|keyed| keyed.get(&element.key()));
        let numbers =
            keyed.map_or_else(|| element.numbers(), |numbers| Ok(numbers.clone().into()))?;
        if numbers.is_empty() || !numbers.iter().take(N).all(|&number| is_usable(number)) {
            element.warn(WarningKind::BadValue, || {
                format!("<{tag}> is not a number, and has its default")
            });
            return Ok(None);
        }
        for (at, value) in values.iter_mut().enumerate() {
            // A single number stands for a grey.
            let number = numbers.get(if numbers.len() == 1 && at < 3 { 0 } else { at });
            *value = number.map_or(*value, |&number| number.max(0.0) as f32);
        }
        Ok(Some(values))
    }

    /// A colour multiplies its map, so it is white where the slot holds a texture.
    fn color(&self, tag: &'static str) -> Result<Option<[f32; 3]>> {
        match self.slot(tag).and_then(|slot| slot.child("texture")) {
            // There is no ambient map, and white would wash the model out.
            Some(_) if tag != "ambient" => Ok(Some([1.0; 3])),
            _ => self.numbers(tag, BLACK),
        }
    }

    /// The common profile has no slot for a normal map. FCollada and OpenCOLLADA use `<bump>`, and
    /// mark the ones that hold heights. Mixamo uses `<displacement>`.
    fn normal_slot(&self) -> Option<Element<'a>> {
        let mixamo = (self.element.document.exporter == Exporter::Mixamo).then_some("displacement");
        let tags = ["bump", "normal", "normal_map"].into_iter().chain(mixamo);
        tags.flat_map(|tag| self.element.descendants(tag)).find(|slot| {
            slot.child("texture").is_some() && slot.attribute("bumptype") != Some("HEIGHTFIELD")
        })
    }

    /// Maya writes a Blinn material's shininess from 0 to 1, not as an exponent.
    fn shininess(&self) -> Result<Option<f32>> {
        let is_blinn = self.shader.tag() == "blinn";
        Ok(self
            .numbers("shininess", [0.0])?
            .map(|[n]| if is_blinn && n < 1.0 { n * 128.0 } else { n }))
    }

    fn opacity(&self) -> Result<f32> {
        let transparent = self.shader.child("transparent");
        let mode = transparent.and_then(|slot| slot.attribute("opaque"));
        let [factor] = self.numbers("transparency", [1.0])?.unwrap_or([1.0]);
        let Some([r, g, b, a]) = self.numbers("transparent", [1.0; 4])? else {
            // With a texture or nothing to multiply it, 0 and 1 are both in use for "opaque".
            let is_opacity = matches!(mode, None | Some("A_ONE" | "RGB_ONE"));
            return Ok(if is_opacity && (factor > 0.0 || self.keyed.is_some()) {
                self.as_opacity(factor, mode).min(1.0)
            } else {
                1.0
            });
        };
        let luminance = 0.212_671 * r + 0.715_160 * g + 0.072_169 * b;
        let opacity = match mode {
            Some("RGB_ZERO") => 1.0 - luminance * factor,
            Some("RGB_ONE") => luminance * factor,
            Some("A_ZERO") => 1.0 - a * factor,
            _ => a * self.as_opacity(factor, mode),
        };
        if opacity > 1e-3 || self.keyed.is_some() {
            return Ok(opacity.clamp(0.0, 1.0));
        }
        // Many exporters read `transparency` the other way round, and write 0 for "opaque".
        transparent.unwrap_or(self.shader).warn(WarningKind::InvisibleMaterial, || {
            format!("{} would be invisible, and is taken as opaque", self.element)
        });
        Ok(1.0)
    }

    /// SketchUp before 7.1 writes one minus the factor, as does the FBX exporter where it names no
    /// `mode`.
    fn as_opacity(&self, factor: f32, mode: Option<&str>) -> f32 {
        let is_reversed = match self.element.document.exporter {
            Exporter::SketchUp(major, minor) => (major, minor) < (7, 1),
            Exporter::Fbx => mode.is_none(),
            _ => false,
        };
        if is_reversed && factor < 1.0 { 1.0 - factor } else { factor }
    }

    /// The `opaque` mode says which channel of a `<transparent>` texture to use, and whether to
    /// invert it. Exporters name the diffuse map there, in any mode, to mean its alpha; the FBX
    /// exporter and Mixamo write `RGB_ZERO` for a map in which white is opaque.
    fn choose_opacity_channel(&self, material: &mut Material, images: &ImageLibrary) {
        let Some(mut map) = material.maps[MapKind::Opacity].take() else { return };
        if material.maps[MapKind::Diffuse].is_some_and(|diffuse| diffuse.image == map.image) {
            return;
        }
        let mode =
            self.slot("transparent").and_then(|slot| slot.attribute("opaque")).unwrap_or("A_ONE");
        let is_autodesk =
            matches!(self.element.document.exporter, Exporter::Fbx | Exporter::Mixamo);
        let is_alpha =
            (mode.starts_with("A_") || is_autodesk) && images.loaded.may_have_alpha(map.image);
        map.channel = if is_alpha { Channel::Alpha } else { Channel::Rgb };
        map.inverted = mode.ends_with("_ZERO") && !is_autodesk;
        material.maps[MapKind::Opacity] = Some(map);
    }

    /// Follows 1.4's sampler and surface, or 1.5's `<instance_image>` or `<sampler_image>`. The FBX
    /// exporter skips them all, and names the image itself.
    fn map(&self, texture: Element, images: Option<&mut ImageLibrary>) -> Result<Option<Map>> {
        let mut name = texture.attribute("texture").unwrap_or_default().to_owned();
        let samplers: Vec<_> = self.parameters(&name).collect();
        for link in ["source", "init_from"] {
            let next = self.parameters(&name).find_map(|parameter| {
                let mut images = parameter
                    .descendants("instance_image")
                    .chain(parameter.descendants("sampler_image"));
                let mut links =
                    parameter.descendants(link).chain(parameter.descendants("init_from"));
                let url = images.find_map(|image| image.attribute("url")).map(str::to_owned);
                url.or_else(|| links.next().map(|link| link.text().trim().to_owned()))
            });
            name = next.unwrap_or(name);
        }
        let Some(image) = texture.find_if_read(&name, &["image"])? else {
            texture.warn(WarningKind::MissingTexture, || {
                format!("the texture `{}` leads to no <image>", short(&name))
            });
            return Ok(None);
        };
        let mut map = Map::of(images.map_or(Ok(0), |images| images.index(image))?);
        samplers.into_iter().rev().for_each(|states| sampler::apply_states(states, &mut map));
        sampler::apply_placement(texture, self.keyed, &mut map);
        Ok(Some(map))
    }
}
