//! Turns a scene into the arrays that the runtime plays, inside the error budget.

mod bones;
mod breakdown;
mod clip;
mod extent;
mod humanoid;
mod local;
pub mod material;
mod mesh;
mod packed;
mod rig;
mod skeleton;
mod view;

use std::path::Path;

use crate::Error;
use crate::cache::Cache;
use crate::diagnostic::{Log, Place};
use crate::plan::Plan;
use crate::scene::Scene;
use crate::settings::Settings;
use breakdown::{ErrorBreakdown, Errors};
pub use clip::Codec;
pub use humanoid::PackedHumanoid;
use mesh::InfluenceReducer;
pub use packed::{Packed, PackedClip, PackedMesh, PackedSkeleton};
use rig::Rig;

pub fn bake(
    mut scene: Scene,
    plan: Plan,
    settings: &Settings,
    codec: Codec,
    cache: &Cache,
    model: &Path,
    log: &mut Log,
) -> Result<Packed, Error> {
    let bones = bones::Bones::gather(&mut scene, model)?;
    let rig = Rig::new(&scene, bones, settings, model)?;
    let skeleton = rig.pack(&scene);

    let reducer = InfluenceReducer::new(&scene, &rig);
    let mut widths = reducer.narrow();
    let at_rest = ErrorBreakdown::of_skinning(&rig, &reducer, &mut widths, &[&rig.rest_bones]);
    let mut errors = Errors::default();
    errors.add("the rest pose".to_owned(), Place::file(model), at_rest);
    let baker = clip::Baker {
        scene: &scene,
        rig: &rig,
        skeleton: &skeleton,
        reducer: &reducer,
        widths: &widths,
        codec,
        cache,
    };
    let (clips, mut widths) = baker.bake_all(&plan.clips, &mut errors, log)?;
    errors.warn(rig.budget, log);
    if clips.is_empty() {
        reducer.widen_at_risk(&mut widths);
    }

    let mut packed =
        Packed { skeleton, clips, masks: plan.masks, budget: rig.budget, ..Packed::default() };
    if settings.keeps_meshes() {
        let key = cache.key("baked mesh").with_text_of(&(&scene.materials, &rig.rest_bones));
        let mut first_morph = 0;
        for ((source, bones), wide) in
            scene.meshes.into_iter().zip(&rig.bones.of_binds).zip(widths.0)
        {
            let options = mesh::Options { wide, tangents: settings.tangents, first_morph };
            first_morph += source.morphs.len() as u32;
            let key = key.clone().with(&source).with(bones).with_text_of(&options);
            let bake = || Ok(mesh::bake(source, &scene.materials, bones, &rig.rest_bones, options));
            packed.meshes.push(cache.get_or(&key, bake)?);
        }
        (packed.materials, packed.images) = (scene.materials, scene.images);
    }
    if settings.levels == Some(true) {
        let levels = packed.with_model(mesh::levels::bake);
        packed.meshes.iter_mut().zip(levels).for_each(|(mesh, levels)| mesh.levels = levels);
    }
    Ok(packed)
}
