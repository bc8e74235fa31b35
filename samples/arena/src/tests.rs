//! Measures what a player would see, on the skinned mesh and in the world.

use glam::Vec3;
use skin_runtime::{AnimatorState, BlendSpace, BoneMatrix, Catalog, SkinnedVertex};

use crate::game::Game;
use crate::hero::{self, joints, meshes::BODY};
use crate::player::{Arms, BARREL, GAITS, Orders, RUN_SPEED, WALK_SPEED};
use crate::{controls, moves, scarf, script, terrain};

fn scripted(dt: f32) -> Vec<Orders> {
    script::inputs(dt).map(|input| controls::read(&input)).collect()
}

/// Half a minute of keys, each set of them held for up to a second.
fn mashed(seed: u64, dt: f32) -> Vec<Orders> {
    let (mut random, mut orders) = (fastrand::Rng::with_seed(seed), Vec::new());
    while (orders.len() as f32) * dt < 30.0 {
        let held = Orders {
            speed: [0.0, WALK_SPEED, RUN_SPEED][random.usize(..3)],
            turn: [-1.0, 0.0, 0.0, 1.0][random.usize(..4)],
            aim: random.bool(),
            shoot: random.u8(..3) == 0,
            reload: random.u8(..8) == 0,
            ..Orders::default()
        };
        orders.extend(std::iter::repeat_n(held, (random.f32() / dt).ceil() as usize));
    }
    orders
}

/// The same, with strafing and backing away.
fn strafing(seed: u64, dt: f32) -> Vec<Orders> {
    let (mut random, mut orders) = (fastrand::Rng::with_seed(!seed), mashed(seed, dt));
    for held in orders.chunks_mut((0.7 / dt) as usize) {
        let (strafe, backs) = ([-1.0, 0.0, 1.0][random.usize(..3)], random.u8(..4) == 0);
        for orders in held {
            *orders = Orders { strafe, speed: if backs { -1.0 } else { orders.speed }, ..*orders };
        }
    }
    orders
}

/// The same again, with a tap on the key of a move about every 0.6 s.
fn fighting(seed: u64, dt: f32) -> Vec<Orders> {
    let (mut random, mut orders) = (fastrand::Rng::with_seed(seed + 1000), strafing(seed, dt));
    for tapped in orders.iter_mut().step_by((0.23 / dt) as usize) {
        match random.u8(..40) {
            0..3 => tapped.jump = true,
            3..6 => tapped.roll = true,
            6..14 => tapped.strike = true,
            14 => tapped.die = true,
            _ => {}
        }
    }
    orders
}

fn all_keys(dt: f32) -> [Vec<Orders>; 5] {
    [scripted(dt), mashed(1, dt), strafing(1, dt), fighting(1, dt), fighting(2, dt)]
}

/// What `measure` gives after each frame.
fn play<T>(orders: &[Orders], dt: f32, mut measure: impl FnMut(&Game) -> T) -> Vec<T> {
    let mut game = Game::new();
    let frame = |orders| {
        game.update(orders, dt);
        measure(&game)
    };
    orders.iter().map(frame).collect()
}

#[track_caller]
fn assert_at_most(what: &str, values: impl Iterator<Item = f32>, limit: f32) {
    let worst = values.map(f32::abs).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
    let (index, worst) = worst.expect("nothing was measured");
    println!("{what}: {worst} at {index}");
    assert!(worst <= limit, "{what} is {worst} at {index}, which is over {limit}");
}

fn skinned(game: &Game) -> Vec<SkinnedVertex> {
    let mut bones = [BoneMatrix::IDENTITY; hero::BONE_COUNT];
    let mut skinned = vec![SkinnedVertex::default(); BODY.vertex_count()];
    game.player.pose.bone_matrices(&mut bones);
    BODY.skin(&bones, &[], &mut skinned);
    skinned
}

/// The vertices of the left and the right sole, in the world.
fn soles(game: &Game) -> [Vec<Vec3>; 2] {
    let skinned = skinned(game);
    [1.0, -1.0].map(|side| {
        let pairs = BODY.vertices().iter().map(|rest| rest.position()).zip(&skinned);
        let sole = pairs.filter(|([x, y, _], _)| x * side > 0.0 && *y < 0.005);
        sole.map(|(_, now)| game.player.place.transform_point(now.position).into()).collect()
    })
}

