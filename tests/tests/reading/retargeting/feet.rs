//! Feet, the ground and travel. The people are about 1.8 m tall.

use glam::{DAffine3, DQuat, DVec3, Vec3};
use headerify::Config;
use skin_runtime::{BoneMatrix, Pose, SkinnedVertex};

use super::person::{LANKY, ORDINARY, Person, STOCKY};
use super::playing::*;
use super::schemes::{BIPED, MIXAMO, RIGIFY, UNITY, UNREAL};
use crate::support::*;

#[test]
fn planted_feet_neither_slide_nor_sink() {
    for clip in ["walk", "run", "idle"] {
        let source = ranger(clip);
        for (scheme, build) in [(UNREAL, STOCKY), (RIGIFY, LANKY), (BIPED, ORDINARY)] {
            let baked = playing(&Person::new(scheme, build), clip);
            let (slide, sink) = slide_and_sink(&frames(&baked, 30.0), &frames(&source, 30.0));
            println!("{clip} on {}: slides {slide:.4}, sinks {sink:.4}", scheme.name);
            assert!(
                slide <= 0.01 && sink <= 0.005,
                "{clip} on {}: slides {slide}, sinks {sink}",
                scheme.name
            );
        }
    }
}

#[test]
fn no_vertex_of_a_big_foot_goes_through_the_ground() {
    let config =
        Config::new(sample("../retarget/assets/troll.glb")).retarget_from(sample("hero.dae"));
    let baked = config.clips_from(sample("walk.dae")).clips_from(sample("run.dae")).bake().unwrap();
    baked.with_model(|model| {
        let (mesh, mut pose) = (model.meshes()[0], Pose::new(model.skeleton()));
        let lowest = |pose: &Pose| {
            let mut bones = vec![BoneMatrix::IDENTITY; model.skeleton().bone_count()];
            let mut vertices = vec![SkinnedVertex::default(); mesh.vertex_count()];
            pose.bone_matrices(&mut bones);
            mesh.skin(&bones, &[], &mut vertices);
            vertices.iter().map(|vertex| vertex.position[1]).fold(f32::INFINITY, f32::min)
        };
        let ground = lowest(&pose);
        for (clip, step) in
            model.clips().iter().flat_map(|clip| (0..100_u8).map(move |step| (clip, step)))
        {
            pose.sample(clip, clip.duration() * f32::from(step) / 100.0);
            let height = lowest(&pose) - ground;
            // A walk always has a foot down.
            assert!(
                height > -0.004 && (clip.name() == "run" || height < 0.01),
                "{} at {step}%: {height}",
                clip.name()
            );
        }
    });
}

/// The ranger's walk on an ordinary person, with its hips moved by `offset` at each time.
fn altered_walk(offset: impl Fn(f64) -> DVec3) -> String {
    let person = Person::with_axes(MIXAMO, ORDINARY, || DQuat::IDENTITY);
    let mut keys = recording(&person, &playing(&person, "walk"));
    keys.iter_mut()
        .for_each(|(time, pose)| pose[0] = DAffine3::from_translation(offset(*time)) * pose[0]);
    person.dae(&keys).text()
}

#[test]
fn a_clips_ground_is_where_its_feet_plant() {
    let person = Person::new(UNITY, STOCKY);
    let level = playing_file(&person, "walk.dae", &altered_walk(|_| DVec3::ZERO));
    for height in [1.0, -0.06] {
        let baked = playing_file(&person, "walk.dae", &altered_walk(|_| DVec3::Y * height));
        for (got, wanted) in frames(&baked, 10.0).iter().zip(frames(&level, 10.0)) {
            assert!(got.gap(&wanted) < 2e-3, "{}", got.gap(&wanted));
        }
    }
}

#[test]
fn a_source_whose_feet_drift_is_cleaned_up() {
    // 5 cm in each stance.
    let file = altered_walk(|time| DVec3::X * 0.08 * time);
    let baked = playing_file(&Person::new(UNITY, LANKY), "walk.dae", &file);
    let (slide, sink) = slide_and_sink(&frames(&baked, 30.0), &frames(&ranger("walk"), 30.0));
    assert!(slide <= 0.01 && sink <= 0.005, "slides {slide}, sinks {sink}");
}

#[test]
fn feet_that_walk_in_place_keep_pace_with_the_ground() {
    let (person, source) = (Person::new(UNITY, STOCKY), ranger("walk"));
    let ordinary = playing(&Person::new(MIXAMO, ORDINARY), "walk");
    let speed = |leg: f64| 1.4 * leg / Frame::new(&source, None).leg();
    let own = speed(Frame::new(&ordinary, None).leg());
    let baked = playing_file(&person, "walk.dae", &altered_walk(|time| DVec3::NEG_Z * own * time));
    let speed = speed(Frame::new(&baked, None).leg());
    let carried = frames(&baked, 30.0).into_iter().zip(times(&baked, 30.0));
    let carried = carried.map(|(frame, time)| {
        frame.seen_through(DAffine3::from_translation(DVec3::NEG_Z * speed * time))
    });
    let (slide, sink) = slide_and_sink(&carried.collect::<Vec<_>>(), &frames(&source, 30.0));
    assert!(slide <= 0.01 && sink <= 0.005, "slides {slide}, sinks {sink}");
}

#[test]
fn travel_scales_with_the_legs_and_loops_stay_closed() {
    let folder = Folder::new();
    let config = Config::new(folder.write("model.dae", Person::new(UNREAL, STOCKY).text()));
    let baked = config
        .clips_from(sample("hero.toml"))
        .keep_clips("run")
        .deny_warnings(true)
        .bake()
        .unwrap();
    let scale = Frame::new(&baked, None).leg() / Frame::new(&ranger("run"), None).leg();
    let travel = baked.with_model(|model| Vec3::from(model.clips()[0].root_motion().translation()));
    assert!(travel.as_dvec3().distance(DVec3::Z * 4.0 * 2.0 / 3.0 * scale) < 3e-3, "{travel}");
    let frames = frames(&baked, 30.0);
    assert!(frames[0].gap(&frames[frames.len() - 1]) < 2e-3);
}
