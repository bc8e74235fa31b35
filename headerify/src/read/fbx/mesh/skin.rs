//! Skins: each cluster is a bone with its inverse bind and its weights.

use glam::DAffine3;

use crate::diagnostic::WarningKind;
use crate::read::common::{Quota, Result, Site, Weights, is_usable, unusable};
use crate::read::fbx::document::{FbxDocument, Object};
use crate::read::fbx::graph::FbxGraph;
use crate::read::fbx::math::affine;
use crate::scene::{Bind, Mesh};

pub struct FbxSkin<'a> {
    fbx: &'a ufbx::SkinDeformer,
    /// The node that carries the mesh.
    node: usize,
    graph: &'a FbxGraph<'a>,
}

impl<'a> FbxSkin<'a> {
    /// The first skin of a geometry that has any weights.
    pub fn of(
        geometry: &'a ufbx::Mesh,
        node: usize,
        graph: &'a FbxGraph<'a>,
    ) -> Result<Option<Self>> {
        let site = graph.site(node);
        Quota::Steps.spend(geometry.skin_deformers.len(), site)?;
        let mut skins = geometry.skin_deformers.iter().filter(|skin| !skin.weights.is_empty());
        let first = skins.next();
        if skins.next().is_some() {
            site.warn(WarningKind::BadValue, || {
                format!("{site} has more than one skin, and only the first moves it")
            });
        }
        Ok(first.map(|fbx| Self { fbx, node, graph }))
    }

    /// Gives each vertex the weights of its position in `origins`, and the mesh its binds.
    pub fn bind(&self, origins: &[u32], mesh: &mut Mesh) -> Result<()> {
        Quota::Steps.spend(self.fbx.clusters.len(), self.graph.site(self.node))?;
        mesh.is_dual_quat = 2.0
            * self.fbx.vertices.iter().map(|vertex| vertex.dq_weight).sum::<f64>()
            >= self.fbx.vertices.len().max(1) as f64;
        let mut weights = Weights::new(self.fbx.clusters.len());
        for &origin in origins {
            self.add_weights(origin as usize, &mut weights)?;
            weights.end_vertex(mesh);
        }
        // A vertex with no weight stays with the mesh's own node.
        let unweighted = Bind { joint: Some(self.node), inverse_bind: DAffine3::IDENTITY };
        let bind = |slot: Option<usize>| slot.map_or(Ok(unweighted), |slot| self.bind_of(slot));
        mesh.binds = weights.finish().into_iter().map(bind).collect::<Result<_>>()?;
        Ok(())
    }

    fn site(&self, cluster: usize) -> String {
        let bone = self.fbx.clusters[cluster].bone_node.as_ref();
        let bone = bone.map(|bone| self.graph.document.object(&bone.element).to_string());
        format!("the Cluster that binds {} to {}", self.owner(), bone.unwrap_or_default())
    }

    fn owner(&self) -> Object<'a> {
        self.graph.site(self.node)
    }

    fn add_weights(&self, origin: usize, weights: &mut Weights) -> Result<()> {
        let Some(vertex) = self.fbx.vertices.get(origin) else { return Ok(()) };
        let (first, count) = (vertex.weight_begin as usize, vertex.num_weights as usize);
        Quota::Deformations.spend(count, self.owner())?;
        for stated in self.fbx.weights.iter().skip(first).take(count) {
            let (cluster, weight) = (stated.cluster_index as usize, stated.weight);
            if !is_usable(weight) && !weight.is_nan() {
                let cause = format!("a weight in {} is {}", self.site(cluster), unusable(weight));
                return Err(self.owner().error(cause));
            }
            if Weights::counts(weight, self.owner()) {
                weights.add(Some(cluster), weight);
            }
        }
        Ok(())
    }

    fn bind_of(&self, slot: usize) -> Result<Bind> {
        let (graph, cluster) = (self.graph, &self.fbx.clusters[slot]);
        let bone = cluster.bone_node.as_deref().unwrap_or(&graph.document.fbx.root_node);
        // Where `Transform` is zero, ufbx has already worked it out from `TransformLink`.
        let mut inverse_bind = affine(&cluster.mesh_node_to_bone);
        if inverse_bind.matrix3 == glam::DMat3::ZERO {
            self.owner().warn(WarningKind::BadValue, || {
                format!("{} has no bind pose, so the rest pose stands in", self.site(slot))
            });
            let mesh_to_world = affine(&graph.nodes[self.node].fbx.node_to_world);
            inverse_bind = affine(&bone.node_to_world).inverse() * mesh_to_world;
        }
        let inverse_bind = graph.document.convert(inverse_bind);
        if let Some(cell) = inverse_bind.to_cols_array().into_iter().find(|&cell| !is_usable(cell))
        {
            let cause = format!("the Transform of {} holds {}", self.site(slot), unusable(cell));
            return Err(self.owner().error(cause));
        }
        Ok(Bind { joint: graph.index_of(bone), inverse_bind })
    }
}

/// ufbx drops a cluster whose bone was not exported.
pub fn warn_of_missing_bones(document: &FbxDocument) {
    let clusters = document.fbx.skin_clusters.iter();
    for cluster in clusters.filter(|cluster| cluster.bone_node.is_none() && cluster.num_weights > 0)
    {
        let site = document.object(&cluster.element);
        site.warn(WarningKind::BadValue, || {
            format!(
                "{site} has no bone, so its weights are left out; export the skeleton with the mesh"
            )
        });
    }
}
