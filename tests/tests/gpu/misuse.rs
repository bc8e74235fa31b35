//! A programmer's mistake panics with a message that says what it was.

use skin_runtime::wgpu_31::{
    Characters, Crowd, GpuMesh, Library, Member, SkinnedVertices, Skinning,
};
use skin_runtime::{BoneMatrix, Mask, Model, Pose};

use crate::device::{DEFAULT, TIGHT, WEBGL2};
use crate::probe::Field;
use crate::rig::Rig;

// A game's engine keeps these wherever it likes.
const _: () = {
    const fn shareable<T: Send + Sync + std::fmt::Debug + 'static>() {}
    shareable::<(Skinning, GpuMesh, Characters, SkinnedVertices, Crowd, Library<'static>, Member)>(
    );
};

const HERE: BoneMatrix = BoneMatrix::IDENTITY;

/// A model of 21 joints, and no characters of it yet.
fn with_one(test: impl FnOnce(&Model<'_>, Characters)) {
    Rig::PLAIN
        .bake()
        .with_model(|model| test(model, Characters::new(&DEFAULT.skinning, model.skeleton())));
}

fn with_other(test: impl FnOnce(&Model<'_>)) {
    Rig { joints: 3, ..Rig::PLAIN }.bake().with_model(test);
}

fn draw(model: &Model<'_>, draw: impl FnOnce(&mut wgpu::RenderPass<'_>, &GpuMesh)) {
    let mesh = GpuMesh::new(&DEFAULT.skinning, model.meshes()[0]);
    DEFAULT.capture(Field::Position, 1, 0..1, |pass| draw(pass, &mesh));
}

#[test]
#[should_panic = "bind group 4 was asked for, but the device has 4"]
fn group_past_the_limit() {
    _ = Skinning::new(&DEFAULT.device, &DEFAULT.queue, 4);
}

#[test]
#[should_panic = "the pose is for another skeleton"]
fn pose_of_another_skeleton() {
    with_one(|_, mut characters| {
        with_other(|other| characters.push(&Pose::new(other.skeleton()), HERE))
    });
}

#[test]
#[should_panic = "a buffer of 2 bone matrices was given"]
fn too_few_bones() {
    with_one(|_, mut characters| characters.push_bones(&[HERE; 2], &[], HERE));
}

#[test]
#[should_panic = "is for a skeleton of 3 bones"]
fn mesh_of_another_skeleton() {
    with_one(|_, characters| {
        with_other(|other| draw(other, |pass, mesh| characters.draw(pass, mesh)))
    });
}

#[test]
#[should_panic = "submesh 2 was asked for"]
fn missing_submesh() {
    with_one(|model, characters| {
        draw(model, |pass, mesh| characters.draw_submesh(pass, mesh, 2, ..))
    });
}

#[test]
#[should_panic = "characters 0..1 were asked for, but there are 0"]
fn character_that_was_not_uploaded() {
    with_one(|model, characters| {
        draw(model, |pass, mesh| characters.draw_submesh(pass, mesh, 0, ..1))
    });
}

#[test]
#[should_panic = "but this device binds at most 65536"]
fn streams_past_a_binding() {
    let baked = Rig { triangles: 100, streams: true, ..Rig::PLAIN }.bake();
    baked.with_model(|model| _ = GpuMesh::new(&TIGHT.skinning, model.meshes()[0]));
}

#[test]
#[should_panic = "this device has no compute shaders"]
fn compute_skinning_without_compute() {
    with_other(|model| {
        _ = SkinnedVertices::new(
            &WEBGL2.skinning,
            &GpuMesh::new(&WEBGL2.skinning, model.meshes()[0]),
        );
    });
}

#[test]
#[should_panic = "character 0 was asked for, but there are 0"]
fn skinned_vertices_before_an_update() {
    with_other(|model| {
        let mesh = GpuMesh::new(&DEFAULT.skinning, model.meshes()[0]);
        _ = SkinnedVertices::new(&DEFAULT.skinning, &mesh).vertices(0);
    });
}

#[test]
#[should_panic = "clip `sway` is for another skeleton"]
fn clip_of_another_skeleton() {
    with_one(|model, _| {
        with_other(|other| _ = Library::new(model.skeleton()).add_clip(other.clips()[0]))
    });
}

#[test]
#[should_panic = "member 0 plays clips from another library"]
fn member_of_another_crowd() {
    with_other(|model| {
        let clip = Library::new(model.skeleton()).add_clip(model.clips()[0]);
        let mut crowd = Crowd::new(&WEBGL2.skinning, Library::new(model.skeleton()));
        WEBGL2.submit(|encoder| crowd.update(encoder, &[Member::new(HERE, clip, 0.0)]));
    });
}

#[test]
#[should_panic = "a member's clips and masks must all be from one library"]
fn layer_from_another_library() {
    with_other(|model| {
        let [ours, theirs] =
            [(); 2].map(|()| Library::new(model.skeleton()).add_clip(model.clips()[0]));
        _ = Member::new(HERE, ours, 0.0).blend(theirs, 0.0, 0.5);
    });
}

#[test]
#[should_panic = "the mask names a joint from another skeleton"]
fn mask_of_another_skeleton() {
    with_one(|model, _| {
        let mask = Mask::subtree(model.skeleton().joints().next().unwrap());
        with_other(|other| _ = Library::new(other.skeleton()).add_mask(&mask));
    });
}