fn height(point: Vec3) -> f32 {
    point.y - terrain::under(point).y
}

/// How far each foot slides from each landing to the next lift. A foot may roll and pivot, so in a
/// frame it slides as far as the stillest of the vertices that touch the ground.
fn slides(orders: &[Orders], dt: f32) -> Vec<f32> {
    let frames = play(orders, dt, soles);
    let slide = |before: &[Vec3], after: &[Vec3]| {
        let pairs = before.iter().zip(after);
        let touching = pairs.filter(|&(&a, &b)| height(a).max(height(b)) < 0.005);
        touching.map(|(a, b)| (b - a).with_y(0.0).length()).min_by(f32::total_cmp)
    };
    let steps = |foot: usize| {
        let slides: Vec<_> = frames.windows(2).map(|f| slide(&f[0][foot], &f[1][foot])).collect();
        let steps = slides.split(Option::is_none).filter(|step| !step.is_empty());
        steps.map(|step| step.iter().flatten().sum()).collect::<Vec<f32>>()
    };
    [steps(0), steps(1)].concat()
}

#[test]
fn a_foot_that_is_down_does_not_slide() {
    for dt in [1.0 / 25.0, 1.0 / 120.0] {
        for orders in all_keys(dt) {
            let slides = slides(&orders, dt);
            assert!(slides.len() > 15, "only {} steps touched the ground", slides.len());
            assert_at_most("a step's slide", slides.into_iter(), 0.005);
        }
    }
}

#[test]
fn no_sole_sinks_into_the_ground() {
    let dt = 1.0 / 60.0;
    let lowest = |game: &Game| soles(game).concat().into_iter().map(height).fold(0.0, f32::min);
    for orders in all_keys(dt) {
        assert_at_most("a sole's depth", play(&orders, dt, lowest).into_iter(), 0.005);
    }
}

#[test]
fn both_soles_lie_flat_on_a_slope() {
    let dt = 1.0 / 60.0;
    for orders in [vec![Orders::default()], scripted(dt)[..690].to_vec()] {
        let last = play(&orders, dt, soles).pop().unwrap().concat();
        assert!(terrain::normal(last[0]).angle_between(Vec3::Y) > 10_f32.to_radians());
        assert_at_most("a standing sole's height", last.into_iter().map(height), 0.01);
    }
}

#[test]
fn the_hips_stay_up() {
    let dt = 1.0 / 60.0;
    let hips = |game: &Game| game.player.pose.model_matrix(joints::HIPS).translation()[1];
    let rest = hero::rest_pose().model_matrix(joints::HIPS).translation()[1];
    // The script's first eleven seconds, and these keys, have no move that crouches or falls.
    let keys = (0..100).map(|seed| mashed(seed, dt)).chain((0..20).map(|seed| strafing(seed, dt)));
    for orders in keys.chain([scripted(dt)[..660].to_vec()]) {
        assert_at_most("the hips' drop", play(&orders, dt, hips).iter().map(|y| rest - y), 0.25);
    }
}

#[test]
fn the_player_stops_soon_with_its_feet_side_by_side() {
    for (dt, frames) in [(0.25, 1..8), (0.04, 1..50), (0.01, 1..200)] {
        let ends = frames.map(|frames| {
            let mut orders = vec![Orders { speed: RUN_SPEED, ..Orders::default() }; frames];
            orders.resize(frames + (1.6 / dt) as usize + 1, Orders::default());
            let [.., before, last] = play(&orders, dt, |game| {
                let ahead = |foot| game.player.pose.model_matrix(foot).translation()[2];
                (game.player.place, ahead(joints::LEFT_FOOT) - ahead(joints::RIGHT_FOOT))
            })[..] else {
                unreachable!()
            };
            assert_eq!(before.0.translation, last.0.translation, "after {frames} frames");
            last.1
        });
        assert_at_most("the step between the feet", ends, 0.35);
    }
}

