//! Nothing in view is culled, and no level shows more error than its view allows.

use fastrand::Rng;
use glam::{Mat4, Quat, Vec2, Vec3, Vec4, Vec4Swizzles};
use skin_runtime::wgpu_31::{Blending, Resident};
use skin_runtime::{Bounds, Mask, Model, Pose, Transform};

use crate::culled::{SIZE, Stage, branch, camera, sun, view};
use crate::device::both;
use crate::expected::{Posed, assert_close};
use crate::levels::{HERO, drawn_at, worm};
use crate::probe::Field;
use crate::rig::Rig;

fn shows(clip_from_world: Mat4, point: Vec4) -> bool {
    let clip = clip_from_world * point;
    clip.xy().abs().max_element() <= clip.w && (0.0..=clip.w).contains(&clip.z)
}

/// A member in a random pose, with that pose on the CPU. It is not yet placed.
fn random_member(
    stage: &Stage<'_>,
    model: &Model<'_>,
    random: &mut Rng,
    pose: &mut Pose<'_>,
    adds: bool,
) -> Resident {
    let choices = (0..model.clips().len()).filter(|&i| adds || !model.clips()[i].is_additive());
    let choices: Vec<_> = choices.collect();
    let play = |random: &mut Rng| {
        let index = choices[random.usize(..choices.len())];
        (stage.clips[index], model.clips()[index], random.f32() * model.clips()[index].duration())
    };
    let (id, clip, time) = play(random);
    pose.sample(clip, time);
    let mut member = Resident::new(Transform::IDENTITY, id, time);
    for _ in 0..random.usize(..4) {
        let ((id, clip, time), weight) = (play(random), 0.2 + random.f32() * 0.6);
        if random.bool() {
            pose.layer(clip, time, &branch(model), weight);
            member = member.layer(id, time, stage.branch, weight);
        } else {
            pose.layer(clip, time, &Mask::ALL, weight);
            member = member.layer(id, time, stage.all, weight);
        }
    }
    member
}

