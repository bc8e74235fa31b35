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

use self::controller::{Controllers, MeshSources};
pub use self::morph::{is_relative, target_names};
use self::skin::ColladaSkin;
pub use self::stacked::fade_inner;
use self::surface::{UvChoice, WeldedGeometry};
use super::Result;
use super::element::Element;
use super::graph::ColladaGraph;
use super::material::{Bindings, ColladaMaterials};
use crate::diagnostic::WarningKind;
use crate::read::common::{
    Quota, Site, bind_rigidly, merge_submeshes, spend_on_copy, transform_mesh,
};
use crate::scene::{Mesh, Scene};

/// What the meshes need of the skeleton and the clips.
#[derive(Default)]
pub struct MeshUses<'a> {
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
    /// Their indices among its morphs.
    pub targets: std::ops::Range<usize>,
}

/// Instances with the same key have the same vertices.
#[derive(PartialEq, Eq, Hash)]
struct InstanceKey<'a> {
    instantiated: NodeId,
    bind_shape: [u64; 12],
    uvs: UvChoice<'a>,
}

/// The first instance of a mesh, which later ones copy.
#[derive(Clone)]
struct SharedMesh<'a> {
    mesh: usize,
    /// The material symbol of each submesh.
    symbols: Vec<&'a str>,
    /// For each bind, which of the skin's joints it stands for.
    slots: Vec<Option<usize>>,
    target_counts: Vec<usize>,
}

struct MeshReader<'a, 'b> {
    graph: &'b ColladaGraph<'a>,
    controllers: Controllers<'a>,
    materials: ColladaMaterials<'a>,
    /// `None` for a geometry with no faces.
    shared_meshes: HashMap<InstanceKey<'a>, Option<SharedMesh<'a>>>,
    meshes: Vec<Mesh>,
    uses: MeshUses<'a>,
}

/// Fills in the scene's meshes, materials and images. Binds name nodes, not yet joints.
pub fn read_all<'a>(graph: &ColladaGraph<'a>, scene: &mut Scene) -> Result<MeshUses<'a>> {
    let mut reader = MeshReader {
        graph,
        controllers: Controllers::new(graph.document),
        materials: ColladaMaterials::default(),
        shared_meshes: HashMap::new(),
        meshes: Vec::new(),
        uses: MeshUses::default(),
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
    if reader.shared_meshes.is_empty()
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

impl<'a> MeshReader<'a, '_> {
    fn instantiate(
        &mut self,
        instance: Element<'a>,
        node: usize,
        name: Option<&str>,
    ) -> Result<()> {
        Quota::Meshes.spend(1, instance)?;
        let sources = self.controllers.sources(instance)?;
        let bindings = Bindings::read(instance, &mut self.materials)?;
        let skin = sources
            .skin
            .map(|skin| ColladaSkin::read(skin, instance, node, self.graph))
            .transpose()?;
        let bind_shape = skin.as_ref().map_or(DAffine3::IDENTITY, |skin| skin.bind_shape);
        let key = InstanceKey {
            instantiated: sources.instantiated.key(),
            bind_shape: bind_shape.to_cols_array().map(f64::to_bits),
            uvs: bindings.uv_sets.clone(),
        };
        let shared = match self.shared_meshes.get(&key) {
            Some(None) => None,
            Some(Some(shared)) => {
                spend_on_copy(&self.meshes[shared.mesh], &instance)?;
                self.meshes.push(self.meshes[shared.mesh].clone());
                Some(shared.clone())
            }
            None => {
                let shared = self.build(&sources, skin.as_ref(), bind_shape, &key.uvs)?;
                self.shared_meshes.insert(key, shared.clone());
                shared
            }
        };
        let Some(shared) = shared else { return Ok(()) };

        let index = self.meshes.len() - 1;
        let mesh = &mut self.meshes[index];
        mesh.name = name.or(sources.geometry.label()).unwrap_or("mesh").to_owned();
        for (submesh, symbol) in mesh.submeshes.iter_mut().zip(shared.symbols) {
            submesh.material = bindings.material(symbol, &mut self.materials)?;
        }
        self.materials.inherit_sides(sources.geometry, &mesh.submeshes)?;
        if let Some(skin) = skin {
            mesh.binds = shared.slots.iter().map(|&slot| skin.bind(slot)).collect::<Result<_>>()?;
            self.uses.nodes.extend(skin.nodes());
            self.uses.bones.extend(skin.nodes());
        } else {
            bind_rigidly(mesh, node);
            self.uses.nodes.push(node);
        }
        self.uses.owners.push(node);
        mesh.is_hidden = self.graph.nodes[node].is_hidden;
        let mut first = 0;
        for (morph, count) in sources.morphs.into_iter().zip(shared.target_counts) {
            self.uses.morphs.push(MorphUse { morph, mesh: index, targets: first..first + count });
            first += count;
        }
        Ok(())
    }

    /// Adds a mesh that lacks only its name, binds and materials.
    fn build(
        &mut self,
        sources: &MeshSources<'a>,
        skin: Option<&ColladaSkin>,
        bind_shape: DAffine3,
        uvs: &UvChoice,
    ) -> Result<Option<SharedMesh<'a>>> {
        let Some(WeldedGeometry { mut mesh, origins, symbols, target_counts }) =
            WeldedGeometry::read(sources, uvs)?
        else {
            return Ok(None);
        };
        transform_mesh(&mut mesh, bind_shape * sources.geometry.basis(), sources.geometry)?;
        let slots = skin.map_or(Ok(Vec::new()), |skin| skin.weigh(&origins, &mut mesh))?;
        self.meshes.push(mesh);
        Ok(Some(SharedMesh { mesh: self.meshes.len() - 1, symbols, slots, target_counts }))
    }
}
