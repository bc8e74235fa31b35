//! Writes a [`Rig`] as glTF.

use glam::DQuat;
use serde_json::json;

use super::{Gltf, Key, Rig, append, columns};

impl Rig {
    /// For a rig with no skew, whose turns between keys are under 180 degrees. Node `n` is bone `n`.
    pub fn gltf(&self) -> Gltf {
        let mut gltf = Gltf::new();
        for (index, bone) in self.bones.iter().enumerate() {
            let turn = |key: Key| {
                DQuat::from_axis_angle(bone.axis.normalize(), key.degrees.to_radians()).to_array()
            };
            let (shift, scale) = (bone.rest.shift.to_array(), bone.rest.scale.to_array());
            let name = format!("bone{index}");
            gltf.push("nodes", json!({ "name": name, "translation": shift, "rotation": turn(bone.rest), "scale": scale }));
            if let Some(parent) = bone.parent {
                append(&mut gltf.json["nodes"][parent]["children"], index.into());
            }
            let (times, keys): (Vec<_>, Vec<_>) = bone.keys.iter().copied().unzip();
            if !keys.is_empty() {
                let vectors =
                    |part: fn(&Key) -> [f64; 3]| keys.iter().map(part).collect::<Vec<_>>();
                gltf.animate(
                    (index, "translation"),
                    "LINEAR",
                    &times,
                    &vectors(|key| key.shift.into()),
                );
                gltf.animate((index, "scale"), "LINEAR", &times, &vectors(|key| key.scale.into()));
                gltf.animate(
                    (index, "rotation"),
                    "LINEAR",
                    &times,
                    &keys.into_iter().map(turn).collect::<Vec<_>>(),
                );
            }
        }
        gltf.push("meshes", json!({ "primitives": [{ "mode": 5 }] }));
        let bound =
            |&position: &[f64; 3]| self.bind_shape.transform_point3(position.into()).to_array();
        gltf.attribute("POSITION", &self.positions.iter().map(bound).collect::<Vec<_>>());
        gltf.attribute(
            "TEXCOORD_0",
            &(0..self.positions.len()).map(|at| [at as f64, 0.0]).collect::<Vec<_>>(),
        );
        for set in 0..self.weights.iter().map(Vec::len).max().unwrap_or(0).div_ceil(4) {
            let four = |pairs: &Vec<(i32, f64)>| {
                [0, 1, 2, 3].map(|at| pairs.get(4 * set + at).copied().unwrap_or_default())
            };
            let joints: Vec<_> =
                self.weights.iter().map(|pairs| four(pairs).map(|(bone, _)| bone as u16)).collect();
            let weights: Vec<_> =
                self.weights.iter().map(|pairs| four(pairs).map(|(_, weight)| weight)).collect();
            gltf.primitive()["attributes"][format!("JOINTS_{set}")] =
                gltf.accessor(5123, &joints).into();
            gltf.attribute(&format!("WEIGHTS_{set}"), &weights);
        }
        let binds = gltf
            .floats(&self.bones.iter().map(|bone| columns(bone.inverse_bind)).collect::<Vec<_>>());
        gltf.push("skins", json!({ "joints": (0..self.bones.len()).collect::<Vec<_>>(), "inverseBindMatrices": binds }));
        gltf.push("nodes", json!({ "name": "body", "mesh": 0, "skin": 0 }));
        gltf
    }
}
