//! Writes any model as a file.
//!
//! A block is copied whole, so a new section needs nothing here. The other code handles formats 1
//! and 2, the arrays that `literals` keeps outside their block, and the links, which depend on the
//! file.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::FileWords;
use crate::asset::block::Section;
use crate::asset::clip::{ClipInfo, EventRow};
use crate::asset::curve::{CurveDef, CurveRow};
use crate::asset::joint::{JointDef, JointRow};
use crate::asset::layout::Identity;
use crate::asset::mesh::MeshInfo;
use crate::asset::skeleton::SkeletonInfo;
use crate::asset::writer::Writer;
use crate::codec::Tracks;
use crate::material::rows::{MapRow, MaterialInfo};
use crate::{Clip, Indices, Mask, Material, Mesh, Model, Skeleton, Texture};

pub fn file(model: &Model<'_>, hidden_meshes: &[&Mesh<'_>]) -> FileWords {
    let (mut materials, mut textures) = (Distinct::default(), Distinct::default());
    let mut blocks = alloc::vec![(Section::Skeleton, skeleton(model.skeleton))];
    blocks.extend(model.clips.iter().map(|each| (Section::Clip, clip(each, model.skeleton))));
    blocks.extend(
        model.masks.iter().map(|(name, each)| (Section::Mask, mask(name, each, model.skeleton))),
    );
    for (section, meshes) in [(Section::Mesh, model.meshes), (Section::HiddenMesh, hidden_meshes)] {
        blocks.extend(meshes.iter().map(|each| (section, mesh(each, &mut materials))));
    }
    blocks.extend(
        materials.items.iter().map(|each| (Section::Material, material(each, &mut textures))),
    );
    blocks.extend(textures.items.iter().map(|each| (Section::Texture, texture(each))));

    let mut file =
        Writer::default().with(Section::Humanoid, model.humanoid.map_or(&[][..], |map| map.words));
    blocks.iter().for_each(|(section, words)| file.push(*section, words));
    FileWords::write(file)
}

/// Indexes items by their addresses, so that what meshes share stays shared.
struct Distinct<'a, T> {
    items: Vec<&'a T>,
    indices: BTreeMap<usize, u32>,
}

impl<T> Default for Distinct<'_, T> {
    fn default() -> Self {
        Self { items: Vec::new(), indices: BTreeMap::new() }
    }
}

impl<'a, T> Distinct<'a, T> {
    fn index_of(&mut self, item: &'a T) -> u32 {
        *self.indices.entry(core::ptr::from_ref(item).addr()).or_insert_with(|| {
            self.items.push(item);
            self.items.len() as u32 - 1
        })
    }
}

fn skeleton(from: &Skeleton<'_>) -> Vec<u32> {
    if !from.block.is_empty() {
        return from.block.0.to_vec();
    }
    let info = SkeletonInfo {
        identity: from.layout.identity(),
        up: from.up.into(),
        morph_count: from.morph_count as u32,
        error_budget: 0.0,
        is_dual_quat: 0,
    };
    let joint = |name, &JointDef { parent, end, .. }: &JointDef<'_>| JointRow { name, parent, end };
    let morph = |name, &CurveDef { id, default, .. }: &CurveDef<'_>| CurveRow {
        name,
        id,
        default,
        kind: 0,
        namesakes: 0,
    };
    Writer::default()
        .with_rows(Section::Info, [info])
        .with_named_rows(Section::Joints, from.joints.iter().map(|own| (own.name, own)), joint)
        .with_named_rows(Section::Curves, from.curves.iter().map(|own| (own.name, own)), morph)
        .with(Section::Tracks, from.rest.words())
        .with(Section::InverseBinds, from.inverse_binds)
        .with(Section::ExtraBones, from.extra_bones)
        .with(Section::Boxes, from.boxes)
        .finish()
}

