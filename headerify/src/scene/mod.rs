//! A character as plain data, with no trace of the format that it came from.
//!
//! Every `Scene` guarantees the following, so that `bake` checks nothing twice.
//!
//! - Everything is in the output space. Units and axes are folded into vertices, translations and
//!   inverse binds, not left as a transform on a root.
//! - Every number is finite, also as an `f32`, and every index is in range.
//! - There is at least one joint. Joints are in depth-first order, until `bake` puts the props last.
//! - The sizes in `limits` hold.
//! - What each field's comment says.
//!
//! A clip file's scene, before it is bound, has its own file's nodes as joints, however many. Its
//! meshes hold nothing but names, their own and their morphs', and its materials have no images.

pub mod avatar;
mod check;
mod curve;
mod material;
mod matrix_keys;
mod motion;
mod operation;
pub mod prefix;
pub mod role;
mod trs;

use glam::{DAffine3, DMat3};
pub use skin_runtime::internal::Property;

pub use avatar::Avatar;
pub use curve::{BezierHandles, Curve, Key, KeySide, Knot};
pub use material::{AlphaMode, Channel, Filter, Image, Map, MapKind, Material, Wrap};
pub use motion::Motion;
pub use operation::{Operation, is_moderate};
pub use trs::{Interpolation, Keys, Trs};

/// One model with its clips.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Scene {
    pub joints: Vec<Joint>,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    pub images: Vec<Image>,
    pub clips: Vec<Clip>,
    /// The change of basis from the file's units and axes to the output's. Binding compares two
    /// files' by it.
    pub basis: DMat3,
    pub stated: Stated,
    pub avatar: Avatar,
}

/// What a file states about its character, beyond its geometry.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Stated {
    pub roles: role::RoleMap,
    /// Whether its format has characters face away from the viewer.
    pub faces_backwards: bool,
    /// Whether its clips are takes of motion capture, which start anywhere on the stage.
    pub is_motion_capture: bool,
}

impl Scene {
    /// Adds the skeleton and the meshes to a cache key.
    pub fn add_body_to(&self, key: crate::cache::CacheKey) -> crate::cache::CacheKey {
        key.with(&(&self.joints, &self.meshes, &self.basis, &self.stated))
    }

    /// Each joint's transform in model space, at rest.
    pub fn rest_in_model_space(&self) -> Vec<DAffine3> {
        let mut worlds = Vec::<DAffine3>::with_capacity(self.joints.len());
        for joint in &self.joints {
            worlds.push(joint.parent.map_or(joint.rest, |parent| worlds[parent] * joint.rest));
        }
        worlds
    }

    /// Each joint's transform in model space, at a time on a clip's time line.
    pub fn pose_in_model_space(&self, clip: &Clip, time: f64, side: KeySide) -> Vec<DAffine3> {
        let mut pose: Vec<_> = self.joints.iter().map(|joint| joint.rest).collect();
        clip.tracks.iter().for_each(|track| pose[track.joint] = track.motion.at(time, side));
        for (index, joint) in self.joints.iter().enumerate() {
            if let Some(parent) = joint.parent {
                pose[index] = pose[parent] * pose[index];
            }
        }
        pose
    }

    /// Applies `transform`, which is in model space, to the model and its clips. The joints keep
    /// their own axes.
    pub fn transform(&mut self, transform: DAffine3) {
        self.clips.iter_mut().for_each(|clip| clip.transform(&self.joints, transform));
        for root in self.joints.iter_mut().filter(|joint| joint.parent.is_none()) {
            root.rest = transform * root.rest;
        }
        let binds = self.meshes.iter_mut().flat_map(|mesh| &mut mesh.binds);
        for bind in binds.filter(|bind| bind.joint.is_none()) {
            bind.inverse_bind = transform * bind.inverse_bind;
        }
    }

    /// Puts the joints in another order, and returns each one's new index.
    pub fn reorder_joints(&mut self, order: &[usize]) -> Vec<usize> {
        let mut indices = vec![0; order.len()];
        order.iter().enumerate().for_each(|(new, &old)| indices[old] = new);
        let moved = |joint: &Joint| Joint {
            parent: joint.parent.map(|parent| indices[parent]),
            ..joint.clone()
        };
        self.joints = order.iter().map(|&old| moved(&self.joints[old])).collect();
        self.stated
            .roles
            .joints_mut()
            .chain(self.avatar.joints_mut())
            .for_each(|joint| *joint = indices[*joint]);
        for bind in self.meshes.iter_mut().flat_map(|mesh| &mut mesh.binds) {
            bind.joint = bind.joint.map(|joint| indices[joint]);
        }
        for clip in &mut self.clips {
            clip.tracks.iter_mut().for_each(|track| track.joint = indices[track.joint]);
            clip.tracks.sort_by_key(|track| track.joint);
        }
        indices
    }