/// Each even member has one vertex only just inside an edge of a view, and the rest of it outside.
/// Each odd one is `gap` further out, and must be culled.
///
/// Additive clips that scale multiply a member's bounds with each layer. If the model has such, only
/// the even members play additive clips.
fn check_edges(model: &Model<'_>, blending: Blending, gap: f32, adds_scale: bool) {
    const COUNT: usize = 160;
    let (cameras, mesh) = ([camera(), sun(Vec3::new(3.0, 0.0, 300.0), 20.0)], model.meshes()[0]);
    for gpu in both() {
        let (mut stage, mut random) = (Stage::new(gpu, model, blending), Rng::with_seed(7));
        let mut pose = Pose::new(model.skeleton());
        for index in 0..COUNT {
            let adds = index % 2 == 0 || !adds_scale;
            let member = random_member(&stage, model, &mut random, &mut pose, adds);
            let turn = Vec3::from([(); 3].map(|()| random.f32() * 6.0 - 3.0));
            let scale = [[1.0; 3], [3.0, 0.5, -1.0]][random.usize(..2)];
            let mut placement = Transform {
                rotation: Quat::from_scaled_axis(turn).into(),
                scale,
                ..Transform::IDENTITY
            };

            // A point on the left, right, bottom or top, and the way into the view from there.
            let (camera, side) =
                (cameras[index / 2 % 2], [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y][random.usize(..4)]);
            let depth = if index / 2 % 2 == 0 { 0.002 } else { 0.5 };
            let edge = camera
                .inverse()
                .project_point3((side * 0.9995 + side.perp() * (random.f32() - 0.5)).extend(depth));
            let inward =
                (camera.row(3) - camera.row(0) * side.x - camera.row(1) * side.y).xyz().normalize();
            let posed = Posed::new(&pose, placement, blending);
            let vertices =
                model.meshes().iter().flat_map(|mesh| posed.field(mesh, Field::Position));
            let tip = vertices
                .map(Vec4::truncate)
                .max_by(|a, b| a.dot(inward).total_cmp(&b.dot(inward)))
                .unwrap();
            assert!(shows(camera, edge.extend(1.0)));
            placement.translation =
                (edge - tip - inward * if index % 2 == 0 { 0.0 } else { gap }).into();
            stage.crowd.insert(member.with_placement(placement));
        }
        stage.update(&cameras.map(view));
        for view in 0..2 {
            for (index, got) in stage.capture(view, mesh, COUNT).iter().enumerate() {
                if index / 2 % 2 == view {
                    assert_eq!(
                        got.iter().any(|vertex| vertex.w != 0.0),
                        index % 2 == 0,
                        "member {index}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_member_with_one_vertex_in_view_is_drawn_in_any_blend_of_its_clips() {
    check_edges(&worm::MODEL, Blending::Linear, 150.0, true);
    HERO.with_model(|model| check_edges(model, Blending::Linear, 25.0, false));
}

#[test]
fn so_is_one_whose_clips_scale_shear_and_move_its_joints() {
    for blending in [Blending::Linear, Blending::DualQuat] {
        Rig::EVERYTHING.bake().with_model(|model| check_edges(model, blending, 150.0, true));
    }
}

#[test]
fn each_member_gets_a_coarse_level_whose_error_is_under_a_pixel_in_each_view() {
    let (model, mesh) = (&worm::MODEL, worm::MODEL.meshes()[0]);
    let levels: Vec<_> = mesh.levels().collect();
    let placement = |index: usize| Transform {
        scale: [[1.0; 3], [0.5, 2.0, 0.5]][index % 2],
        ..Transform::from_translation([0.0, 0.0, -4.0 * 1.3_f32.powi(index as i32)])
    };
    let mut pose = Pose::new(model.skeleton());
    pose.sample(model.clips()[0], 0.2);
    for gpu in both() {
        let mut stage = Stage::new(gpu, model, Blending::Linear);
        for index in 0..24 {
            stage.crowd.insert(Resident::new(placement(index), stage.clips[0], 0.2));
        }
        let views = [1.0, 5.0].map(|pixels| (pixels, view(camera()).with_max_error(pixels)));
        stage.update(&views.map(|(_, view)| view));
        for (number, (pixels, view)) in views.into_iter().enumerate() {
            let mut used = vec![0; levels.len()];
            for (index, got) in stage.capture(number, mesh, 24).iter().enumerate() {
                let Transform { translation: [_, _, z], scale, .. } = placement(index);
                let pixel = -z * 2.0 * 0.5_f32.tan() / SIZE[1] as f32 / scale[1];
                // It is posed once, for the finer view, and may leave out the joints that a pixel allows.
                let [finer, coarser] = [0.8, 1.0].map(|pixels| {
                    pose.set_allowed_error(pixels * pixel);
                    Posed::new(&pose, placement(index), Blending::Linear)
                        .field(mesh, Field::Position)
                });
                let is_drawn =
                    |level| drawn_at(level, &finer).iter().zip(got).all(|(a, b)| a.w == b.w);
                let level = levels.iter().position(is_drawn).expect("it is drawn at one level");
                let wanted = [finer, coarser].map(|positions| drawn_at(&levels[level], &positions));
                let gap = |wanted: &&Vec<Vec4>| {
                    wanted.iter().zip(got).map(|(a, b)| a.distance(*b)).sum::<f32>()
                };
                assert_close(
                    got,
                    wanted.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap(),
                    "position",
                );
                used[level] += 1;

                assert!(levels[level].error() <= pixels * pixel, "member {index} is too coarse");
                if z < -20.0 {
                    assert!(
                        level >= mesh.level_within(pixels * pixel * 0.8),
                        "member {index} is too fine"
                    );
                }
            }
            assert!(used.iter().filter(|&&count| count > 0).count() > 1, "{used:?}");
            assert_eq!(stage.crowd.count(&view).members, 24);
        }
    }
}

#[test]
fn a_view_allows_less_error_towards_its_corners_and_none_at_the_eye() {
    let point = Bounds { min: [0.0; 3], max: [0.0; 3] };
    let allowed =
        |at: Vec3| view(camera()).allowed_error(point, Transform::from_translation(at.into()));
    let pixel = 10.0 * 2.0 * 0.5_f32.tan() / SIZE[1] as f32;
    for [x, y] in [[0.0, 0.0], [9.0, 0.0], [-9.0, 5.0]] {
        // A step across the line of sight is magnified by 1 / cos of the angle from the axis.
        let at = Vec3::new(x, y, -10.0);
        assert!((allowed(at).unwrap() / (pixel * 10.0 / at.length()) - 1.0).abs() < 1e-4);
    }
    assert_eq!([Vec3::Z, Vec3::new(11.0, 0.0, -10.0)].map(allowed), [None; 2]);
    let around = Bounds { min: [-1.0; 3], max: [1.0; 3] };
    assert_eq!(view(camera()).allowed_error(around, Transform::IDENTITY), Some(0.0));
    assert_eq!(view(camera()).allowed_error(Bounds::EMPTY, Transform::IDENTITY), None);
}
