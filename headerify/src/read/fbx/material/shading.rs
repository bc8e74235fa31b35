//! Phong and Lambert materials, and the physically based ones of Maya, 3ds Max and Blender.

use glam::{Affine2, DVec3, Vec3};
use ufbx::{MaterialMap as Slot, ShaderType};

use super::texture::{Textures, file_texture, path};
use crate::diagnostic::WarningKind;
use crate::read::common::{Result, Site, is_usable};
use crate::read::fbx::document::{FbxDocument, Object};
use crate::read::fbx::math::property;
use crate::scene::{AlphaMode, Channel, MapKind, Material};

struct MaterialReader<'a, 'b> {
    fbx: &'a ufbx::Material,
    site: Object<'a>,
    second_uvs: Option<&'b str>,
    textures: &'b mut Textures<'a>,
    material: Material,
    /// The properties that a take animates.
    keyed: &'b [&'b str],
}

/// `second_uvs` is the name of the mesh's second UV set, and `keyed` the properties that are animated.
pub fn read<'a>(
    fbx: &'a ufbx::Material,
    keyed: &[&str],
    second_uvs: Option<&str>,
    textures: &mut Textures<'a>,
    document: &FbxDocument<'a>,
) -> Result<Material> {
    let site = document.object(&fbx.element);
    let material = Material::plain(site.name_or("material")?);
    let mut reader = MaterialReader { fbx, site, second_uvs, textures, material, keyed };
    match fbx.shader_type {
        ShaderType::Unknown | ShaderType::FbxLambert | ShaderType::FbxPhong => reader.phong()?,
        _ => reader.physical()?,
    }
    reader.add_unslotted_maps()?;
    reader.opacity()?;
    if fbx.shader_type == ShaderType::ShaderfxGraph {
        reader.tile_stingray();
    }
    Ok(reader.material)
}

fn texture_of(slot: &Slot) -> Option<&ufbx::Texture> {
    slot.texture.as_deref().filter(|_| slot.texture_enabled)
}