    /// A joint's parent, that one's parent, and so on.
    pub fn ancestors(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.joints[joint].parent, |&above| self.joints[above].parent)
    }
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Joint {
    /// As the file has it: any text, and not always unique.
    pub name: String,
    pub parent: Option<usize>,
    /// Relative to the parent. It may mirror, shear or be singular.
    pub rest: DAffine3,
    /// Whether the file calls it a bone, and not a plain node.
    pub is_bone: bool,
    /// Whether it came with a prop or an outfit, or is a locator, and so is no part of the rig.
    pub is_added: bool,
    /// Whether it is an empty node under a bone of an FBX or Collada file. Formats 1 and 2 left those out.
    pub is_locator: bool,
}

impl Joint {
    pub const fn new(name: String, parent: Option<usize>, rest: DAffine3, is_bone: bool) -> Self {
        Self { name, parent, rest, is_bone, is_added: false, is_locator: false }
    }
}

/// Triangles, and the vertices that they use. Each attribute has an entry for every vertex; the
/// optional ones are empty where the mesh lacks them.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Mesh {
    pub name: String,
    /// In the space that `binds` start from.
    #[serde(with = "crate::cache::bulk")]
    pub positions: Vec<[f32; 3]>,
    /// Of unit length.
    #[serde(with = "crate::cache::bulk")]
    pub normals: Vec<[f32; 3]>,
    /// Optional. V points down.
    #[serde(with = "crate::cache::bulk")]
    pub uvs: Vec<[f32; 2]>,
    /// Optional. V points down.
    #[serde(with = "crate::cache::bulk")]
    pub second_uvs: Vec<[f32; 2]>,
    /// Optional. Linear RGBA, from 0 to 1.
    #[serde(with = "crate::cache::bulk")]
    pub colors: Vec<[f32; 4]>,
    /// Optional. The file's own, with the bitangent's sign; zero where it has none.
    #[serde(with = "crate::cache::bulk")]
    pub tangents: Vec<[f32; 4]>,
    /// What moves the vertices. A rigid mesh has one.
    pub binds: Vec<Bind>,
    /// Where each vertex's run in `influences` starts, and then where the last one ends.
    #[serde(with = "crate::cache::bulk")]
    pub influence_starts: Vec<u32>,
    /// A vertex's run is not empty, is sorted heaviest first, names no bind twice and sums to 1.
    #[serde(with = "crate::cache::bulk")]
    pub influences: Vec<Influence>,
    /// At least one, and one at most for a material.
    pub submeshes: Vec<Submesh>,
    pub morphs: Vec<Morph>,
    /// Whether the file hides it at rest.
    pub is_hidden: bool,
    /// Whether its skin was made for dual quaternions, or mostly so.
    pub is_dual_quat: bool,
}

impl Mesh {
    /// A placeholder with only names, as a clip file has.
    pub fn of_names(name: String, morphs: impl IntoIterator<Item = String>) -> Self {
        let morph = |name| Morph { name, default_weight: 0.0, deltas: Vec::new() };
        Self { name, morphs: morphs.into_iter().map(morph).collect(), ..Self::default() }
    }

    /// Transforms its tangents, to match vertices that `matrix` has moved.
    pub fn transform_tangents(&mut self, matrix: DMat3) {
        let sign = matrix.determinant().signum() as f32;
        for tangent in &mut self.tangents {
            let moved = (matrix * glam::Vec3::from_slice(tangent).as_dvec3()).normalize_or_zero();
            *tangent = moved.as_vec3().extend(tangent[3] * sign).into();
        }
    }

    pub fn influences_of(&self, vertex: usize) -> &[Influence] {
        let starts = &self.influence_starts;
        &self.influences[starts[vertex] as usize..starts[vertex + 1] as usize]
    }
}

/// Takes a vertex to `world(joint) * inverse_bind * position`.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Bind {
    /// `None` never moves: its world matrix is the identity.
    pub joint: Option<usize>,
    pub inverse_bind: DAffine3,
}

#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Influence {
    /// An index into [`Mesh::binds`].
    pub bind: u32,
    /// Above 0.
    pub weight: f32,
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Submesh {
    /// An index into [`Scene::materials`]. Faces with no material get a default one.
    pub material: usize,
    /// At least one. Anticlockwise from outside, before any bind mirrors them.
    #[serde(with = "crate::cache::bulk")]
    pub triangles: Vec<[u32; 3]>,
}

/// A shape that is added to the mesh, times a weight, before skinning.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Morph {
    pub name: String,
    pub default_weight: f32,
    /// Only the vertices that change, in ascending order.
    #[serde(with = "crate::cache::bulk")]
    pub deltas: Vec<MorphDelta>,
}

#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct MorphDelta {
    pub vertex: u32,
    pub position: [f32; 3],
    pub normal: [f32; 3],
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Clip {
    pub name: String,
    /// The input that it came from: 0 is the model, and clip files count from 1.
    pub file: usize,
    /// Where the clip starts on its motions' time line, in seconds.
    pub start: f64,
    /// Where it ends; not before `start`.
    pub end: f64,
    /// At most one for a joint, in joint order. The other joints stay at rest.
    pub tracks: Vec<Track>,
    /// At most one for a morph. The other morphs keep their default weight.
    pub weights: Vec<WeightTrack>,
    /// At most one for a target.
    pub curves: Vec<CurveTrack>,
    /// Whether it is made of channels that the file's own list of clips leaves out.
    pub is_leftover: bool,
    pub binding: Binding,
    /// Seconds at its start that are not part of the performance, and play only if a `range`
    /// includes them.
    pub lead_in: f64,
}

