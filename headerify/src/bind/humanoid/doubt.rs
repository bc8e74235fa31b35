//! Why a skeleton could not be mapped, and what a manifest should say about it.

use std::path::Path;

use super::role::{Map, Role};
use crate::diagnostic::{Error, Place, short};
use crate::scene::Scene;

#[derive(Clone, Debug)]
pub struct Ambiguity {
    pub cause: String,
    /// The roles to set, each with a likely joint if there is one.
    pub guesses: Vec<(Role, Option<usize>)>,
}

impl Ambiguity {
    /// Several joints fit one role.
    pub fn between(scene: &Scene, role: Role, joints: &[usize]) -> Self {
        let cause = format!("{} could each be `{role}`", list(scene, joints));
        Self { cause, guesses: vec![(role, joints.first().copied())] }
    }

    /// `None` if the map has every role that a humanoid needs.
    pub fn of_missing(map: &Map) -> Option<Self> {
        let missing = Role::all().filter(|&role| role.is_required() && map.joint(role).is_none());
        // The hips follow from the limbs.
        let missing: Vec<_> = missing.collect();
        let limbs: Vec<_> = missing.iter().copied().filter(|role| role.side.is_some()).collect();
        let missing = if limbs.is_empty() { missing } else { limbs };
        let more = if missing.len() > 1 { " and others" } else { "" };
        let cause = format!("no joint is plainly `{}`{more}", missing.first()?);
        Some(Self { cause, guesses: missing.into_iter().map(|role| (role, None)).collect() })
    }

    /// Whether it is a choice between joints, which only a humanoid offers.
    pub fn has_guess(&self) -> bool {
        self.guesses.iter().any(|(_, joint)| joint.is_some())
    }

    /// `table` is the manifest's table for this skeleton's map, and `rig` the one that takes `pairs`.
    pub fn error(&self, scene: &Scene, file: &Path, table: &str, rig: Option<&str>) -> Error {
        let line = |&(role, joint): &(Role, Option<usize>)| {
            format!("{role} = {}", quoted(joint.map_or("JOINT", |joint| &scene.joints[joint].name)))
        };
        let mut lines = Vec::new();
        if !self.guesses.is_empty() {
            lines.push(format!("[{table}]"));
            lines.extend(self.guesses.iter().map(line));
        }
        if let Some(rig) = rig.filter(|_| !self.has_guess()) {
            lines.push("# For an animal, pair the model's joints with the rig's:".to_owned());
            lines.extend([format!("[{rig}.pairs]"), "MODEL_JOINT = \"RIG_JOINT\"".to_owned()]);
        }
        let help = "name the joints in a manifest; `headerify inspect` lists them";
        Error::new(Place::file(file), format!("the humanoid map is in doubt: {}", self.cause))
            .help((!lines.is_empty()).then(|| help.to_owned()))
            .example(lines)
    }
}

/// A few joints' names, for a message.
pub fn list(scene: &Scene, joints: &[usize]) -> String {
    let names = joints.iter().take(4).map(|&j| format!("`{}`", short(&scene.joints[j].name)));
    names.collect::<Vec<_>>().join(" and ")
}

/// As a TOML string.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
