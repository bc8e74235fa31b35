//! Clips blended by two parameters.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};
use hero::clips;
use proptest::prelude::*;
use skin_runtime::{Animator, BlendSpace, Clip, Mask, Pose, Source};

use crate::stick::{self, stick};
use crate::support::*;

/// A clip for each velocity, of its own length, that stands at that point of a blend space.
fn gaits(velocities: &[[f32; 2]]) -> Vec<([f32; 2], &'static Clip<'static>)> {
    let names: Vec<_> = (0..velocities.len()).map(|index| format!("gait{index}")).collect();
    let keys: Vec<_> = (velocities.iter().zip([2.4, 1.0, 0.6, 1.3, 0.8].into_iter().cycle()))
        .map(|(velocity, length)| velocity.map(|speed| [(0.0, 0.0), (length, speed * length)]))
        .collect();
    let channels: Vec<_> = keys.iter().map(|[x, z]| [("j0/t.X", &x[..]), ("j0/t.Z", z)]).collect();
    let clips: Vec<_> = names.iter().zip(&channels).map(|(name, c)| (&**name, &c[..])).collect();
    let moving = names.iter().zip(velocities).filter(|(_, velocity)| **velocity != [0.0; 2]);
    let manifest = moving.map(|(name, _)| format!("[clips.{name}]\nroot_motion = 'travel'\n"));
    let model = stick(&clips, &manifest.collect::<String>());
    velocities.iter().zip(&names).map(|(&at, name)| (at, model.clip(name).unwrap())).collect()
}

fn velocity(gaits: &[([f32; 2], &Clip)], asked: Vec2) -> Vec2 {
    let mut animator = Animator::new([Mask::ALL]);
    let frames = (0..20).map(|_| {
        animator[0].play(BlendSpace::new(gaits).with_parameter(asked.into()), 0.2);
        let [x, _, z] = animator.update(0.1).root_motion().translation();
        Vec2::new(x, z)
    });
    frames.sum::<Vec2>() / 2.0
}

/// Each point's weight. The clips only tell the points apart.
fn weights(points: &[[f32; 2]], at: Vec2) -> Vec<f32> {
    static CLIPS: std::sync::LazyLock<Vec<&Clip>> = std::sync::LazyLock::new(|| {
        gaits(&[[0.0; 2]; 25]).into_iter().map(|(_, clip)| clip).collect()
    });
    let space: Vec<_> = points.iter().copied().zip(CLIPS.iter().copied()).collect();
    let source = Source::from(BlendSpace::new(&space).with_parameter(at.into()));
    let weight = |clip| {
        source.clips().filter(|part| std::ptr::eq(part.clip, clip)).map(|part| part.weight).sum()
    };
    space.iter().map(|&(_, clip)| weight(clip)).collect()
}

fn mean(points: &[[f32; 2]], weights: &[f32]) -> Vec2 {
    points.iter().zip(weights).map(|(&point, weight)| Vec2::from(point) * *weight).sum()
}

#[test]
fn the_blend_moves_at_the_parameter_in_every_direction() {
    let cross = [[0.0, 0.0], [0.0, 1.4], [0.0, -1.0], [1.1, 0.0], [-1.1, 0.0], [0.0, 4.0]];
    let ring = (0..8).map(|i| (Vec2::from_angle(i as f32 * TAU / 8.0) * 4.0).into());
    for velocities in
        [cross.to_vec(), cross[1..].to_vec(), cross[..5].iter().copied().chain(ring).collect()]
    {
        let gaits = gaits(&velocities);
        for (degrees, speed) in
            (0..360).step_by(5).flat_map(|d| [0.1, 0.7, 1.4, 2.5, 4.0].map(|s| (d, s)))
        {
            let asked = Vec2::from_angle((degrees as f32).to_radians()) * speed;
            let error = velocity(&gaits, asked).distance(asked) / speed;
            assert!(error < 0.002, "{asked} is missed by {error} among {velocities:?}");
        }
    }
}

#[test]
fn the_blend_goes_no_faster_than_its_fastest_clip_and_no_way_that_it_lacks() {
    let gaits = gaits(&[[0.0, 0.0], [0.0, 2.0], [1.0, 0.0], [-1.0, 0.0]]);
    assert!(velocity(&gaits, Vec2::new(30.0, 40.0)).abs_diff_eq(Vec2::new(1.2, 1.6), 0.01));
    assert!(velocity(&gaits, Vec2::new(0.5, -1.0)).abs_diff_eq(Vec2::new(0.5, 0.0), 0.01));
}

#[test]
fn all_clips_are_at_one_phase() {
    let gaits = gaits(&[[1.0, 0.0], [0.0, 1.0], [-1.0, -1.0]]);
    let mut space = BlendSpace::new(&gaits).with_parameter([0.1, 0.2]);
    space.update(0.3);
    assert_eq!(Source::from(space).clips().count(), 3);
    for part in Source::from(space).clips() {
        assert_about(part.time / part.clip.duration(), space.phase(), 1e-6);
    }
}

