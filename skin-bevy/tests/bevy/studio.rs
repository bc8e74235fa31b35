//! Bevy's renderer with no window.

use std::sync::mpsc;
use std::time::Duration;

use bevy::asset::RenderAssetUsages;
use bevy::camera::RenderTarget;
use bevy::log::LogPlugin;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use skin_bevy::{CharacterPose, CompiledModels, SkinPlugin};
use skin_runtime::{BoneMatrix, Model, SkinnedVertex};

pub struct Studio {
    pub app: App,
    target: Handle<Image>,
}

impl Studio {
    /// Frames last a thirtieth of a second. `scene` must spawn a camera at the start.
    pub fn new(scene: impl Plugin) -> Self {
        let window = WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        };
        let plugins = DefaultPlugins
            .set(window)
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, SkinPlugin, scene))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 30));
        let image = Image::new_target_texture(640, 400, TextureFormat::Rgba8UnormSrgb, None);
        let target = app.world_mut().resource_mut::<Assets<Image>>().add(image);
        let to_image = RenderTarget::from(target.clone());
        app.add_systems(PostStartup, move |camera: Single<&mut RenderTarget, With<Camera>>| {
            *camera.into_inner() = to_image.clone();
        });
        app.finish();
        app.cleanup();
        Self { app, target }
    }

    pub fn run(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.app.update());
    }

    /// Stops the clock, and puts plain meshes that the CPU skinned in the character's place.
    /// The pictures are left in `target/tmp`.
    pub fn assert_drawn_as_on_the_cpu(
        &mut self,
        name: &str,
        character: Entity,
        model: &Model<'static>,
    ) {
        self.app.world_mut().resource_mut::<Time<Virtual>>().pause();
        while !self.app.world().resource::<CompiledModels>().is_ready(model) {
            self.run(1);
        }
        let by_bevy = self.picture(name);

        let world = self.app.world_mut();
        let children = world.get::<Children>(character).unwrap().to_vec();
        let mut materials = Vec::new();
        for child in children {
            if let Some(material) = world.get::<MeshMaterial3d<StandardMaterial>>(child).cloned() {
                materials.push(material);
                world.entity_mut(child).insert(Visibility::Hidden);
            }
        }
        let without = self.picture(&format!("{name}-hidden"));

        let world = self.app.world_mut();
        let meshes = skinned_on_the_cpu(model, world.get::<CharacterPose>(character).unwrap());
        assert_eq!(meshes.len(), materials.len());
        for (mesh, material) in meshes.into_iter().zip(materials) {
            let mesh = world.resource_mut::<Assets<Mesh>>().add(mesh);
            world.spawn((Mesh3d(mesh), material, ChildOf(character)));
        }
        let by_cpu = self.picture(&format!("{name}-cpu"));

        let (area, wrong) = (differing(&by_cpu, &without), differing(&by_cpu, &by_bevy));
        println!("{name}: {wrong} of {area} pixels differ");
        assert!(area > 1000 && wrong * 200 < area, "{name}: {wrong} of {area} pixels differ");
    }

    /// Three bytes a pixel, in rows of 640.
    pub fn picture(&mut self, name: &str) -> Vec<u8> {
        // New meshes and pipelines take a few frames to show.
        self.run(5);
        let (sender, receiver) = mpsc::channel();
        self.app.world_mut().spawn(Screenshot::image(self.target.clone())).observe(
            move |captured: On<ScreenshotCaptured>| sender.send(captured.image.clone()).unwrap(),
        );
        let image = (0..1000).find_map(|_| {
            self.app.update();
            receiver.try_recv().ok()
        });
        let image = image.expect("no picture came").try_into_dynamic().unwrap().into_rgb8();
        image.save(format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR"))).unwrap();
        image.into_raw()
    }
}

/// One for each submesh.
fn skinned_on_the_cpu(model: &Model, pose: &CharacterPose) -> Vec<Mesh> {
    let mut bones = vec![BoneMatrix::IDENTITY; model.skeleton().bone_count()];
    pose.bone_matrices(&mut bones);
    let mut meshes = Vec::new();
    for source in model.meshes() {
        let mut vertices = vec![SkinnedVertex::default(); source.vertex_count()];
        source.skin(&bones, pose.morph_weights(), &mut vertices);
        let (positions, normals): (Vec<_>, Vec<_>) =
            vertices.iter().map(|vertex| (vertex.position, vertex.normal)).unzip();
        let uvs: Vec<_> = source.vertices().iter().map(|vertex| vertex.uv()).collect();
        let whole = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs);
        for range in source.submeshes().iter().map(|submesh| submesh.indices()) {
            let indices = source.indices().iter().skip(range.start as usize).take(range.len());
            meshes.push(whole.clone().with_inserted_indices(Indices::U32(indices.collect())));
        }
    }
    meshes
}

/// How many pixels differ plainly.
fn differing(first: &[u8], second: &[u8]) -> usize {
    let pairs = first.chunks(3).zip(second.chunks(3));
    pairs.filter(|(a, b)| a.iter().zip(*b).any(|(a, &b)| a.abs_diff(b) > 8)).count()
}
