//! Materials, and how an instance binds them to its faces.

mod effect;
mod image;

use std::collections::{BTreeMap, HashMap};

use roxmltree::NodeId;

use self::image::Images;
use super::Result;
use super::element::Element;
use crate::diagnostic::{WarningKind, short};
use crate::import::{Quota, Site};
use crate::scene::{Image, Material, Submesh};

/// The materials that faces use, each read once.
#[derive(Default)]
pub struct Materials<'a> {
    list: Vec<Material>,
    /// `None` is the material of faces that have none.
    indices: HashMap<Option<NodeId>, usize>,
    /// What each material's diffuse texture calls its coordinates.
    coordinates: HashMap<NodeId, Option<&'a str>>,
    images: Images,
}

impl<'a> Materials<'a> {
    pub fn finish(self) -> (Vec<Material>, Vec<Image>) {
        (self.list, self.images.loaded.finish())
    }

    fn index(&mut self, element: Option<Element>) -> Result<usize> {
        let key = element.map(Element::key);
        if let Some(&index) = self.indices.get(&key) {
            return Ok(index);
        }
        self.list.push(match element {
            Some(element) => effect::read(element, &mut self.images)?,
            None => Material::plain("default"),
        });
        self.indices.insert(key, self.list.len() - 1);
        Ok(self.list.len() - 1)
    }

    /// Maya and older Blenders say on a geometry, not on its material, that both sides show.
    pub fn inherit_sides(&mut self, geometry: Element, submeshes: &[Submesh]) -> Result<()> {
        Quota::Steps.spend(geometry.node.children().count(), geometry)?;
        for extra in geometry.children("extra") {
            Quota::Steps.spend(extra.node.descendants().len(), geometry)?;
            if effect::is_double_sided(extra) {
                submeshes.iter().for_each(|part| self.list[part.material].double_sided = true);
            }
        }
        Ok(())
    }

    fn coordinates(&mut self, material: Element<'a>) -> Option<&'a str> {
        *self
            .coordinates
            .entry(material.key())
            .or_insert_with(|| effect::diffuse_coordinates(material))
    }
}

/// An instance's `<bind_material>`.
pub struct Bindings<'a> {
    instance: Element<'a>,
    /// Each `<instance_material>`, by its symbol.
    bound: HashMap<&'a str, Element<'a>>,
    /// For a symbol, the set of texture coordinates that its diffuse texture is bound to.
    pub uv_sets: BTreeMap<&'a str, usize>,
}

impl<'a> Bindings<'a> {
    pub fn read(instance: Element<'a>, materials: &mut Materials<'a>) -> Result<Self> {
        Quota::Steps.spend(16 * instance.node.descendants().len(), instance)?;
        let (mut bound, mut uv_sets) = (HashMap::new(), BTreeMap::new());
        for binding in instance.descendants("instance_material") {
            let symbol = binding.attribute("symbol").unwrap_or_default();
            bound.entry(symbol).or_insert(binding);
            let material = binding
                .attribute("target")
                .and_then(|url| binding.find(url, &["material"]).ok()?);
            let Some(name) = material.and_then(|material| materials.coordinates(material)) else {
                continue;
            };
            let input = binding
                .children("bind_vertex_input")
                .find(|input| input.attribute("semantic") == Some(name));
            if let Some(set) =
                input.and_then(|input| input.attribute("input_set")?.trim().parse().ok())
            {
                uv_sets.insert(symbol, set);
            }
        }
        Ok(Self { instance, bound, uv_sets })
    }

    /// The index of the material for faces with this symbol, which is empty if they have none.
    pub fn material(&self, symbol: &str, materials: &mut Materials) -> Result<usize> {
        Quota::Steps.spend(64, self.instance)?;
        // Scripts leave out the symbol of a mesh's only material, or the binding of one whose
        // symbol is its id.
        let only =
            self.bound.values().next().filter(|_| self.bound.len() == 1 && symbol.is_empty());
        let Some(&binding) = self.bound.get(symbol).or(only) else {
            return materials.index(
                self.instance
                    .document
                    .with_id(symbol)
                    .take(8)
                    .find(|found| found.tag() == "material"),
            );
        };
        let url = binding.attribute("target").unwrap_or_default();
        let material = binding.find(url, &["material"])?;
        if material.is_none() {
            binding.warn(WarningKind::MissingMaterial, || {
                format!("the material `{}` is not in the file, so its faces are grey", short(url))
            });
        }
        materials.index(material)
    }
}
