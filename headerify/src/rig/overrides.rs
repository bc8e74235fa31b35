//! The user's retargeting settings.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::JointNames;
use super::humanoid::{Role, RoleMap};
use crate::diagnostic::{Error, Location, short};
use crate::read::common::Result;
use crate::scene::Scene;

#[derive(Clone, Debug, Default)]
pub struct Retargeting {
    /// For each input file.
    pub files: Vec<ClipSource>,
    /// The model's.
    pub roles: Roles,
    pub tables: Vec<RigTable>,
    /// The names of the clips that a manifest makes others from, which are needed even if dropped.
    pub sources: BTreeSet<String>,
}

/// The user's settings for one clip file.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct ClipSource {
    /// A file with a better rest pose for it, if it is of that rig.
    pub rig: Option<PathBuf>,
    /// Whether it is to be bound by name, whatever its rig.
    pub refuses_retargeting: bool,
}

/// A manifest's settings for one source rig.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct RigTable {
    pub file: PathBuf,
    pub roles: Roles,
    /// A joint of the model, and the rig's that it follows, if any.
    pub pairs: Vec<(JointName, Option<JointName>)>,
}

/// Roles of the humanoid map, each with its joints. A later entry replaces an earlier one.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Roles(pub Vec<(Role, Vec<JointName>)>);

#[derive(Clone, Debug, serde::Serialize)]
pub struct JointName {
    pub name: String,
    pub location: Location,
}

impl Retargeting {
    /// The manifest's tables for the rig in a file.
    pub fn tables_of(&self, file: &Path) -> Vec<&RigTable> {
        let own = identity(file);
        self.tables.iter().filter(|table| identity(&table.file) == own).collect()
    }
}

impl Roles {
    pub fn resolve(&self, scene: &Scene) -> Result<RoleMap> {
        let mut map = RoleMap::default();
        let known = LazyCell::new(|| JointNames::of(scene));
        for (role, names) in &self.0 {
            let mut joints = Vec::new();
            for name in names {
                let joint = name.find(&known)?;
                let other = map.role_of(joint).filter(|other| other != role);
                if let Some(other) = other.or(joints.contains(&joint).then_some(*role)) {
                    let cause = format!("`{}` is `{other}` already", short(&name.name));
                    return Err(Error::new(name.location.clone(), cause));
                }
                joints.push(joint);
            }
            map.set(*role, joints);
        }
        Ok(map)
    }
}

impl JointName {
    pub fn find(&self, joints: &JointNames<'_>) -> Result<usize> {
        joints.find(&self.name).map_err(|help| {
            Error::new(self.location.clone(), format!("there is no joint `{}`", short(&self.name)))
                .help(help)
        })
    }
}

/// The same for `run.dae` and `./run.dae`. A file that is not there is reported when it is read.
pub fn identity(file: &Path) -> PathBuf {
    file.canonicalize().unwrap_or_else(|_| file.to_owned())
}
