//! Each span's begin has its end.

use std::sync::LazyLock;

use proptest::prelude::*;
use skin_runtime::EventKind::{Begin, End, Instant};
use skin_runtime::{
    Animator, Catalog, Clip, Event, EventKind, Locomotion, Mask, Model, Playhead, Step,
};

use crate::stick::stick;
use crate::support::*;

/// Each clip lasts a second.
static MODEL: LazyLock<Model> = LazyLock::new(|| {
    let turn = &[("j1/rz.ANGLE", &[(0.0, 0.0), (1.0, 20.0)][..])][..];
    stick(
        &[("swing", turn), ("guard", turn), ("idle", turn)],
        "[clips.swing]\nevents = { whoosh = 0.375 }\nspans = { hit = [0.25, 0.5], combo = [0.5, 0.75] }
         [clips.guard]\nspans = { block = [0, 1], hit = [[0, 0.125], [0.875, 1]] }",
    )
});

fn clip(name: &str) -> &'static Clip<'static> {
    MODEL.clip(name).unwrap()
}

fn span(name: &str) -> Event<'static> {
    let mut spans = MODEL.clips().iter().flat_map(|clip| clip.spans());
    spans.find(|(_, event)| event.name() == name).unwrap().1
}

fn fired<const N: usize>(step: Step<'static, N>) -> Vec<(&'static str, EventKind)> {
    step.fired().map(|fired| (fired.event.name(), fired.kind)).collect()
}

#[test]
fn a_step_over_whole_spans_gives_their_edges_in_order_either_way() {
    let forwards =
        [("hit", Begin), ("whoosh", Instant), ("hit", End), ("combo", Begin), ("combo", End)];
    assert_eq!(fired(Playhead::new(clip("swing")).update(2.0)), forwards.repeat(2));
    let backwards =
        [("combo", Begin), ("combo", End), ("hit", Begin), ("whoosh", Instant), ("hit", End)];
    assert_eq!(fired(Playhead::new(clip("swing")).update(-1.0)), backwards);
    assert_eq!(Playhead::new(clip("swing")).update(1.0).events().count(), 1);
}

#[test]
fn a_seek_ends_the_span_that_it_leaves_and_begins_the_one_that_it_enters() {
    let mut playhead = Playhead::new(clip("swing"));
    assert!(playhead.update(0.3).is_open(span("hit")));
    assert!(playhead.update(0.0).is_open(span("hit")));
    playhead.seek(0.6);
    assert_eq!(fired(playhead.update(0.01)), [("hit", End), ("combo", Begin)]);
}

#[test]
fn an_interrupted_clip_ends_its_span_at_once() {
    let mut animator = Animator::new([Mask::ALL; 2]);
    animator[1].play_once(clip("swing"), 0.0, 0.0);
    animator[1].set_weight(0.5);
    let begin = animator.update(0.3).fired().next().unwrap();
    assert_eq!((begin.clip.name(), begin.layer, begin.weight), ("swing", 1, 0.5));
    assert!(animator.is_open(span("hit")) && !animator[0].is_open(span("hit")));
    animator[1].stop_once(5.0);
    assert_eq!(fired(animator.update(0.01)), [("hit", End)]);
    assert!(!animator.is_open(span("hit")));
}

#[test]
fn a_span_to_the_end_of_a_held_clip_ends_with_it() {
    let mut playhead = Playhead::new(clip("guard")).with_looping(false);
    playhead.update(0.9);
    assert_eq!(fired(playhead.update(0.5)), [("block", End), ("hit", End)]);
    assert_eq!(fired(playhead.update(0.5)), []);
}

#[test]
fn an_events_weight_is_its_gaits() {
    let gaits = [(0.0, &hero::clips::IDLE), (1.4, &hero::clips::WALK)];
    let step = Locomotion::new(&gaits).with_parameter(0.35).update(0.1).fired().next().unwrap();
    assert_about(step.weight, 0.25, 1e-6);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn begins_and_ends_alternate_whatever_a_game_does(
        commands in prop::collection::vec((0..9_u8, 0..3_usize, 0..9_u8, -12..20_i8), 1..60),
    ) {
        let gaits = [(0.0, clip("swing")), (0.5, clip("guard")), (1.0, clip("idle"))];
        let blends = [Locomotion::new(&gaits).into()];
        let (mut animator, mut alone) = (Animator::new([Mask::ALL]), Locomotion::new(&gaits));
        let (mut open, mut open_alone) = (Vec::new(), Vec::new());
        for (action, clip, eighths, steps) in commands.into_iter().chain([(0, 0, 0, 1)]) {
            let (clip, number, dt) = (MODEL.clips()[clip], f32::from(eighths) / 8.0, f32::from(steps) / 16.0);
            let layer = &mut animator[0];
            match action {
                0 => layer.stop(number),
                1 => layer.stop_once(number),
                2 => layer.play_once(clip, number, 0.1),
                3 => layer.restart(Playhead::new(clip).with_time(number), 2.0),
                4 => layer.play(Playhead::new(clip).with_looping(false), number),
                5 => layer.play(Locomotion::new(&gaits).with_parameter(number), 0.2),
                6 => {
                    let state = std::mem::replace(&mut animator, Animator::new([Mask::ALL])).save();
                    animator.restore(&state, &Catalog::new(MODEL.clips()).with_blends(&blends)).unwrap();
                }
                _ => {}
            }
            alone.set_parameter(number);
            for (step, open) in [(animator.update(dt), &mut open), (alone.update(dt), &mut open_alone)] {
                for fired in step.fired() {
                    let span = (fired.clip.name(), fired.event);
                    match fired.kind {
                        Begin => open.push(span),
                        End => drop(open.remove(open.iter().position(|open| *open == span).unwrap())),
                        _ => {}
                    }
                }
                for name in ["hit", "combo", "block"].map(span) {
                    prop_assert_eq!(step.is_open(name), open.iter().any(|open| open.1 == name));
                }
            }
            prop_assert_eq!(animator.is_open(span("hit")), open.iter().any(|open| open.1 == span("hit")));
        }
        prop_assert!(open.is_empty());
    }
}