#[test]
fn nothing_pops() {
    // A pop is as long in a short frame as in a long one, and smooth motion is not. So this
    // looks at how far each joint is from where its last two places were leading.
    let dt = 1.0 / 4000.0;
    let places = |game: &Game| {
        let mut joints = [BoneMatrix::IDENTITY; hero::SKELETON.joint_count()];
        game.player.pose.model_matrices(&mut joints);
        joints.map(|joint| Vec3::from(game.player.place.transform_point(joint.translation())))
    };
    for orders in all_keys(dt) {
        let frames = play(&orders, dt, places);
        let jumps = frames.windows(3).map(|f| {
            let jump = |joint: usize| (f[2][joint] - 2.0 * f[1][joint] + f[0][joint]).length();
            (0..f[0].len()).map(jump).fold(0.0, f32::max)
        });
        assert_at_most("a joint's jump", jumps, 0.003);
    }
}

#[test]
fn the_barrel_is_on_the_target_while_running_and_turning() {
    let orders = Orders { speed: RUN_SPEED, turn: 0.5, aim: true, ..Orders::default() };
    let misses = play(&[orders; 600], 1.0 / 60.0, |game| {
        let muzzle = game.player.socket(joints::MUZZLE);
        let to_drone = game.drone.position - Vec3::from(muzzle.translation());
        to_drone.reject_from(muzzle.transform_vector(BARREL).into()).length()
    });
    assert_at_most("the barrel's miss", misses[20..].iter().copied(), 0.001);
}

#[test]
fn every_shot_hits_and_the_reload_fills_the_cell() {
    for dt in [1.0 / 25.0, 1.0 / 144.0] {
        let mut counts = play(&scripted(dt), dt, |game| (game.player.arms.charges, game.hits));
        counts.dedup();
        let before = [(8, 0), (7, 1), (6, 2), (5, 3), (4, 4)];
        assert_eq!(counts, [&before[..], &[(0, 4), (8, 4), (7, 5), (6, 6), (5, 7)]].concat());
    }
}

#[test]
fn a_tap_on_the_trigger_raises_the_blaster_and_fires_once_with_a_kick() {
    let mut orders = [Orders::default(); 120];
    orders[1].shoot = true;
    let frames = play(&orders, 1.0 / 60.0, |game| {
        let barrel = Vec3::from(game.player.socket(joints::MUZZLE).transform_vector(BARREL));
        (barrel.angle_between(game.player.line_of_fire.1), game.player.arms.charges)
    });
    assert!(frames.iter().any(|(kick, _)| kick.to_degrees() > 8.0));
    assert_eq!(frames[119].1, Arms::FULL_CELL - 1);
}

#[test]
fn root_motion_moves_the_player_at_the_ordered_speed() {
    for speed in [WALK_SPEED, 2.5, RUN_SPEED] {
        let orders = [Orders { speed, ..Orders::default() }; 600];
        let path = play(&orders, 0.01, |game| game.player.place.translation[2]);
        let error = (path[599] - path[199]) / 4.0 / speed - 1.0;
        assert_at_most("the speed's error", [error].into_iter(), 0.005);
    }
}

#[test]
fn the_player_strafes_at_the_ordered_velocity_with_the_barrel_on_the_target() {
    for (strafe, speed) in [(1.0, 0.0), (-1.0, 0.0), (0.0, -1.0), (1.0, 1.0), (-1.0, -1.0)] {
        let orders = [Orders { strafe, speed, aim: true, ..Orders::default() }; 500];
        let frames = play(&orders, 0.01, |game| {
            let (origin, direction) = game.player.line_of_fire;
            let miss = (game.drone.position - origin).reject_from(direction).length();
            (Vec3::from(game.player.place.translation).with_y(0.0), miss)
        });
        let wanted = Vec3::new(strafe, 0.0, speed).normalize() * 0.9;
        let error = ((frames[499].0 - frames[99].0) / 4.0).distance(wanted) / 0.9;
        assert_at_most("the velocity's error", [error].into_iter(), 0.02);
        assert_at_most("the barrel's miss", frames[50..].iter().map(|frame| frame.1), 0.001);
    }
}

#[test]
fn a_jump_leaves_the_ground_and_comes_back_to_it() {
    let mut orders = [Orders::default(); 100];
    orders[5].jump = true;
    let heights = play(&orders, 0.02, |game| height(game.player.place.translation.into()));
    // It is in the air for 17 frames of 30, and its hips start 3 cm above where it takes off.
    let top = 9.81 * (17.0_f32 / 30.0).powi(2) / 8.0 - 0.031;
    assert_at_most(
        "the top's error",
        [heights.iter().copied().fold(0.0, f32::max) - top].into_iter(),
        0.005,
    );
    assert_eq!(heights[99], 0.0);
}

