//! Animators that the second release saved still restore and play on.

use glam::Vec3;
use skin_runtime::{
    Animator, AnimatorState, BlendSpace, Catalog, Clip, EventKind, Locomotion, Mask, Playhead,
    Pose, Source,
};

use crate::format_2::robot::clips::*;
use crate::format_2::{for_each_robot, robot};
use crate::known_poses::robot_at;
use crate::points;

const GAITS: &[(f32, &Clip)] = &[(0.6, &MARCH), (2.0, &HURRY)];
const PLANE: &[([f32; 2], &Clip)] =
    &[([0.0, 0.6], &MARCH), ([1.5, 0.0], &SIDLE), ([0.0, 2.0], &HURRY)];
const BLENDS: &[Source] =
    &[Source::Locomotion(Locomotion::new(GAITS)), Source::BlendSpace(BlendSpace::new(PLANE))];

/// The calls that `busy.state` was saved after. They use every setting of a layer.
fn busy() -> Animator<'static, 3> {
    let mut animator = unplayed();
    let gaits = Locomotion::new(GAITS).in_step_on(robot::events::LEFT_FOOT);
    animator[0].play(gaits.with_parameter(1.0), 0.0);
    animator[1].set_mask(robot::masks::ARM);
    animator[1].set_model_space(true);
    animator[1].set_weight(0.75);
    animator[1]
        .play(Playhead::new(&UNEVEN).with_time(1.5).with_speed(-1.0).with_looping(false), 0.0);
    animator[2].set_inertial(true);
    animator[2].set_speed(0.5);
    animator[2].play(&WAVE_ADDED, 0.25);
    animator.update(0.25);
    animator[0].play(BlendSpace::new(PLANE).with_parameter([0.5, 0.9]), 0.5);
    animator[1].play_once(&WAVE, 0.5, 0.25);
    animator.update(0.375);
    animator[2].stop(0.125);
    animator
}

fn unplayed() -> Animator<'static, 3> {
    Animator::new([Mask::ALL, robot::masks::UPPER_BODY, Mask::ALL])
}

/// It was saved 0.41 s into the wave.
#[test]
fn a_saved_clip_goes_on_from_its_time_with_its_span_open() {
    let state = AnimatorState::from_bytes(include_bytes!("../../fixtures/format-2/waving.state"));
    for_each_robot(|model| {
        let (mut animator, mut pose) = (Animator::new([Mask::ALL]), Pose::new(model.skeleton()));
        animator.restore(&state.unwrap(), &Catalog::new(model.clips())).unwrap();
        animator.apply(&mut pose);
        robot_at(Some("wave"), 0.41).assert_is(&points(model, &pose));
        assert!(animator.is_open(robot::events::LEFT_UP));

        let step = animator.update(1.09);
        let fired: Vec<_> = step.fired().map(|fired| (fired.event.name(), fired.kind)).collect();
        assert_eq!(fired, [("left_up", EventKind::End), ("hit", EventKind::Begin)]);
        animator.apply(&mut pose);
        robot_at(Some("wave"), 1.5).assert_is(&points(model, &pose));
    });
}

#[test]
fn saved_fades_blends_and_settings_play_as_the_calls_that_made_them() {
    let bytes = AnimatorState::from_bytes(include_bytes!("../../fixtures/format-2/busy.state"));
    let json = serde_json::from_str(include_str!("../../fixtures/format-2/busy.json"));
    let masks = [robot::masks::ARM];
    let catalog = Catalog::new(robot::MODEL.clips()).with_blends(BLENDS).with_masks(&masks);
    for state in [bytes.unwrap(), json.unwrap()] {
        let (mut restored, mut live) = (unplayed(), busy());
        restored.restore(&state, &catalog).unwrap();
        assert_eq!((restored[1].weight(), restored[2].speed()), (0.75, 0.5));
        assert_eq!(restored[1].mask().weight(robot::joints::CHEST), 0.5);
        for _ in 0..40 {
            let [got, wanted] = [&mut restored, &mut live].map(|animator| {
                let (step, mut pose) = (animator.update(0.05), robot::rest_pose());
                let fired: Vec<_> = step.fired().map(|f| (f.event.name(), f.kind)).collect();
                let (travel, fade) = (step.root_motion().translation(), step.inertial_fade());
                animator.apply(&mut pose);
                ((fired, fade), [points(&robot::MODEL, &pose), vec![travel.into()]].concat())
            });
            assert_eq!(got.0, wanted.0);
            assert!(got.1.iter().zip(wanted.1).all(|(got, wanted)| got.distance(wanted) < 1e-5));
        }
        // The fade has ended, so it moves at the blend space's parameter.
        let travel = restored.update(1.0).root_motion().translation();
        assert!(Vec3::new(0.5, 0.0, 0.9).distance(travel.into()) < 2e-3, "{travel:?}");
    }
}

#[test]
fn a_state_with_masks_and_blends_restores_on_the_model_once_it_is_converted_again() {
    let state =
        AnimatorState::from_bytes(include_bytes!("../../fixtures/format-2/busy.state")).unwrap();
    let new = crate::format_2::bake("robot.toml").leak();
    let clip = |old: &Clip| new.clip(old.name()).unwrap();
    let gaits: Vec<_> = GAITS.iter().map(|&(speed, old)| (speed, clip(old))).collect();
    let plane: Vec<_> = PLANE.iter().map(|&(point, old)| (point, clip(old))).collect();
    let (blends, masks) = (
        [Locomotion::new(&gaits).into(), BlendSpace::new(&plane).into()],
        [new.mask("arm").unwrap()],
    );
    let (mut restored, mut live) =
        (Animator::new([Mask::ALL, new.mask("upper_body").unwrap(), Mask::ALL]), busy());
    restored
        .restore(&state, &Catalog::new(new.clips()).with_blends(&blends).with_masks(&masks))
        .unwrap();
    let (mut got, mut wanted) = (Pose::new(new.skeleton()), robot::rest_pose());
    for _ in 0..20 {
        restored.update(0.05);
        live.update(0.05);
        restored.apply(&mut got);
        live.apply(&mut wanted);
        let pairs = points(&new, &got).into_iter().zip(points(&robot::MODEL, &wanted));
        assert!(
            pairs
                .map(|(got, wanted)| got.distance(wanted))
                .all(|gap| gap < 2.0 * crate::known_poses::BUDGET)
        );
    }
}