/// How a clip was bound to the model's skeleton.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Binding {
    /// It is in the model's own file.
    #[default]
    Own,
    /// Its file is of the model's rig, and it plays exactly.
    SameRig,
    /// Its file is of another rig, but retargeting was refused.
    ByName,
    /// Retargeted through the two humanoid maps.
    Humanoid(RestPose),
    /// Retargeted through pairs of joints.
    Paired(RestPose),
}

/// The file whose rest pose a clip was retargeted from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum RestPose {
    /// The file that the clip is in.
    OfClipFile,
    /// The one that `retarget_from` names.
    OfNamedRig,
}

impl Clip {
    /// A clip of the file that is being read, which moves nothing yet.
    pub fn new(name: String, start: f64, end: f64) -> Self {
        let (tracks, weights, curves, binding) = Default::default();
        Self {
            name,
            file: 0,
            start,
            end,
            tracks,
            weights,
            curves,
            is_leftover: false,
            binding,
            lead_in: 0.0,
        }
    }

    /// The time that is a fraction of the way through it.
    pub fn time_at(&self, fraction: f64) -> f64 {
        self.start + (self.end - self.start) * fraction
    }

    /// Whether any joint, morph or curve changes.
    pub fn moves(&self) -> bool {
        self.tracks.iter().any(|track| !track.motion.is_fixed())
            || self.weights.iter().any(|track| !track.curve.is_constant())
            || self.curves.iter().any(|track| !track.curve.is_constant())
    }

    /// Applies `transform`, which is in model space, to the whole clip.
    pub fn transform(&mut self, joints: &[Joint], transform: DAffine3) {
        for (joint, root) in joints.iter().enumerate().filter(|(_, joint)| joint.parent.is_none()) {
            let mut motion = Motion::fixed(transform);
            match self.tracks.binary_search_by_key(&joint, |track| track.joint) {
                Ok(index) => {
                    motion.append(&self.tracks[index].motion);
                    self.tracks[index].motion = motion;
                }
                Err(index) => {
                    motion.push_fixed(root.rest);
                    self.tracks.insert(index, Track { joint, motion });
                }
            }
        }
    }

    /// `time`, or the time of a step that is just after it. Files round their times to six or seven
    /// digits, and a cut that is meant to fall on a step must not show the pose before it.
    pub fn snap(&self, time: f64) -> f64 {
        let (until, mut knots) = (time + (time.abs() * 5e-6).clamp(1e-6, 1e-3), Vec::new());
        self.tracks.iter().for_each(|track| track.motion.knots(time, until, &mut knots));
        self.weights.iter().for_each(|track| track.curve.knots(time, until, &mut knots));
        self.curves.iter().for_each(|track| track.curve.knots(time, until, &mut knots));
        knots.iter().filter(|knot| knot.jumps).map(|knot| knot.time).fold(time, f64::max)
    }

    pub fn motion_of(&self, joint: usize) -> Option<&Motion> {
        let found = self.tracks.binary_search_by_key(&joint, |track| track.joint);
        found.ok().map(|index| &self.tracks[index].motion)
    }
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Track {
    pub joint: usize,
    pub motion: Motion,
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct WeightTrack {
    pub mesh: usize,
    /// An index into that mesh's morphs.
    pub morph: usize,
    pub curve: Curve,
}

/// A number that a clip animates, other than a morph's weight.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct CurveTrack {
    pub target: Target,
    pub curve: Curve,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Target {
    /// Whether a mesh shows. Its curve steps between 0 and 1.
    Visibility(usize),
    /// A number of a material.
    Material(usize, #[serde(with = "crate::cache::plain")] Property),
    /// A number for the game, by its name.
    Game(String),
    /// The weight of a VRM expression, by its name.
    Expression(String),
}

impl CurveTrack {
    /// The same for a scene that numbers its meshes and materials in another way. `None` if it lacks the target.
    pub fn renumbered(
        &self,
        mesh: impl Fn(usize) -> Option<usize>,
        material: impl Fn(usize) -> Option<usize>,
    ) -> Option<Self> {
        let target = match &self.target {
            Target::Visibility(index) => Target::Visibility(mesh(*index)?),
            Target::Material(index, property) => Target::Material(material(*index)?, *property),
            named @ (Target::Game(_) | Target::Expression(_)) => named.clone(),
        };
        Some(Self { target, curve: self.curve.clone() })
    }
}

/// Keeps the items that are `kept`, and returns each one's new index.
pub fn retain<T>(items: &mut Vec<T>, kept: &[bool]) -> Vec<usize> {
    let mut flags = kept.iter();
    items.retain(|_| flags.next() == Some(&true));
    kept.iter()
        .scan(0, |next, &is_kept| Some(std::mem::replace(next, *next + usize::from(is_kept))))
        .collect()
}