fn clip(from: &Clip<'_>, skeleton: &Skeleton<'_>) -> Vec<u32> {
    if !from.block.is_empty() {
        return from.block.0.to_vec();
    }
    let props = if from.layout.id == skeleton.layout.id { 0 } else { skeleton.layout.props.len() };
    let info = ClipInfo {
        identity: Identity {
            len: (skeleton.joint_count() - props) as u16,
            ..from.layout.identity()
        },
        duration: from.duration,
        is_looping: from.looping.into(),
        is_additive: from.additive.into(),
        is_windowed: matches!(from.tracks, Tracks::Windows(_)).into(),
        bounds: [from.bounds.min, from.bounds.max],
        ..ClipInfo::default()
    };
    let events = from.events().map(|(time, event)| (event.name(), [time; 2]));
    let spans = from.spans().map(|(times, event)| (event.name(), [times.start, times.end]));
    Writer::named(from.name)
        .with_rows(Section::Info, [info])
        .with_named_rows(Section::Events, events, |name, times| EventRow { name, times })
        .with_named_rows(Section::Spans, spans, |name, times| EventRow { name, times })
        .with(Section::Tracks, from.tracks.words())
        .finish()
}

fn mask(name: &str, from: &Mask<'_>, skeleton: &Skeleton<'_>) -> Vec<u32> {
    let block = Writer::named(name);
    match from.plain_roots() {
        Some(roots) => block
            .with_rows(Section::Roots, roots.iter().map(|&root| skeleton.index_of(root) as u32)),
        None => block.with_rows(
            Section::Weights,
            (0..skeleton.joint_count()).map(|joint| from.weight_in(skeleton, joint)),
        ),
    }
    .finish()
}

fn mesh<'a>(from: &Mesh<'a>, materials: &mut Distinct<'a, Material<'a>>) -> Vec<u32> {
    let has_wide_indices = matches!(from.indices, Indices::U32(_)).into();
    let info =
        MeshInfo { bone_count: from.bone_count, morph_count: from.morph_count, has_wide_indices };
    let (submeshes, levels) = (from.submeshes.iter(), from.levels.iter());
    let block = if from.block.is_empty() {
        Writer::named(from.name).with_rows(Section::Info, [info])
    } else {
        Writer::copy_of(from.block)
    };
    block
        .with(Section::Vertices, from.vertices)
        .with(Section::Indices, from.indices.as_bytes())
        .with(Section::ExtraInfluences, from.extra_influences)
        .with(Section::Colors, from.colors)
        .with(Section::SecondUvs, from.second_uvs)
        .with(Section::Tangents, from.tangents)
        .with(Section::MorphStarts, from.morph_starts)
        .with(Section::MorphDeltas, from.morph_deltas)
        .with_rows(Section::SubmeshEnds, submeshes.clone().map(|submesh| submesh.end_index))
        .with_rows(Section::Links, submeshes.map(|submesh| materials.index_of(submesh.material)))
        .with_rows(Section::LevelErrors, levels.clone().map(|level| level.error))
        .with_rows(Section::LevelEnds, levels.clone().flat_map(|level| level.submesh_ends).copied())
        .with_rows(
            Section::LevelIndices,
            levels.flat_map(|level| level.indices.as_bytes()).copied(),
        )
        .finish()
}

fn material<'a>(from: &Material<'a>, textures: &mut Distinct<'a, Texture<'a>>) -> Vec<u32> {
    let info = MaterialInfo {
        shading: from.shading as u8,
        alpha_mode: from.alpha_mode as u8,
        states_alpha_mode: from.states_alpha_mode.into(),
        double_sided: from.double_sided.into(),
    };
    let block = if from.block.is_empty() {
        Writer::named(from.name)
            .with_rows(Section::Info, [info])
            .with_rows(Section::Factors, [from.factors])
    } else {
        Writer::copy_of(from.block)
    };
    block
        .with_rows(Section::Maps, from.maps().map(|map| MapRow::of(&map)))
        .with_rows(Section::Links, from.maps().map(|map| textures.index_of(map.texture())))
        .finish()
}

fn texture(from: &Texture<'_>) -> Vec<u32> {
    if !from.block.is_empty() {
        return from.block.0.to_vec();
    }
    Writer::named(from.name).with(Section::Image, from.bytes.unwrap_or_default()).finish()
}
