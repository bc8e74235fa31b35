//! A model on the heap.

mod arena;

use alloc::collections::BTreeMap;
use core::fmt;

use crate::clip::Span;
use crate::format::Tracks;
use crate::material::{Map, Material, Texture};
use crate::mesh::LevelDef;
use crate::skeleton::{JointDef, MorphDef};
use crate::{Clip, Event, Indices, Mesh, Model, Skeleton, Submesh};
use arena::Arena;

/// A model that owns its data, and frees it when it is dropped. `headerify` makes one from a file
/// while a game runs.
///
/// Whatever plays its clips borrows it. An [`Animator`](crate::Animator) that is stored beside it can
/// play them by name with [`update_with`](crate::Animator::update_with), or be kept as an
/// [`AnimatorState`](crate::AnimatorState).
pub struct OwnedModel {
    /// It borrows from the arena.
    model: Model<'static>,
    _arena: Arena,
}

impl OwnedModel {
    /// Copies a model.
    #[must_use]
    pub fn new(model: &Model<'_>) -> Self {
        let (mut arena, mut shared) = (Arena::default(), Shared::default());
        let model = Model {
            skeleton: skeleton(&mut arena, model.skeleton),
            meshes: arena.map(model.meshes, |arena, mesh| shared.mesh(arena, mesh)),
            clips: arena.map(model.clips, |arena, each| clip(arena, each)),
        };
        Self { model, _arena: arena }
    }

    /// Lends its skeleton, meshes and clips. It costs nothing.
    #[must_use]
    pub const fn model(&self) -> Model<'_> {
        self.model
    }
}

impl Clone for OwnedModel {
    fn clone(&self) -> Self {
        Self::new(&self.model())
    }
}

impl fmt::Debug for OwnedModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("OwnedModel").field(&self.model()).finish()
    }
}

fn tracks(arena: &mut Arena, tracks: Tracks<'_>) -> Tracks<'static> {
    match tracks {
        Tracks::Keys(words) => Tracks::Keys(arena.aligned(words)),
        Tracks::Windows(words) => Tracks::Windows(arena.aligned(words)),
    }
}

fn indices(arena: &mut Arena, indices: Indices<'_>) -> Indices<'static> {
    match indices {
        Indices::U16(indices) => Indices::U16(arena.copy(indices)),
        Indices::U32(indices) => Indices::U32(arena.copy(indices)),
    }
}

fn skeleton(arena: &mut Arena, from: &Skeleton<'_>) -> &'static Skeleton<'static> {
    let skeleton =
        Skeleton {
            id: from.id,
            up: from.up,
            joints: arena.map(from.joints, |arena, &JointDef { name, parent, end }| JointDef {
                name: arena.text(name),
                parent,
                end,
            }),
            morphs: arena.map(from.morphs, |arena, &MorphDef { name, id, default_weight }| {
                MorphDef { name: arena.text(name), id, default_weight }
            }),
            rest: tracks(arena, from.rest),
            inverse_binds: arena.aligned(from.inverse_binds),
            extra_bones: arena.copy(from.extra_bones),
            boxes: arena.copy(from.boxes),
        };
    arena.one(skeleton)
}

fn clip(arena: &mut Arena, from: &Clip<'_>) -> &'static Clip<'static> {
    let event = |arena: &mut Arena, event: Event<'_>| Event { name: arena.text(event.name) };
    let clip = Clip {
        name: arena.text(from.name),
        skeleton: from.skeleton,
        duration: from.duration,
        looping: from.looping,
        additive: from.additive,
        bounds: from.bounds,
        events: arena.map(from.events, |arena, &(time, name)| (time, event(arena, name))),
        spans: arena.map(from.spans, |arena, span| Span {
            begin: span.begin,
            end: span.end,
            event: event(arena, span.event),
        }),
        tracks: tracks(arena, from.tracks),
    };
    arena.one(clip)
}

/// Copies by their originals' addresses, so that what meshes share stays shared.
#[derive(Default)]
struct Shared {
    materials: BTreeMap<usize, &'static Material<'static>>,
    textures: BTreeMap<usize, &'static Texture<'static>>,
}

impl Shared {
    fn mesh(&mut self, arena: &mut Arena, from: &Mesh<'_>) -> &'static Mesh<'static> {
        let mesh = Mesh {
            name: arena.text(from.name),
            bone_count: from.bone_count,
            morph_count: from.morph_count,
            vertices: arena.aligned(from.vertices),
            indices: indices(arena, from.indices),
            levels: arena.map(from.levels, |arena, level| LevelDef {
                error: level.error,
                indices: indices(arena, level.indices),
                submesh_ends: arena.copy(level.submesh_ends),
            }),
            submeshes: arena.map(
                from.submeshes,
                |arena, &Submesh { first_index, end_index, material }| Submesh {
                    first_index,
                    end_index,
                    material: self.material(arena, material),
                },
            ),
            extra_influences: arena.copy(from.extra_influences),
            colors: arena.copy(from.colors),
            second_uvs: arena.copy(from.second_uvs),
            tangents: arena.copy(from.tangents),
            morph_starts: arena.copy(from.morph_starts),
            morph_deltas: arena.copy(from.morph_deltas),
        };
        arena.one(mesh)
    }

    fn material(&mut self, arena: &mut Arena, from: &Material<'_>) -> &'static Material<'static> {
        self.materials.entry(core::ptr::from_ref(from).addr()).or_insert_with(|| {
            let material = Material {
                name: arena.text(from.name),
                shading: from.shading,
                ambient: from.ambient,
                diffuse: from.diffuse,
                specular: from.specular,
                shininess: from.shininess,
                base_color: from.base_color,
                metallic: from.metallic,
                roughness: from.roughness,
                emission: from.emission,
                normal_scale: from.normal_scale,
                occlusion_strength: from.occlusion_strength,
                opacity: from.opacity,
                alpha_mode: from.alpha_mode,
                alpha_cutoff: from.alpha_cutoff,
                double_sided: from.double_sided,
                maps: from
                    .maps
                    .each_ref()
                    .map(|each| Some(map(arena, &mut self.textures, each.as_ref()?))),
            };
            arena.one(material)
        })
    }
}

fn map(
    arena: &mut Arena,
    textures: &mut BTreeMap<usize, &'static Texture<'static>>,
    from: &Map<'_>,
) -> Map<'static> {
    let texture = textures.entry(core::ptr::from_ref(from.texture).addr()).or_insert_with(|| {
        let Texture { name, bytes } = *from.texture;
        let texture =
            Texture { name: arena.text(name), bytes: bytes.map(|bytes| arena.copy(bytes)) };
        arena.one(texture)
    });
    Map {
        kind: from.kind,
        texture,
        channel: from.channel,
        is_inverted: from.is_inverted,
        uv_set: from.uv_set,
        uv_transform: from.uv_transform,
        wrap: from.wrap,
        mag_filter: from.mag_filter,
        min_filter: from.min_filter,
        mipmap_filter: from.mipmap_filter,
    }
}
