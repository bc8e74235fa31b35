//! Every mesh that a node carries.

mod faces;
mod morph;
mod skin;
mod surface;

use std::collections::HashMap;

use ufbx::ElementType;

use self::skin::FbxSkin;
use self::surface::WeldedMesh;
use super::blend::FbxBlendChannel;
use super::graph::FbxGraph;
use super::material::{FbxMaterials, uv_sets_for};
use super::math::affine;
use crate::diagnostic::WarningKind;
use crate::read::common::{
    Quota, Result, Site, bind_rigidly, merge_submeshes, repair_inside_out, spend_on_copy,
    transform_mesh,
};
use crate::scene::{Mesh, Scene};

/// What the meshes need of the skeleton and the clips.
#[derive(Default)]
pub struct MeshBindings<'a> {
    /// The nodes that vertices follow.
    pub nodes: Vec<usize>,
    /// For each mesh, the channels whose targets are its morphs.
    pub channels: Vec<Vec<FbxBlendChannel<'a>>>,
    /// For each mesh, its node.
    pub owners: Vec<usize>,
    pub materials: Vec<(usize, &'a ufbx::Material)>,
}

/// Instances with the same key have the same vertices.
#[derive(PartialEq, Eq, Hash)]
struct GeometryKey {
    geometry: u32,
    geometric_transform: [u64; 12],
    uv_sets: Vec<usize>,
}

/// The first instance of a geometry, which later ones copy.
#[derive(Clone)]
struct SharedGeometry {
    mesh: usize,
    /// For each submesh, the index of its material among a node's.
    slots: Vec<usize>,
}

struct GeometryReader<'a> {
    graph: &'a FbxGraph<'a>,
    materials: FbxMaterials<'a>,
    /// `None` for a geometry with no faces.
    geometries: HashMap<GeometryKey, Option<SharedGeometry>>,
    meshes: Vec<Mesh>,
    uses: MeshBindings<'a>,
}

/// Fills in the scene's meshes, materials and images. Binds name nodes, not yet joints.
pub fn read_all<'a>(graph: &'a FbxGraph<'a>, scene: &mut Scene) -> Result<MeshBindings<'a>> {
    let mut reader = GeometryReader {
        graph,
        materials: FbxMaterials::new(graph.document),
        geometries: HashMap::new(),
        meshes: Vec::new(),
        uses: MeshBindings::default(),
    };
    for (index, node) in graph.nodes.iter().enumerate() {
        for attribute in &node.fbx.all_attribs {
            if let Some(geometry) = ufbx::as_mesh(attribute) {
                reader.instantiate(geometry, index)?;
            } else if let ElementType::NurbsSurface | ElementType::NurbsTrimSurface =
                attribute.type_
            {
                let site = graph.site(index);
                site.warn(WarningKind::SkippedGeometry, || {
                    format!("{site} is left out: it is a NURBS surface; convert it to polygons")
                });
            }
        }
    }
    skin::warn_of_missing_bones(graph.document);
    reader.meshes.iter_mut().for_each(merge_submeshes);
    let binds = reader.meshes.iter().flat_map(|mesh| &mesh.binds);
    reader.uses.nodes = binds.filter_map(|bind| bind.joint).collect();
    scene.meshes = reader.meshes;
    reader.uses.materials = reader.materials.sources();
    (scene.materials, scene.images) = reader.materials.finish();
    Ok(reader.uses)
}

impl<'a> GeometryReader<'a> {
    fn instantiate(&mut self, geometry: &'a ufbx::Mesh, index: usize) -> Result<()> {
        let (graph, site, node) = (self.graph, self.graph.site(index), &self.graph.nodes[index]);
        Quota::Meshes.spend(1, site)?;
        let skin = FbxSkin::of(geometry, index, graph)?;
        if skin.is_some() && !std::ptr::eq(&geometry.element.instances[0], node.fbx) {
            site.warn(WarningKind::SkippedGeometry, || {
                format!("{site} is left out: it is a second instance of a skinned mesh")
            });
            return Ok(());
        }
        if !geometry.cache_deformers.is_empty() {
            site.warn(WarningKind::SkippedAnimation, || {
                format!("the vertex cache of {site} is left out")
            });
        }
        let channels = FbxBlendChannel::all_of(geometry, graph.document)?;
        let key = GeometryKey {
            geometry: geometry.element.element_id,
            geometric_transform: affine(&node.fbx.geometry_to_node)
                .to_cols_array()
                .map(f64::to_bits),
            uv_sets: uv_sets_for(geometry, node.fbx, site)?,
        };
        let second_uvs = key.uv_sets.get(1).map(|&set| &*geometry.uv_sets[set].name);
        let shared = match self.geometries.get(&key) {
            Some(None) => None,
            Some(Some(shared)) => {
                spend_on_copy(&self.meshes[shared.mesh], &site)?;
                self.meshes.push(self.meshes[shared.mesh].clone());
                Some(shared.clone())
            }
            None => {
                let shared = self.build(geometry, index, &key.uv_sets, &channels, skin.as_ref())?;
                self.geometries.insert(key, shared.clone());
                shared
            }
        };
        let (Some(shared), Some(mesh)) = (shared, self.meshes.last_mut()) else { return Ok(()) };

        mesh.name = site.name_or("mesh")?.to_owned();
        mesh.is_hidden = node.is_hidden;
        for (submesh, slot) in mesh.submeshes.iter_mut().zip(shared.slots) {
            let material = node.fbx.materials.get(slot).map(|material| &**material);
            submesh.material = self.materials.index(material, second_uvs)?;
        }
        if skin.is_none() {
            bind_rigidly(mesh, index);
        }
        self.uses.channels.push(channels);
        self.uses.owners.push(index);
        Ok(())
    }

    /// Adds a mesh that lacks only its name, its materials and, with no skin, its bind.
    fn build(
        &mut self,
        geometry: &'a ufbx::Mesh,
        node: usize,
        uv_sets: &[usize],
        channels: &[FbxBlendChannel],
        skin: Option<&FbxSkin>,
    ) -> Result<Option<SharedGeometry>> {
        let document = self.graph.document;
        let Some(mut surface) = WeldedMesh::read(geometry, uv_sets, document)? else {
            return Ok(None);
        };
        surface.mesh.morphs = morph::read(channels, &surface, document)?;
        let WeldedMesh { mut mesh, origins, slots, faces, .. } = surface;
        let site = faces.site;
        drop(faces);
        repair_inside_out(&mut mesh, site);
        // The geometric transform moves a node's vertices, and not its children.
        let geometric = affine(&self.graph.nodes[node].fbx.geometry_to_node);
        transform_mesh(&mut mesh, document.basis * geometric, site)?;
        skin.map_or(Ok(()), |skin| skin.bind(&origins, &mut mesh))?;
        self.meshes.push(mesh);
        Ok(Some(SharedGeometry { mesh: self.meshes.len() - 1, slots }))
    }
}