#[test]
fn each_strike_of_a_combo_lands_once_and_a_late_key_starts_none() {
    for dt in [1.0 / 25.0, 1.0 / 144.0] {
        assert_eq!(play(&scripted(dt), dt, |game| game.blows).pop(), Some(3));
    }
    // The jab's combo window closes at 0.6 s, and the jab ends at 0.7 s.
    for (second_key, blows) in [(10, 2), (55, 2), (65, 1)] {
        let mut orders = [Orders::default(); 200];
        (orders[0].strike, orders[second_key].strike) = (true, true);
        assert_eq!(play(&orders, 0.01, |game| game.blows).pop(), Some(blows), "{second_key}");
    }
}

#[test]
fn the_player_dies_lies_on_the_slope_and_gets_up() {
    let mut orders = [Orders::default(); 200];
    orders[5].die = true;
    let head =
        play(&orders, 0.02, |game| height(game.player.socket(joints::HEAD).translation().into()));
    assert!(head[0] > 1.4 && head[85] < 0.4 && head[199] > 1.4, "{head:?}");
}

#[test]
fn no_part_of_the_body_sinks_deep_in_a_roll_or_a_fall() {
    let dt = 1.0 / 30.0;
    let lowest = |game: &Game| {
        let points =
            skinned(game).into_iter().map(|at| game.player.place.transform_point(at.position));
        points.map(|point| height(point.into())).fold(0.0, f32::min)
    };
    for orders in all_keys(dt) {
        assert_at_most("the body's depth", play(&orders, dt, lowest).into_iter(), 0.02);
    }
}

#[test]
fn the_scarf_hangs_at_rest_and_streams_behind_a_runner() {
    let drop = |speed| {
        let ends = play(&[Orders { speed, ..Orders::default() }; 200], 0.02, |game| {
            let worn = &game.player.scarf;
            let at = |joint| Vec3::from((worn.place * worn.pose.model_matrix(joint)).translation());
            at(scarf::joints::SCARF6) - at(scarf::joints::SCARF4)
        });
        ends[150..].iter().sum::<Vec3>().angle_between(Vec3::NEG_Y).to_degrees()
    };
    assert!(drop(0.0) < 10.0 && drop(RUN_SPEED) > 40.0, "{} {}", drop(0.0), drop(RUN_SPEED));
}

#[test]
fn a_rollback_in_mid_fade_replays_exactly() {
    let (dt, clips) = (1.0 / 60.0, [hero::MODEL.clips(), moves::MODEL.clips()].concat());
    let blends = [BlendSpace::new(GAITS).into()];
    let run = |game: &mut Game, orders: &[Orders]| -> Vec<_> {
        let frame = |orders| {
            game.update(orders, dt);
            let worn = game.player.scarf.pose.model_matrix(scarf::joints::SCARF6);
            let sockets =
                [joints::MUZZLE, joints::LEFT_TOE_BASE].map(|joint| game.player.socket(joint));
            (sockets, worn, game.hits, game.blows, game.player.animator.save())
        };
        orders.iter().map(frame).collect()
    };
    // Every fifth frame is a save, and each fade lasts at least nine.
    let (mut game, orders) = (Game::new(), [scripted(dt), fighting(1, dt)].concat());
    for from in (0..orders.len() - 30).step_by(5) {
        let (mut rolled_back, bytes) =
            (game.clone(), game.player.animator.save().as_bytes().to_vec());
        let mut ahead = game.clone();
        let first = run(&mut ahead, &orders[from..from + 30]);

        // The animator that has run ahead is put back from its bytes alone.
        rolled_back.player.animator = ahead.player.animator;
        let (state, catalog) =
            (AnimatorState::from_bytes(&bytes).unwrap(), Catalog::new(&clips).with_blends(&blends));
        rolled_back.player.animator.restore(&state, &catalog).unwrap();
        assert_eq!(run(&mut rolled_back, &orders[from..from + 30]), first);
        run(&mut game, &orders[from..from + 5]);
    }
}
