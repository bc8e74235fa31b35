//! Turns a scene into the arrays that the runtime plays, inside the error budget.

mod bones;
mod clip;
mod extent;
mod humanoid;
mod local;
pub mod material;
mod mesh;
mod packed;
mod rig;
mod view;

use std::path::Path;

use crate::diagnostic::{Log, Place};
use crate::plan::Plan;
use crate::scene::Scene;
use crate::settings::Settings;
use crate::{Error, WarningKind};
pub use humanoid::PackedHumanoid;
use mesh::Thinning;
pub use packed::{Packed, PackedClip, PackedMesh, PackedSkeleton};
use rig::Rig;

pub fn bake(
    mut scene: Scene,
    plan: Plan,
    settings: &Settings,
    model: &Path,
    log: &mut Log,
) -> Result<Packed, Error> {
    let bones = bones::Bones::gather(&mut scene, model)?;
    let rig = Rig::new(&scene, bones, settings, model)?;
    let skeleton = rig.pack(&scene);

    let mut thinning = Thinning::new(&scene, &rig);
    let at_rest = thinning.error_in(std::iter::once(&rig.rest_bones[..]));
    if at_rest > rig.budget {
        let message =
            over_budget("with eight influences a vertex, the rest pose", at_rest, rig.budget);
        log.warn(WarningKind::OverBudget, model, || (Place::file(model), message));
    }
    let clips = clip::bake_all(&scene, &rig, &skeleton, &plan.clips, &mut thinning, log)?;
    let wide = thinning.finish(!clips.is_empty());

    let mut packed =
        Packed { skeleton, clips, masks: plan.masks, budget: rig.budget, ..Packed::default() };
    if settings.keeps_meshes() {
        let mut first_morph = 0;
        for ((source, bones), wide) in scene.meshes.into_iter().zip(&rig.bones.of_binds).zip(wide) {
            let options = mesh::Options { wide, tangents: settings.tangents, first_morph };
            first_morph += source.morphs.len() as u32;
            packed.meshes.push(mesh::bake(
                source,
                &scene.materials,
                bones,
                &rig.rest_bones,
                options,
            ));
        }
        (packed.materials, packed.images) = (scene.materials, scene.images);
    }
    if settings.levels == Some(true) {
        let levels = packed.with_model(mesh::levels::bake);
        packed.meshes.iter_mut().zip(levels).for_each(|(mesh, levels)| mesh.levels = levels);
    }
    Ok(packed)
}

fn over_budget(what: &str, error: f32, budget: f32) -> String {
    format!(
        "{what} is off by up to {error:.3e}, and the error budget is {budget:.3e}; raise `max_error` to accept that"
    )
}
