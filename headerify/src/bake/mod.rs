//! Bakes a scene into the blocks that the runtime plays, within the error budget.

mod avatar;
mod bones;
mod breakdown;
mod clip;
mod curves;
mod extent;
mod hit_shapes;
pub mod humanoid;
mod local;
mod lod_errors;
mod material;
mod mesh;
mod props;
mod rest;
mod skeleton;

use std::path::Path;

use skin_runtime::OwnedModel;
use skin_runtime::internal::{Baked, Section, Writer, assemble};

use crate::Error;
use crate::cache::Cache;
use crate::config::settings::Settings;
use crate::diagnostic::{Location, Log};
use crate::plan::Plan;
use crate::scene::{Scene, Target};
use breakdown::{ErrorBreakdown, Errors};
use curves::CurveTable;
pub use humanoid::PackedHumanoid;
use mesh::InfluenceReducer;
use props::JointOrder;
use rest::Rig;

/// The words of one item, as the cache keeps them.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Block(#[serde(with = "crate::cache::bulk")] Vec<u32>);

/// Renumbers `humanoid` to the baked skeleton's joints.
pub fn bake(
    mut scene: Scene,
    mut plan: Plan,
    humanoid: Option<&mut PackedHumanoid>,
    settings: &Settings,
    cache: &Cache,
    model: &Path,
    log: &mut Log,
) -> Result<OwnedModel, Error> {
    let roles: Vec<_> = humanoid
        .iter()
        .flat_map(|humanoid| &humanoid.roles)
        .flat_map(|role| role.1.clone())
        .collect();
    let order = JointOrder::apply(&mut scene, &roles, settings.space());
    plan.renumber_joints(&order.indices);
    let (map, anatomy) =
        humanoid.map(|humanoid| (humanoid.renumber(&order), &humanoid.anatomy)).unzip();
    let bones = bones::Bones::gather(&mut scene, model)?;
    let curves = CurveTable::new(&scene, &plan.clips, model)?;
    let rig = Rig::new(&scene, bones, order, curves, settings, model)?;

    let mut blocks = vec![(Section::Skeleton, rig.skeleton_block(&scene, anatomy))];
    let bare = file(&blocks);
    let reducer = InfluenceReducer::new(&scene, &rig);
    let mut widths = reducer.narrow();
    let at_rest = ErrorBreakdown::of_skinning(&rig, &reducer, &mut widths, &[&rig.rest_bones]);
    let mut errors = Errors::default();
    errors.add("the rest pose".to_owned(), Location::file(model), at_rest);
    let skeleton = bare.model().skeleton();
    let baker = clip::Baker {
        scene: &scene,
        rig: &rig,
        skeleton,
        reducer: &reducer,
        widths: &widths,
        cache,
    };
    let (clips, mut widths, ranges) = baker.bake_all(&plan.clips, &mut errors, log)?;
    blocks[0].1 = Writer::copy_of(skeleton.block())
        .with(Section::LodErrors, &ranges.lod_errors(&rig))
        .finish();
    errors.warn(rig.budget, log);
    if clips.is_empty() {
        reducer.widen_at_risk(&mut widths);
    }
    blocks.extend(clips.into_iter().map(|clip| (Section::Clip, clip.0)));
    blocks.extend(plan.masks.iter().map(|mask| (Section::Mask, rig.mask_block(mask))));
    blocks.extend(map.filter(|map| !map.is_empty()).map(|map| (Section::Humanoid, map)));

    if settings.keeps_meshes() {
        let weight_ranges = extent::weight_ranges(&scene);
        let materials =
            (0..scene.materials.len()).map(|index| material::block(&scene, index, &rig.curves));
        blocks.extend(materials.map(|block| (Section::Material, block)));
        blocks.extend(
            scene
                .images
                .into_iter()
                .map(|image| (Section::Texture, material::texture_block(image))),
        );
        let rest_bones = bytemuck::cast_slice(&rig.rest_bones);
        let key = cache.key("baked mesh").with(&scene.materials).with_bytes(rest_bones);
        for (index, (source, wide)) in scene.meshes.into_iter().zip(widths.0).enumerate() {
            let visibility = rig
                .curves
                .of_targets
                .get(&Target::Visibility(index))
                .map(|&row| rig.curves.track_of(row));
            let section = if source.is_hidden && visibility.is_none() {
                Section::HiddenMesh
            } else {
                Section::Mesh
            };
            let options = mesh::MeshOptions {
                wide,
                tangents: settings.tangents,
                of_binds: &rig.bones.of_binds[index],
                of_morphs: &rig.curves.of_morphs[index],
                morph_count: rig.curves.morph_count,
                weight_ranges: &weight_ranges[index],
                visibility: visibility
                    .map(|curve| [curve.id, curve.index, (!source.is_hidden).into()]),
            };
            let key = key.clone().with(&source).with(&options);
            let block = cache.get_or(&key, || {
                Ok(mesh::bake(source, &scene.materials, &rig.rest_bones, options))
            })?;
            blocks.push((section, block.0));
        }
    }
    if settings.levels == Some(true) {
        let whole = file(&blocks);
        let meshes = blocks.iter_mut().filter(|(section, _)| *section == Section::Mesh);
        meshes
            .zip(mesh::lod::bake(&whole.model(), cache)?)
            .for_each(|((_, block), with_lods)| *block = with_lods);
    }
    Ok(file(&blocks))
}

fn file(blocks: &[(Section, Vec<u32>)]) -> OwnedModel {
    let mut file = Writer::default();
    blocks.iter().for_each(|(section, words)| file.push(*section, words));
    assemble(file)
}
