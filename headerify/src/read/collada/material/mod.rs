//! Materials, and how an instance binds them to its faces.

pub mod effect;
pub mod image;
mod sampler;

use std::collections::{BTreeMap, HashMap};

use roxmltree::NodeId;

use self::image::ImageLibrary;
use super::Result;
use super::element::Element;
use crate::diagnostic::{WarningKind, short};
use crate::read::common::{Quota, Site};
use crate::scene::{Image, MapKind, Material, Submesh};

/// The materials that faces use, each read once.
#[derive(Default)]
pub struct ColladaMaterials<'a> {
    list: Vec<Material>,
    /// The element of each that has one.
    pub sources: Vec<(usize, Element<'a>)>,
    /// By element, and by the maps that read the second UV set. `None` is the material of faces
    /// that have none.
    indices: HashMap<(Option<NodeId>, Vec<MapKind>), usize>,
    /// The `texcoord` names of each material's maps.
    coordinates: HashMap<NodeId, Vec<(MapKind, &'a str)>>,
    images: ImageLibrary,
}

impl<'a> ColladaMaterials<'a> {
    pub fn finish(self) -> (Vec<Material>, Vec<Image>) {
        (self.list, self.images.loaded.finish())
    }

    fn index(&mut self, element: Option<Element<'a>>, on_second_set: &[MapKind]) -> Result<usize> {
        let key = (element.map(Element::key), on_second_set.to_vec());
        if let Some(&index) = self.indices.get(&key) {
            return Ok(index);
        }
        let mut material = match element {
            Some(element) => effect::read(element, None, Some(&mut self.images))?,
            None => Material::plain("default"),
        };
        for &kind in on_second_set {
            material.maps[kind].iter_mut().for_each(|map| map.uv_set = 1);
        }
        self.sources.extend(element.map(|element| (self.list.len(), element)));
        self.list.push(material);
        self.indices.insert(key, self.list.len() - 1);
        Ok(self.list.len() - 1)
    }

    /// Maya and older Blenders put the double-sided flag on a geometry, not on its material.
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

    fn coordinates(&mut self, material: Element<'a>) -> &[(MapKind, &'a str)] {
        self.coordinates.entry(material.key()).or_insert_with(|| effect::coordinates(material))
    }
}

/// An instance's `<bind_material>`.
pub struct Bindings<'a> {
    instance: Element<'a>,
    /// Each `<instance_material>` by its symbol, with the maps that read the second UV set.
    bound: HashMap<&'a str, (Element<'a>, Vec<MapKind>)>,
    /// For a symbol, the sets of texture coordinates that its maps are bound to. The first is that
    /// of its diffuse map, or else of the first map that it has.
    pub uv_sets: BTreeMap<&'a str, [Option<usize>; 2]>,
}

impl<'a> Bindings<'a> {
    pub fn read(instance: Element<'a>, materials: &mut ColladaMaterials<'a>) -> Result<Self> {
        Quota::Steps.spend(16 * instance.node.descendants().len(), instance)?;
        let (mut bound, mut uv_sets) = (HashMap::new(), BTreeMap::new());
        for binding in instance.descendants("instance_material") {
            let symbol = binding.attribute("symbol").unwrap_or_default();
            let material = binding
                .find_if_read(binding.attribute("target").unwrap_or_default(), &["material"])?;
            let set_of = |name: &str| {
                let mut inputs = binding.children("bind_vertex_input");
                let input = inputs.find(|input| input.attribute("semantic") == Some(name))?;
                input.attribute("input_set")?.trim().parse::<usize>().ok()
            };
            let maps = material.map_or(&[][..], |material| materials.coordinates(material));
            let first = maps.first().and_then(|&(_, name)| set_of(name));
            let mut sets = maps.iter().filter_map(|&(_, name)| set_of(name));
            let second = sets.find(|&set| set != first.unwrap_or(0));
            let on_second =
                maps.iter().filter(|&&(_, name)| second.is_some() && set_of(name) == second);
            bound.entry(symbol).or_insert((binding, on_second.map(|&(kind, _)| kind).collect()));
            if first.or(second).is_some() {
                uv_sets.insert(symbol, [first, second]);
            }
        }
        Ok(Self { instance, bound, uv_sets })
    }

    /// The index of the material for faces with this symbol, which is empty if they have none.
    pub fn material(&self, symbol: &str, materials: &mut ColladaMaterials<'a>) -> Result<usize> {
        Quota::Steps.spend(64, self.instance)?;
        // Scripts leave out the symbol of a mesh's only material, or the binding of one whose
        // symbol is its id.
        let only =
            self.bound.values().next().filter(|_| self.bound.len() == 1 && symbol.is_empty());
        let Some((binding, on_second_set)) = self.bound.get(symbol).or(only) else {
            let mut found = self.instance.document.with_id(symbol).take(8);
            return materials.index(found.find(|found| found.tag() == "material"), &[]);
        };
        let url = binding.attribute("target").unwrap_or_default();
        let material = binding.find_if_read(url, &["material"])?;
        if material.is_none() {
            binding.warn(WarningKind::MissingMaterial, || {
                format!("the material `{}` is not in the file, so its faces are grey", short(url))
            });
        }
        materials.index(material, on_second_set)
    }
}