impl<'a> MaterialReader<'a, '_> {
    fn phong(&mut self) -> Result<()> {
        let (slots, grey) = (&self.fbx.fbx, self.material.diffuse);
        self.material.diffuse =
            self.color(MapKind::Diffuse, &slots.diffuse_color, &slots.diffuse_factor, grey)?;
        self.material.emission =
            self.color(MapKind::Emission, &slots.emission_color, &slots.emission_factor, [0.0; 3])?;
        let ambient = self.rgb(&slots.ambient_color).unwrap_or_default();
        self.material.ambient =
            (ambient * self.number(&slots.ambient_factor).unwrap_or(1.0)).into();
        // A Lambert material can inherit a highlight from a template for Phong.
        if self.fbx.shader_type != ShaderType::FbxLambert {
            self.material.specular = self.color(
                MapKind::Specular,
                &slots.specular_color,
                &slots.specular_factor,
                [0.0; 3],
            )?;
            self.material.shininess = self.number(&slots.specular_exponent).unwrap_or(20.0);
            self.add_map(MapKind::Roughness, texture_of(&slots.specular_exponent))?;
        }
        let bump = texture_of(&slots.bump).filter(|texture| is_named_as_normals(texture));
        self.add_map(MapKind::Normal, texture_of(&slots.normal_map).or(bump))?;
        self.material.derive_metallic_roughness();
        // A map of the specular exponent is a glossiness map.
        if let Some(map) = &mut self.material.maps[MapKind::Roughness] {
            (map.inverted, self.material.roughness) = (true, 1.0);
        }
        Ok(())
    }

    fn physical(&mut self) -> Result<()> {
        let (fbx, slots, grey) = (self.fbx, &self.fbx.pbr, self.material.base_color);
        self.material.base_color =
            self.color(MapKind::Diffuse, &slots.base_color, &slots.base_factor, grey)?;
        self.material.emission =
            self.color(MapKind::Emission, &slots.emission_color, &slots.emission_factor, [0.0; 3])?;
        self.material.metallic = self.fraction(MapKind::Metallic, &slots.metalness)?.unwrap_or(0.0);
        let is_glossiness = fbx.features.roughness_as_glossiness.enabled;
        let stated = if is_glossiness { &slots.glossiness } else { &slots.roughness };
        let stated = self.fraction(MapKind::Roughness, stated)?.unwrap_or(0.5);
        self.material.roughness = stated;
        match &mut self.material.maps[MapKind::Roughness] {
            Some(map) => map.inverted = is_glossiness,
            None if is_glossiness => self.material.roughness = 1.0 - stated,
            None => {}
        }
        self.add_map(MapKind::Occlusion, texture_of(&slots.ambient_occlusion))?;
        self.add_map(MapKind::Normal, texture_of(&slots.normal_map))?;
        let is_blenders = fbx.shader_type == ShaderType::BlenderPhong;
        let specular = if is_blenders { &fbx.fbx.specular_factor } else { &slots.specular_color };
        self.add_map(MapKind::Specular, texture_of(specular))?;
        let strength = self.property(if is_blenders { "BumpFactor" } else { "bump_map_amt" });
        if self.material.maps[MapKind::Normal].is_some() {
            self.material.normal_scale = strength.unwrap_or(1.0);
        }
        self.material.double_sided = fbx.features.double_sided.enabled;
        self.material.unlit = fbx.features.unlit.enabled;

        self.material.derive_phong();
        if fbx.shader_type == ShaderType::E3DsMaxPbrSpecGloss {
            self.material.specular = match self.material.maps[MapKind::Specular] {
                Some(_) => [1.0; 3],
                None => self.rgb(&slots.specular_color).map_or(self.material.specular, Into::into),
            };
        }
        Ok(())
    }

    /// A hardware shader, or a renderer's own material, has its images in custom properties.
    fn add_unslotted_maps(&mut self) -> Result<()> {
        for used in &self.fbx.textures {
            let name = used
                .material_prop
                .rsplit('|')
                .next()
                .unwrap_or_default()
                .to_lowercase()
                .replace('_', "");
            let name = ["texture", "sampler", "map", "tex"]
                .iter()
                .fold(name, |name, word| name.replace(word, ""));
            let kind = match &*name {
                "diffuse" | "diffusecolor" | "albedo" | "color" | "basecolor" => MapKind::Diffuse,
                "normal" => MapKind::Normal,
                _ => continue,
            };
            let slot = if kind == MapKind::Diffuse {
                &self.fbx.pbr.base_color
            } else {
                &self.fbx.pbr.normal_map
            };
            let is_unknown = used.material_prop.contains('|')
                && slot.texture.is_none()
                && self.fbx.shader_type != ShaderType::ShaderfxGraph;
            if is_unknown
                && self.material.maps[kind].is_none()
                && self.add_map(kind, Some(&used.texture))?
                && kind == MapKind::Diffuse
            {
                (self.material.diffuse, self.material.base_color) = ([1.0; 3], [1.0; 3]);
            }
        }
        Ok(())
    }

    fn opacity(&mut self) -> Result<()> {
        let (fbx, site) = (self.fbx, self.site);
        // Whatever these slots are called, their maps are white where the surface is opaque.
        let slots = [&fbx.pbr.opacity, &fbx.fbx.transparency_color, &fbx.fbx.transparency_factor];
        let has_map = self.add_map(MapKind::Opacity, slots.into_iter().find_map(texture_of))?;
        let mut opacity = if has_map { 1.0 } else { self.stated_opacity() };
        if opacity < 1e-3 && self.keyed.is_empty() {
            site.warn(WarningKind::InvisibleMaterial, || {
                format!("{site} would be invisible, and is taken as opaque")
            });
            opacity = 1.0;
        }
        self.material.opacity = opacity.clamp(0.0, 1.0);
        let diffuse = self.material.maps[MapKind::Diffuse].map(|map| map.image);
        if let Some(map) = &mut self.material.maps[MapKind::Opacity]
            && Some(map.image) == diffuse
        {
            map.channel = Channel::Alpha;
        }
        if let Some((mode, cutoff)) = self.stated_alpha_mode() {
            (self.material.alpha_mode, self.material.alpha_cutoff) = (mode, cutoff.unwrap_or(0.5));
            self.material.states_alpha_mode = true;
        }
        Ok(())
    }

    fn stated_opacity(&self) -> f32 {
        let (fbx, mean) = (self.fbx, |color: Vec3| color.element_sum() / 3.0);
        match fbx.shader_type {
            ShaderType::Unknown
            | ShaderType::FbxLambert
            | ShaderType::FbxPhong
            | ShaderType::BlenderPhong => {
                // Exporters disagree on the two transparencies, but most write this beside them.
                let own = fbx.element.props.props.iter().find(|prop| prop.name == "Opacity");
                let own = own.filter(|_| {
                    self.keyed.contains(&"Opacity")
                        || !self.keyed.iter().any(|name| name.starts_with("Transparen"))
                });
                own.and_then(|prop| self.usable(prop.value_vec4.x)).unwrap_or_else(|| {
                    let color = self.rgb(&fbx.fbx.transparency_color).map(mean);
                    match (color, self.number(&fbx.fbx.transparency_factor)) {
                        (None, None) => 1.0,
                        (color, factor) => 1.0 - color.unwrap_or(1.0) * factor.unwrap_or(1.0),
                    }
                })
            }
            ShaderType::GltfMaterial => {
                let color = Some(&fbx.pbr.base_color).filter(|color| color.value_components == 4);
                color.and_then(|color| self.usable(color.value_vec4.w)).unwrap_or(1.0)
            }
            ShaderType::ShaderfxGraph => self.property("opacity").unwrap_or(1.0),
            _ => {
                // Glass that lets all light through would vanish, so it keeps a little opacity.
                let transmission = self.number(&fbx.pbr.transmission_factor).unwrap_or(0.0);
                self.rgb(&fbx.pbr.opacity).map_or(1.0, mean) * (1.0 - transmission).max(0.1)
            }
        }
    }

    /// Only 3ds Max's glTF material and Maya's Stingray material state one. A mask comes with its cut-off.
    fn stated_alpha_mode(&self) -> Option<(AlphaMode, Option<f32>)> {
        match self.fbx.shader_type {
            ShaderType::GltfMaterial => Some(match self.property("main|alphaMode")? as u32 {
                2 => (AlphaMode::Mask, self.property("main|alphaCutoff")),
                3 => (AlphaMode::Blend, None),
                _ => (AlphaMode::Opaque, None),
            }),
            ShaderType::ShaderfxGraph => match self.property("mask_threshold") {
                None => {
                    (self.property("use_opacity_map")? > 0.0).then_some((AlphaMode::Blend, None))
                }
                cutoff => Some((AlphaMode::Mask, cutoff)),
            },
            _ => None,
        }
    }

    /// The Stingray material tiles all its maps together.
    fn tile_stingray(&mut self) {
        let pair = |name| {
            let stated = self.shader_property(name)?.truncate();
            stated.to_array().into_iter().all(is_usable).then(|| stated.as_vec2())
        };
        let (Some(scale), Some(offset)) = (pair("uv_scale"), pair("uv_offset")) else { return };
        // V points down here, and up in the file.
        let translation = glam::Vec2::new(offset.x, 1.0 - scale.y - offset.y);
        for map in self.material.maps.iter_mut() {
            map.transform = Affine2::from_scale_angle_translation(scale, 0.0, translation);
        }
    }

    /// Whether there is such a map now.
    fn add_map(&mut self, kind: MapKind, texture: Option<&'a ufbx::Texture>) -> Result<bool> {
        if let Some(texture) = texture {
            self.material.maps[kind] = self.textures.map(texture, self.second_uvs)?;
        }
        Ok(self.material.maps[kind].is_some())
    }

    /// A colour times its factor. A texture replaces whichever it is plugged into.
    fn color(
        &mut self,
        kind: MapKind,
        color: &'a Slot,
        factor: &'a Slot,
        default: [f32; 3],
    ) -> Result<[f32; 3]> {
        let (stated, strength) = (self.rgb(color).unwrap_or(default.into()), self.number(factor));
        Ok(if self.add_map(kind, texture_of(color))? {
            [strength.unwrap_or(1.0); 3]
        } else if self.add_map(kind, texture_of(factor))? {
            stated.into()
        } else {
            (stated * strength.unwrap_or(1.0)).into()
        })
    }

    /// A number from 0 to 1, which is 1 where a texture replaces it.
    fn fraction(&mut self, kind: MapKind, slot: &'a Slot) -> Result<Option<f32>> {
        let has_map = self.add_map(kind, texture_of(slot))?;
        Ok(if has_map { Some(1.0) } else { self.number(slot).map(|number| number.min(1.0)) })
    }

    fn rgb(&self, slot: &Slot) -> Option<Vec3> {
        let ufbx::Vec4 { x, y, z, .. } = slot.has_value.then_some(slot.value_vec4)?;
        Some(Vec3::new(self.usable(x)?, self.usable(y)?, self.usable(z)?))
    }

    fn number(&self, slot: &Slot) -> Option<f32> {
        self.usable(slot.has_value.then_some(slot.value_vec4.x)?)
    }

    /// A property of the shader that ufbx has no slot for.
    fn shader_property(&self, name: &str) -> Option<DVec3> {
        let prefixes = [&*self.fbx.shader_prop_prefix, "Maya|", "3dsMax|"];
        prefixes.iter().find_map(|prefix| property(&self.fbx.element, &format!("{prefix}{name}")))
    }

    fn property(&self, name: &str) -> Option<f32> {
        self.usable(self.shader_property(name)?.x)
    }

    fn usable(&self, number: f64) -> Option<f32> {
        let site = self.site;
        if !is_usable(number) {
            site.warn(WarningKind::BadValue, || {
                format!("a value of {site} is not a number, and has its default")
            });
            return None;
        }
        Some(number.max(0.0) as f32)
    }
}

/// The bump slot is meant for heights, but 3ds Max's artists put normal maps there too.
fn is_named_as_normals(texture: &ufbx::Texture) -> bool {
    let name = file_texture(texture).and_then(|file| path(file).rsplit(['/', '\\']).next());
    let name = name.unwrap_or_default().to_lowercase();
    ["norm", "nrm", "_n.", "_nm.", "_ddn"].iter().any(|mark| name.contains(mark))
}
