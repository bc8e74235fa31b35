//! What the user says about retargeting.

use std::path::{Path, PathBuf};

use super::humanoid::{Map, Role};
use crate::diagnostic::{Error, Place, nearest, short};
use crate::import::Result;
use crate::scene::Scene;

#[derive(Clone, Debug, Default)]
pub struct Retargeting {
    /// For each input file, the file of the rig that its clips were made for.
    pub rigs: Vec<Option<PathBuf>>,
    /// The model's.
    pub roles: Roles,
    pub tables: Vec<RigTable>,
    /// The names of the clips that a manifest makes others from, which are needed even if dropped.
    pub sources: Vec<String>,
}

/// What a manifest says of one rig that clips were made for.
#[derive(Clone, Debug, Default)]
pub struct RigTable {
    pub file: PathBuf,
    pub roles: Roles,
    /// A joint of the model, and the rig's that it follows, if any.
    pub pairs: Vec<(JointName, Option<JointName>)>,
}

/// Roles of the humanoid map, each with its joints. A later entry replaces an earlier one.
#[derive(Clone, Debug, Default)]
pub struct Roles(pub Vec<(Role, Vec<JointName>)>);

#[derive(Clone, Debug)]
pub struct JointName {
    pub name: String,
    pub place: Place,
}

impl Roles {
    pub fn resolve(&self, scene: &Scene) -> Result<Map> {
        let mut map = Map::default();
        for (role, names) in &self.0 {
            let mut joints = Vec::new();
            for name in names {
                let joint = name.find(scene)?;
                let other = map.role_of(joint).filter(|other| other != role);
                if let Some(other) = other.or(joints.contains(&joint).then_some(*role)) {
                    let cause = format!("`{}` is `{other}` already", short(&name.name));
                    return Err(Error::new(name.place.clone(), cause));
                }
                joints.push(joint);
            }
            map.set(*role, joints);
        }
        Ok(map)
    }
}

impl JointName {
    /// The joint of that name, with or without its namespace.
    pub fn find(&self, scene: &Scene) -> Result<usize> {
        let names = scene.joints.iter().map(|joint| joint.name.as_str());
        let is_bare = |name: &str| name.rsplit([':', '|']).next() == Some(&self.name);
        let exact = names.clone().position(|name| name == self.name);
        exact.or_else(|| names.clone().position(is_bare)).ok_or_else(|| {
            Error::new(self.place.clone(), format!("there is no joint `{}`", short(&self.name)))
                .help(nearest(&self.name, names))
        })
    }
}

/// The same for `run.dae` and `./run.dae`. A file that is not there is reported when it is read.
pub fn identity(file: &Path) -> PathBuf {
    file.canonicalize().unwrap_or_else(|_| file.to_owned())
}