#[test]
fn weights_never_jump_on_a_grid_a_ring_a_diamond_or_a_line() {
    let grid = (0..9).map(|i| [(i % 3) as f32 - 1.0, (i / 3) as f32 - 1.0]).collect();
    let ring = (0..8).map(|i| Vec2::from_angle(i as f32 * TAU / 8.0).into()).collect();
    let corners = [[1.4, 0.0], [0.0, 1.4], [-1.4, 0.0], [0.0, -1.4], [0.0, 0.0]];
    let diamond = [&corners[..], &[[0.7, 0.7], [-0.42, 0.98], [-0.98, -0.42]]].concat();
    let line = vec![[0.3, 0.1], [-0.9, -0.3], [0.9, 0.3], [-0.3, -0.1]];
    for points in [grid, ring, diamond, line, vec![[0.0, 1.0], [0.0, 0.0]], vec![[1.0, 2.0]]] {
        for (index, &point) in points.iter().enumerate() {
            assert_about(weights(&points, point.into())[index], 1.0, 1e-5);
        }
        // A spiral, in steps of under 4 mm, out to well beyond the points.
        let spiral = (0..20_000).map(|i| Vec2::from_angle(i as f32 * 0.002) * i as f32 * 0.000_09);
        let path: Vec<_> = spiral.map(|at| (at, weights(&points, at))).collect();
        for pair in path.windows(2) {
            assert_about(pair[1].1.iter().sum(), 1.0, 1e-5);
            let jump =
                pair[0].1.iter().zip(&pair[1].1).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
            assert!(jump < 0.02, "{jump} at {} among {points:?}", pair[1].0);
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    /// Points of a lattice are often in lines and on circles.
    #[test]
    fn the_weights_give_the_nearest_point_that_they_can(
        points in prop::collection::btree_set((-3..=3_i8, -3..=3_i8), 1..25).prop_map(Vec::from_iter).prop_shuffle(),
        goals in prop::collection::vec(prop::array::uniform2(-16..=16_i8), 30),
    ) {
        let points: Vec<_> = points.into_iter().map(|(x, y)| [x, y].map(|v| f32::from(v) * 0.7)).collect();
        for goal in goals.into_iter().map(|goal| Vec2::from(goal.map(|v| f32::from(v) * 0.175))) {
            let found = mean(&points, &weights(&points, goal));
            // No point lies beyond the nearest point of a convex hull.
            for &point in &points {
                prop_assert!((goal - found).dot(Vec2::from(point) - found) < 1e-3, "{goal} {found}");
            }
        }
    }
}

#[test]
fn an_aim_offset_adds_to_the_layer_below() {
    let model = stick(
        &[
            ("bow", &[("j1/rx.ANGLE", &[(0.0, 30.0), (1.0, 30.0)])]),
            ("left", &[("j2/ry.ANGLE", &[(0.0, 40.0), (1.0, 40.0)])]),
            ("right", &[("j2/ry.ANGLE", &[(0.0, -40.0), (1.0, -40.0)])]),
            ("up", &[("j3/rx.ANGLE", &[(0.0, -20.0), (1.0, -20.0)])]),
        ],
        "clips = { left.additive = 'rest', right.additive = 'rest', up.additive = 'rest' }",
    );
    let clip = |name| model.clip(name).unwrap();
    let offsets =
        [([1.0, 0.0], clip("left")), ([-1.0, 0.0], clip("right")), ([0.0, 1.0], clip("up"))];
    let (mut animator, mut pose) = (Animator::new([Mask::ALL; 2]), Pose::new(model.skeleton()));
    animator[0].play(clip("bow"), 0.0);
    animator[1].play(BlendSpace::new(&offsets).with_parameter([0.25, 0.5]), 0.0);
    animator.apply(&mut pose);
    let turn = |axis: Vec3, degrees: f32| Quat::from_axis_angle(axis, degrees.to_radians());
    let wanted = turn(Vec3::X, 30.0) * turn(Vec3::Y, 10.0) * turn(Vec3::X, -10.0);
    assert!(angle(facing(&pose, stick::joints(&model)[3]), wanted) < 0.2);
}

#[test]
fn a_parameter_that_is_not_finite_gives_a_whole_pose() {
    let gaits = [([0.0, 0.0], &clips::IDLE), ([0.0, 1.4], &clips::WALK), ([2.0, 3.0], &clips::RUN)];
    for bad in [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, 1e-42] {
        let (mut space, mut pose) =
            (BlendSpace::new(&gaits).with_parameter([bad; 2]), hero::rest_pose());
        assert!(Vec3::from(space.update(0.1).root_motion().translation()).length() < 1.0);
        space.apply(&mut pose);
        assert!(gap(&pose, &hero::rest_pose()) < 2.0);
    }
}

#[test]
#[should_panic(expected = "two clips of a blend space are at one point")]
fn two_clips_at_one_point_are_refused() {
    let _ = BlendSpace::new(&[([0.0, 1.0], &clips::RUN), ([0.0, 1.0], &clips::WALK)]);
}
