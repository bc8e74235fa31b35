//! The same crowd, in each of the two ways.

use std::path::Path;

use bevy::animation::AnimationPlugin;
use bevy::asset::LoadState;
use bevy::camera::RenderTargetInfo;
use bevy::gltf::GltfPlugin;
use bevy::image::{CompressedImageFormatSupport, CompressedImageFormats};
use bevy::prelude::*;
use bevy::world_serialization::WorldSerializationPlugin;
use skin_bevy::{Animator, Character, LodSettings, SkinPlugin};
use skin_runtime::{Clip, Mask, Model, Playhead};

use crate::{fail, frame};

pub const COUNT: usize = 1000;

pub struct Crowd {
    pub app: App,
    pub members: Vec<Entity>,
}

#[derive(Component)]
struct Member;

impl Crowd {
    pub fn ours(
        model: &Model<'static>,
        clips: [&'static Clip<'static>; 2],
        lod: LodSettings,
    ) -> Self {
        let mut app = frame::new_app(Path::new("."));
        app.add_plugins(SkinPlugin).insert_resource(lod).finish();
        let mut crowd = Self::spawn(app, Character::new(model), clips[0]);
        for (index, &member) in crowd.members.iter().enumerate() {
            let mut animator = Animator::new([Mask::ALL; 2]);
            for (layer, clip) in clips.into_iter().enumerate() {
                let playhead = Playhead::new(clip).with_looping(true);
                animator[layer].play(playhead.with_time(start(index + layer, clip)), 0.0);
            }
            animator[1].set_weight(0.5);
            crowd.app.world_mut().entity_mut(member).insert(animator);
        }
        crowd
    }

    pub fn bevys(file: &Path, clips: [&Clip; 2]) -> Self {
        let mut app = frame::new_app(file.parent().unwrap());
        app.insert_resource(CompressedImageFormatSupport(CompressedImageFormats::NONE))
            .add_plugins((WorldSerializationPlugin, AnimationPlugin, GltfPlugin::default()))
            .finish();
        let gltf = load(&mut app, Path::new(file.file_name().unwrap()));
        let gltf = app.world().resource::<Assets<Gltf>>().get(&gltf).unwrap();
        let scene = gltf.default_scene.as_ref().unwrap_or(&gltf.scenes[0]).clone();
        let (graph, nodes) = AnimationGraph::from_clips(clips.map(|clip| {
            let found = gltf.named_animations.get(clip.name()).cloned();
            found.unwrap_or_else(|| fail(format!("Bevy finds no clip `{}`", clip.name())))
        }));
        let graph = app.world_mut().resource_mut::<Assets<AnimationGraph>>().add(graph);

        let mut crowd = Self::spawn(app, WorldAssetRoot(scene), clips[0]);
        for (index, &member) in crowd.members.iter().enumerate() {
            let world = crowd.app.world_mut();
            for entity in descendants(world, member) {
                let mut entity = world.entity_mut(entity);
                let Some(mut player) = entity.get_mut::<AnimationPlayer>() else { continue };
                for (layer, (&node, clip)) in nodes.iter().zip(clips).enumerate() {
                    player.play(node).repeat().set_weight(0.5).seek_to(start(index + layer, clip));
                }
                entity.insert(AnimationGraphHandle(graph.clone()));
            }
        }
        crowd
    }

    /// Leaves only the first `count` in view.
    pub fn hide_all_but(mut self, count: usize) -> Self {
        for &member in &self.members[count..] {
            for part in descendants(self.app.world(), member) {
                self.app.world_mut().entity_mut(part).insert(ViewVisibility::HIDDEN);
            }
        }
        self
    }

    /// They stand in a square, shoulder to shoulder, and fill a 1080p camera's view.
    fn spawn(mut app: App, member: impl Bundle + Clone, clip: &Clip) -> Self {
        let size = (Vec3::from(clip.bounds().max) - Vec3::from(clip.bounds().min)).max_element();
        let mut camera = Camera::default();
        camera.computed.target_info =
            Some(RenderTargetInfo { physical_size: UVec2::new(1920, 1080), scale_factor: 1.0 });
        let eye = Transform::from_translation(Vec3::new(16.0, 16.0, -20.0) * size)
            .looking_at(Vec3::new(16.0, 0.0, 10.0) * size, Vec3::Y);
        app.world_mut().spawn((Camera3d::default(), camera, eye));

        let place = |index| {
            Transform::from_translation(
                Vec3::new((index % 32) as f32, 0.0, (index / 32) as f32) * size,
            )
        };
        let spawn = |index| app.world_mut().spawn((member.clone(), Member, place(index))).id();
        let members = (0..COUNT).map(spawn).collect();
        app.update();
        app.update();
        let world = app.world_mut();
        for mut seen in world.query::<&mut ViewVisibility>().iter_mut(world) {
            *seen = ViewVisibility::VISIBLE;
        }
        app.add_systems(Update, |mut members: Query<&mut Transform, With<Member>>| {
            members.iter_mut().for_each(|mut place| place.translation.z += 0.001);
        });
        Self { app, members }
    }
}

/// A time in the clip that is far from those of nearby numbers.
fn start(number: usize, clip: &Clip) -> f32 {
    (number as f32 * 0.618).fract() * clip.duration()
}

fn load(app: &mut App, file: &Path) -> Handle<Gltf> {
    let assets = app.world().resource::<AssetServer>().clone();
    let gltf = assets.load(file.to_owned());
    loop {
        app.update();
        match assets.load_state(&gltf) {
            LoadState::Loaded => return gltf,
            LoadState::Failed(error) => fail(error),
            _ => {}
        }
    }
}

pub fn descendants(world: &World, entity: Entity) -> Vec<Entity> {
    let children = world.get::<Children>(entity).into_iter().flatten();
    children.flat_map(|&child| [vec![child], descendants(world, child)].concat()).collect()
}
