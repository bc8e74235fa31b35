//! The runtime's view of a baked model.

use std::cell::OnceCell;

use skin_runtime::{Clip, Event, Mesh, Model, Skeleton, Submesh, Texture, v1, v2};

use super::{Packed, PackedClip, PackedMesh, PackedSkeleton, material};

/// SampleLimit for the small arrays that a [`Model`] borrows, some of which borrow from the others.
#[derive(Default)]
struct ViewStorage<'a> {
    joints: OnceCell<Vec<v1::JointDef<'a>>>,
    morphs: OnceCell<Vec<v1::MorphDef<'a>>>,
    skeleton: OnceCell<Skeleton<'a>>,
    textures: OnceCell<Vec<Texture<'a>>>,
    materials: OnceCell<Vec<skin_runtime::Material<'a>>>,
    submeshes: OnceCell<Vec<Vec<Submesh<'a>>>>,
    levels: OnceCell<Vec<Vec<v2::LevelDef<'a>>>>,
    meshes: OnceCell<Vec<Mesh<'a>>>,
    mesh_list: OnceCell<Vec<&'a Mesh<'a>>>,
    events: OnceCell<Vec<Vec<(f32, Event<'a>)>>>,
    spans: OnceCell<Vec<Vec<v2::Span<'a>>>>,
    clips: OnceCell<Vec<Clip<'a>>>,
    clip_list: OnceCell<Vec<&'a Clip<'a>>>,
}

fn keep<T>(room: &OnceCell<Vec<T>>, items: impl Iterator<Item = T>) -> &[T] {
    room.get_or_init(|| items.collect())
}

impl PackedSkeleton {
    pub fn with_view<R>(&self, play: impl FnOnce(&Skeleton<'_>) -> R) -> R {
        play(self.view(&ViewStorage::default()))
    }

    fn view<'a>(&'a self, storage: &'a ViewStorage<'a>) -> &'a Skeleton<'a> {
        let joints = self.joints.iter().zip(0..);
        let joints =
            joints.map(|(joint, i)| v1::joint_def(i, &joint.name, joint.parent, joint.end));
        let morphs = self.morphs.iter().map(|m| v1::morph_def(&m.name, m.id, m.default_weight));
        let skeleton = v1::Skeleton {
            id: self.id,
            up: self.up,
            joints: keep(&storage.joints, joints),
            morphs: keep(&storage.morphs, morphs),
            rest: &self.rest,
            inverse_binds: &self.inverse_binds,
            extra_bones: &self.extra_bones,
            boxes: &self.boxes,
        };
        storage.skeleton.get_or_init(|| skeleton.build())
    }
}

impl Packed {
    pub fn with_model<R>(&self, play: impl FnOnce(&Model<'_>) -> R) -> R {
        play(&self.view(&ViewStorage::default()))
    }

    pub fn leak(self) -> Model<'static> {
        Box::leak(Box::new(self)).view(Box::leak(Box::default()))
    }

    fn view<'a>(&'a self, storage: &'a ViewStorage<'a>) -> Model<'a> {
        let textures =
            self.images.iter().map(|image| v1::texture(&image.name, image.bytes.as_deref()));
        let textures = keep(&storage.textures, textures);
        let materials =
            keep(&storage.materials, self.materials.iter().map(|m| material::view(m, textures)));
        let submeshes = self.meshes.iter().map(|mesh| {
            let parts = mesh.submeshes.iter();
            parts.map(|(part, m)| v1::submesh(part.start, part.end, &materials[*m])).collect()
        });
        let meshes = self.meshes.iter().zip(keep(&storage.submeshes, submeshes));
        let levels = self.meshes.iter().map(|mesh| {
            let levels = mesh.levels.iter();
            levels
                .map(|level| v2::level(level.error, level.indices.view(), &level.submesh_ends))
                .collect()
        });
        let meshes = meshes.zip(keep(&storage.levels, levels));
        let meshes = keep(
            &storage.meshes,
            meshes.map(|((mesh, parts), levels)| self.mesh_view(mesh, parts, levels)),
        );
        let events = (self.clips.iter())
            .map(|clip| clip.events.iter().map(|(time, name)| (*time, v1::event(name))).collect());
        let clips = self.clips.iter().zip(keep(&storage.events, events));
        let spans = self.clips.iter().map(|clip| {
            clip.spans
                .iter()
                .map(|span| v2::span(span.begin, span.end, v1::event(&span.name)))
                .collect()
        });
        let clips = clips.zip(keep(&storage.spans, spans));
        let clips = clips.map(|((clip, events), spans)| self.clip_view(clip, events, spans));
        let clips = keep(&storage.clips, clips);
        v1::model(
            self.skeleton.view(storage),
            keep(&storage.mesh_list, meshes.iter()),
            keep(&storage.clip_list, clips.iter()),
        )
    }

    fn mesh_view<'a>(
        &self,
        mesh: &'a PackedMesh,
        submeshes: &'a [Submesh<'a>],
        levels: &'a [v2::LevelDef<'a>],
    ) -> Mesh<'a> {
        v2::Mesh {
            name: &mesh.name,
            bone_count: self.skeleton.bone_count() as u32,
            morph_count: self.skeleton.morphs.len() as u32,
            vertices: &mesh.vertices,
            indices: mesh.indices.view(),
            submeshes,
            extra_influences: &mesh.extra_influences,
            colors: &mesh.colors,
            second_uvs: &mesh.second_uvs,
            tangents: &mesh.tangents,
            morph_starts: &mesh.morph_starts,
            morph_deltas: &mesh.morph_deltas,
            levels,
        }
        .build()
    }

    fn clip_view<'a>(
        &self,
        clip: &'a PackedClip,
        events: &'a [(f32, Event<'a>)],
        spans: &'a [v2::Span<'a>],
    ) -> Clip<'a> {
        skin_runtime::v2::Clip {
            name: &clip.name,
            skeleton: self.skeleton.id,
            duration: clip.duration,
            looping: clip.looping,
            additive: clip.additive,
            bounds: [clip.bounds.min, clip.bounds.max],
            events,
            spans,
            tracks: clip.tracks.view(),
        }
        .build()
    }
}
