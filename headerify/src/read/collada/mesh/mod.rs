//! Every mesh that the scene instantiates.

mod controller;
mod faces;
mod joints;
mod morph;
mod polygon;
mod primitive;
mod skin;
mod stacked;
mod surface;

use std::collections::HashMap;

use glam::DAffine3;
use roxmltree::NodeId;

use self::controller::{Controllers, Recipe};
pub use self::morph::{is_relative, target_names};
use self::skin::Skin;
pub use self::stacked::fade_inner;
use self::surface::{Surface, UvChoice};
use super::Result;
use super::element::Element;
use super::graph::Graph;
use super::material::{Bindings, Materials};
use crate::diagnostic::WarningKind;
use crate::read::common::{Quota, Site, bind_rigidly, merge_submeshes, place, spend_on_copy};
use crate::scene::{Mesh, Scene};

/// What the meshes need of the skeleton and the clips.
#[derive(Default)]
pub struct Uses<'a> {
    /// The nodes that carry a mesh, or that a skin names.
    pub nodes: Vec<usize>,
    /// Those that a skin names.
    pub bones: Vec<usize>,
    pub morphs: Vec<MorphUse<'a>>,
    /// For each mesh, its node.
    pub owners: Vec<usize>,
    pub materials: Vec<(usize, Element<'a>)>,
}

/// A mesh that has the targets of a `<morph>`.
pub struct MorphUse<'a> {
    pub morph: Element<'a>,
    pub mesh: usize,
    /// Where they stand among its morphs.
    pub targets: std::ops::Range<usize>,
}

/// Instances with the same key have the same vertices.
#[derive(PartialEq, Eq, Hash)]
struct ShapeKey<'a> {
    instantiated: NodeId,
    bind_shape: [u64; 12],
    uvs: UvChoice<'a>,
}

/// The first instance of a shape, which later ones copy.
#[derive(Clone)]
struct Shape<'a> {
    mesh: usize,
    /// The material symbol of each submesh.
    symbols: Vec<&'a str>,
    /// For each bind, which of the skin's joints it stands for.
    slots: Vec<Option<usize>>,
    target_counts: Vec<usize>,
}

struct Reader<'a, 'b> {
    graph: &'b Graph<'a>,
    controllers: Controllers<'a>,
    materials: Materials<'a>,
    /// `None` for a shape with no faces.
    shapes: HashMap<ShapeKey<'a>, Option<Shape<'a>>>,
    meshes: Vec<Mesh>,
    uses: Uses<'a>,
}

/// Fills in the scene's meshes, materials and images. Binds name nodes, not yet joints.
pub fn read_all<'a>(graph: &Graph<'a>, scene: &mut Scene) -> Result<Uses<'a>> {
    let mut reader = Reader {
        graph,
        controllers: Controllers::new(graph.document),
        materials: Materials::default(),
        shapes: HashMap::new(),
        meshes: Vec::new(),
        uses: Uses::default(),
    };
    for (index, node) in graph.nodes.iter().enumerate() {
        let is_mesh =
            |child: &Element| matches!(child.tag(), "instance_geometry" | "instance_controller");
        let instances: Vec<_> = node.element.elements().filter(is_mesh).collect();
        // People name the object, and exporters make up a name for its geometry.
        let name = node.element.label().filter(|_| instances.len() == 1);
        for instance in instances {
            reader.instantiate(instance, index, name)?;
        }
    }
    if reader.shapes.is_empty()
        && let Some(geometry) = graph.document.library("library_geometries", "geometry").next()
    {
        geometry.warn(WarningKind::SkippedGeometry, || {
            format!("the model has no mesh, since no node of the scene instantiates {geometry}")
        });
    }
    reader.meshes.iter_mut().for_each(merge_submeshes);
    scene.meshes = reader.meshes;
    reader.uses.materials = std::mem::take(&mut reader.materials.sources);
    (scene.materials, scene.images) = reader.materials.finish();
    Ok(reader.uses)
}

impl<'a> Reader<'a, '_> {
    fn instantiate(
        &mut self,
        instance: Element<'a>,
        node: usize,
        name: Option<&str>,
    ) -> Result<()> {
        Quota::Meshes.spend(1, instance)?;
        let recipe = self.controllers.recipe(instance)?;
        let bindings = Bindings::read(instance, &mut self.materials)?;
        let skin =
            recipe.skin.map(|skin| Skin::read(skin, instance, node, self.graph)).transpose()?;
        let bind_shape = skin.as_ref().map_or(DAffine3::IDENTITY, |skin| skin.bind_shape);
        let key = ShapeKey {
            instantiated: recipe.instantiated.key(),
            bind_shape: bind_shape.to_cols_array().map(f64::to_bits),
            uvs: bindings.uv_sets.clone(),
        };
        let shape = match self.shapes.get(&key) {
            Some(None) => None,
            Some(Some(shape)) => {
                spend_on_copy(&self.meshes[shape.mesh], &instance)?;
                self.meshes.push(self.meshes[shape.mesh].clone());
                Some(shape.clone())
            }
            None => {
                let shape = self.build(&recipe, skin.as_ref(), bind_shape, &key.uvs)?;
                self.shapes.insert(key, shape.clone());
                shape
            }
        };
        let Some(shape) = shape else { return Ok(()) };

        let index = self.meshes.len() - 1;
        let mesh = &mut self.meshes[index];
        mesh.name = name.or(recipe.geometry.label()).unwrap_or("mesh").to_owned();
        for (submesh, symbol) in mesh.submeshes.iter_mut().zip(shape.symbols) {
            submesh.material = bindings.material(symbol, &mut self.materials)?;
        }
        self.materials.inherit_sides(recipe.geometry, &mesh.submeshes)?;
        if let Some(skin) = skin {
            mesh.binds = shape.slots.iter().map(|&slot| skin.bind(slot)).collect::<Result<_>>()?;
            self.uses.nodes.extend(skin.nodes());
            self.uses.bones.extend(skin.nodes());
        } else {
            bind_rigidly(mesh, node);
            self.uses.nodes.push(node);
        }
        self.uses.owners.push(node);
        mesh.is_hidden = self.graph.nodes[node].is_hidden;
        let mut first = 0;
        for (morph, count) in recipe.morphs.into_iter().zip(shape.target_counts) {
            self.uses.morphs.push(MorphUse { morph, mesh: index, targets: first..first + count });
            first += count;
        }
        Ok(())
    }

    /// Adds a mesh that lacks only its name, binds and materials.
    fn build(
        &mut self,
        recipe: &Recipe<'a>,
        skin: Option<&Skin>,
        bind_shape: DAffine3,
        uvs: &UvChoice,
    ) -> Result<Option<Shape<'a>>> {
        let Some(Surface { mut mesh, origins, symbols, target_counts }) =
            Surface::read(recipe, uvs)?
        else {
            return Ok(None);
        };
        place(&mut mesh, bind_shape * recipe.geometry.basis(), recipe.geometry)?;
        let slots = skin.map_or(Ok(Vec::new()), |skin| skin.weigh(&origins, &mut mesh))?;
        self.meshes.push(mesh);
        Ok(Some(Shape { mesh: self.meshes.len() - 1, symbols, slots, target_counts }))
    }
}
