//! Why a skeleton could not be mapped, and what a manifest should say about it.

use std::path::Path;

use crate::diagnostic::{Error, Location, short};
use crate::scene::Scene;
use crate::scene::role::{Part, Role, RoleMap};

#[derive(Clone, Debug)]
pub struct Ambiguity {
    pub cause: String,
    /// The roles to set, each with a likely joint if there is one.
    pub guesses: Vec<(Role, Option<usize>)>,
}

impl Ambiguity {
    /// An ambiguity that no entry in a humanoid map would fix.
    pub fn new(cause: String) -> Self {
        Self { cause, guesses: Vec::new() }
    }

    /// Several joints fit one role.
    pub fn between(scene: &Scene, role: Role, joints: &[usize]) -> Self {
        let cause = format!("{} could each be `{role}`", list(scene, joints));
        Self { cause, guesses: vec![(role, joints.first().copied())] }
    }

    /// `None` if the map has every role that a humanoid needs.
    pub fn of_missing(map: &RoleMap) -> Option<Self> {
        let is_missing = |&role: &Role| {
            let limb = [Part::ARM, Part::LEG].into_iter().find(|parts| parts.contains(&role.part));
            let top = Role { part: limb.map_or(role.part, |parts| parts[0]), ..role };
            top.is_required() && map.joint(top).is_none() && !map.is_settled(role)
        };
        let missing = Role::all().filter(is_missing);
        // The hips can be derived from the limbs.
        let missing: Vec<_> = missing.collect();
        let limbs: Vec<_> = missing.iter().copied().filter(|role| role.side.is_some()).collect();
        let missing = if limbs.is_empty() { missing } else { limbs };
        let more = if missing.len() > 1 { " and others" } else { "" };
        let cause = format!("no joint is plainly `{}`{more}", missing.first()?);
        Some(Self { cause, guesses: missing.into_iter().map(|role| (role, None)).collect() })
    }

    /// Whether it is a choice between joints, which happens only in a humanoid.
    pub fn has_guess(&self) -> bool {
        self.guesses.iter().any(|(_, joint)| joint.is_some())
    }

    /// `table` is the manifest's table for this skeleton's map.
    pub fn error(&self, scene: &Scene, file: &Path, table: &str) -> Error {
        let (lines, help) = (
            self.lines(scene, table),
            "name the joints in a manifest; `headerify inspect` lists them",
        );
        Error::new(Location::file(file), format!("the humanoid map is in doubt: {}", self.cause))
            .help((!lines.is_empty()).then(|| help.to_owned()))
            .example(lines)
    }

    /// The lines of a manifest that would settle it.
    pub fn lines(&self, scene: &Scene, table: &str) -> Vec<String> {
        let line = |&(role, joint): &(Role, Option<usize>)| {
            format!("{role} = {}", quoted(joint.map_or("JOINT", |joint| &scene.joints[joint].name)))
        };
        let heading = (!self.guesses.is_empty()).then(|| format!("[{table}]"));
        heading.into_iter().chain(self.guesses.iter().map(line)).collect()
    }
}

/// A few joints' names, for a message.
pub fn list(scene: &Scene, joints: &[usize]) -> String {
    let names = joints.iter().take(4).map(|&j| format!("`{}`", short(&scene.joints[j].name)));
    match &names.collect::<Vec<_>>()[..] {
        [some @ .., last] if !some.is_empty() => format!("{} and {last}", some.join(", ")),
        names => names.concat(),
    }
}

/// As a TOML string.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
