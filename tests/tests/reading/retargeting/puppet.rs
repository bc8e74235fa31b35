//! Poses a person by hand, gives it a skin of boxes, and writes it as glTF.

use glam::{DAffine3, DQuat, DVec3};
use headerify::{Baked, Config, Error};
use serde_json::json;

use super::person::Person;
use crate::support::{Folder, Gltf, columns, try_bake};

/// Every joint's local matrix.
pub type Locals = Vec<DAffine3>;

impl Person {
    pub fn index(&self, name: &str) -> usize {
        self.joints.iter().position(|joint| joint.name == name).expect(name)
    }

    pub fn rest(&self) -> Locals {
        self.joints.iter().map(|joint| joint.rest).collect()
    }

    pub fn in_model_space(&self, locals: &[DAffine3]) -> Vec<DAffine3> {
        let mut worlds: Vec<DAffine3> = Vec::new();
        for (joint, &local) in self.joints.iter().zip(locals) {
            worlds.push(joint.parent.map_or(local, |parent| worlds[parent] * local));
        }
        worlds
    }

    /// Each named joint in turn is rotated about itself, by degrees about an axis of model space.
    pub fn posed(&self, rotations: &[(&str, DVec3, f64)]) -> Locals {
        let mut locals = self.rest();
        for &(name, axis, degrees) in rotations {
            let joint = self.index(name);
            let own = self.in_model_space(&locals)[joint].matrix3.inverse() * axis;
            locals[joint] *=
                DAffine3::from_quat(DQuat::from_axis_angle(own.normalize(), degrees.to_radians()));
        }
        locals
    }

    /// With this pose as its rest.
    pub fn resting_in(mut self, locals: &[DAffine3]) -> Self {
        self.joints.iter_mut().zip(locals).for_each(|(joint, &local)| joint.rest = local);
        self
    }

    /// The skeleton, with a clip called `move` if there are `frames`.
    pub fn gltf(&self, frames: &[(f64, Locals)]) -> Gltf {
        let mut gltf = Gltf::new();
        let times: Vec<_> = frames.iter().map(|(time, _)| *time).collect();
        for (index, joint) in self.joints.iter().enumerate() {
            let children: Vec<_> =
                (0..self.joints.len()).filter(|&j| self.joints[j].parent == Some(index)).collect();
            let (scale, rotation, translation) = joint.rest.to_scale_rotation_translation();
            let (scale, rotation, translation) =
                (scale.to_array(), rotation.to_array(), translation.to_array());
            gltf.push("nodes", json!({ "name": joint.name, "children": children, "scale": scale, "rotation": rotation, "translation": translation }));
            if !frames.is_empty() {
                let keys =
                    frames.iter().map(|(_, locals)| locals[index].to_scale_rotation_translation());
                let (rotations, translations): (Vec<_>, Vec<_>) =
                    keys.map(|(_, r, t)| (r.to_array(), t.to_array())).unzip();
                gltf.animate((index, "rotation"), "LINEAR", &times, &rotations);
                gltf.animate((index, "translation"), "LINEAR", &times, &translations);
            }
        }
        let binds: Vec<_> =
            self.in_model_space(&self.rest()).iter().map(|rest| columns(rest.inverse())).collect();
        let (joints, binds) = (Vec::from_iter(0..self.joints.len()), gltf.floats(&binds));
        gltf.push("skins", json!({ "joints": joints, "inverseBindMatrices": binds }));
        gltf
    }

    /// The same with a box on each joint. `shape` gives its centre from the joint, and its half sizes.
    pub fn skinned(&self, frames: &[(f64, Locals)], shape: impl Fn(&str) -> [DVec3; 2]) -> Gltf {
        let (mut gltf, mut positions, mut joints) = (self.gltf(frames), Vec::new(), Vec::new());
        for (index, rest) in self.in_model_space(&self.rest()).into_iter().enumerate() {
            let [centre, half] = shape(&self.joints[index].name);
            // Two opposite faces have every corner.
            for corner in [0, 1, 2, 2, 1, 3, 4, 6, 5, 5, 6, 7] {
                let signs =
                    DVec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
                positions.push((rest.translation + centre + half * signs).to_array());
                joints.push([index as u16, 0, 0, 0]);
            }
        }
        let weights = gltf.floats(&vec![[1.0, 0.0, 0.0, 0.0]; joints.len()]);
        let attributes = json!({ "POSITION": gltf.floats(&positions), "JOINTS_0": gltf.accessor(5123, &joints), "WEIGHTS_0": weights });
        gltf.push(
            "meshes",
            json!({ "name": "Skin", "primitives": [{ "attributes": attributes }] }),
        );
        gltf.push("nodes", json!({ "name": "Skin", "mesh": 0, "skin": 0 }));
        gltf
    }
}

/// Boxes for a person whose soles are at a height of 0.
pub fn slim(joint: &str) -> [DVec3; 2] {
    match joint {
        _ if joint.ends_with("Foot") => [DVec3::NEG_Y * 0.045, DVec3::splat(0.045)],
        _ if joint.ends_with("Toes") => [DVec3::ZERO, DVec3::splat(0.02)],
        "Hips" | "Spine" | "Chest" | "Head" => [DVec3::ZERO, DVec3::splat(0.1)],
        _ => [DVec3::ZERO, DVec3::splat(0.03)],
    }
}

/// Converts `model.glb` with `clip.glb`, through a manifest that has these further lines.
pub fn with_lines(model: &Gltf, clip: &Gltf, lines: &str) -> Result<Baked, Error> {
    let folder = Folder::new();
    folder.write("model.glb", model.glb());
    folder.write("clip.glb", clip.glb());
    try_bake(&Config::new(
        folder.write("m.toml", format!("model = 'model.glb'\nclips_from = 'clip.glb'\n{lines}")),
    ))
}

/// The same with no options, and no warning.
#[track_caller]
pub fn told_nothing(model: &Gltf, clip: &Gltf) -> Baked {
    with_lines(model, clip, "deny_warnings = true").unwrap()
}
