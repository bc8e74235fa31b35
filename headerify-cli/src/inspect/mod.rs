//! `headerify inspect`.

mod json;
pub mod material;
mod text;

use std::path::Path;

use headerify::internal::{Binding, ClipOrigin, RestPose};
use skin_runtime::{Material, Mesh};

use crate::failure::Failure;
use crate::model::{self, ModelArgs};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  headerify inspect hero.dae run.dae
  headerify inspect hero.toml --json";

/// List a model's joints, meshes, materials and clips, with sizes and errors
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Inspect {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    model: ModelArgs,
}

impl Inspect {
    pub fn run(self) -> Result<(), Failure> {
        let baked = model::bake(&self.model.config())?;
        let report = baked.with_model(|model| {
            if self.json {
                format!("{:#}\n", json::report(&baked, model))
            } else {
                text::Report { baked: &baked, model }.to_string()
            }
        });
        output::print(report.as_bytes())
    }
}

/// Each role of the humanoid map, with its joints' names.
fn humanoid<'a>(
    baked: &'a headerify::Baked,
    skeleton: &skin_runtime::Skeleton<'a>,
) -> Vec<(&'a str, Vec<&'a str>)> {
    let names: Vec<_> = skeleton.joints().map(|joint| skeleton.joint_name(joint)).collect();
    let named = |(role, joints): (_, &[usize])| (role, joints.iter().map(|&j| names[j]).collect());
    baked.humanoid_roles().map(named).collect()
}

/// How a clip was bound, as a word for programs, and the file whose rest pose it was retargeted from.
fn binding(origin: &ClipOrigin) -> (&'static str, Option<&Path>) {
    let file_of = |rest: RestPose| match rest {
        RestPose::OfClipFile => Some(origin.file.as_path()),
        RestPose::OfNamedRig => origin.rig.as_deref(),
    };
    match origin.binding {
        Binding::Own => ("own", None),
        Binding::SameRig => ("same-rig", None),
        Binding::ByName => ("by-name", None),
        Binding::Humanoid(rest) => ("retargeted-humanoid", file_of(rest)),
        Binding::Paired(rest) => ("retargeted-pairs", file_of(rest)),
    }
}

/// The names of the optional things that a mesh has.
fn extras(mesh: &Mesh<'_>) -> Vec<&'static str> {
    let all = [
        ("8 influences", mesh.extra_influences().is_some()),
        ("colors", mesh.colors().is_some()),
        ("second UVs", mesh.second_uvs().is_some()),
        ("tangents", mesh.tangents().is_some()),
        ("morphs", mesh.has_morphs()),
        ("shown and hidden by clips", mesh.has_visibility()),
    ];
    all.into_iter().filter_map(|(name, has)| has.then_some(name)).collect()
}

/// Each material that the meshes use, once.
pub fn materials<'a>(meshes: &[&Mesh<'a>]) -> Vec<&'a Material<'a>> {
    let mut seen = std::collections::HashSet::new();
    let used = meshes.iter().flat_map(|mesh| mesh.submeshes()).map(skin_runtime::Submesh::material);
    used.filter(|&material| seen.insert(std::ptr::from_ref(material))).collect()
}
