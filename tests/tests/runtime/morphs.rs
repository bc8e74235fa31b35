//! Morph weights fade as joints do.

use skin_runtime::{Animator, Locomotion, Mask, Model, Pose};

use crate::stick::{joints, stick};
use crate::support::*;

/// Each of `smile` and `frown` holds one morph at 1, and says nothing of the other.
fn face() -> Model<'static> {
    let held = &[(0.0, 1.0), (2.0, 1.0)];
    let nod = &[(0.0, 0.0), (2.0, 20.0)];
    stick(
        &[
            ("smile", &[("weights(0)", held)]),
            ("frown", &[("weights(1)", held)]),
            ("nod", &[("j1/rx.ANGLE", nod)]),
        ],
        "",
    )
}

#[track_caller]
fn assert_weights<const N: usize>(
    model: &Model,
    animator: &Animator<N>,
    [first, second]: [f32; 2],
) {
    let mut pose = Pose::new(model.skeleton());
    animator.apply(&mut pose);
    assert_about(pose.morph_weights()[0], first, 1e-4);
    assert_about(pose.morph_weights()[1], second, 1e-4);
}

#[test]
fn a_cross_fade_takes_each_morph_along_under_any_mask() {
    let model = face();
    for mask in [Mask::ALL, Mask::subtree(joints(&model)[1])] {
        let mut animator = Animator::new([mask]);
        animator[0].play(model.clip("smile").unwrap(), 0.0);
        animator.update(0.1);
        animator[0].play(model.clip("frown").unwrap(), 1.0);
        for step in 1..=10 {
            animator.update(0.1);
            let x = step as f32 / 10.0;
            let eased = x * x * (3.0 - 2.0 * x);
            assert_weights(&model, &animator, [1.0 - eased, 0.25 + 0.75 * eased]);
        }
    }
}

#[test]
fn a_one_shot_fades_out_a_morph_that_it_does_not_animate() {
    let (model, mut animator) = (face(), Animator::new([Mask::ALL]));
    animator[0].play(model.clip("smile").unwrap(), 0.0);
    animator[0].play_once(model.clip("nod").unwrap(), 0.5, 0.5);
    for (dt, smile) in [(0.25, 0.5), (0.75, 0.0), (0.75, 0.5), (0.5, 1.0)] {
        animator.update(dt);
        assert_weights(&model, &animator, [smile, 0.25]);
    }
}

#[test]
fn a_masked_layer_leaves_the_morphs_that_it_does_not_animate() {
    let model = face();
    let mut animator = Animator::new([Mask::ALL, Mask::subtree(joints(&model)[1])]);
    animator[0].play(model.clip("smile").unwrap(), 0.0);
    animator[1].play(model.clip("frown").unwrap(), 0.0);
    assert_weights(&model, &animator, [1.0, 1.0]);
}

#[test]
fn gaits_and_whole_layers_blend_their_morphs() {
    let model = face();
    let [smile, frown] = ["smile", "frown"].map(|name| model.clip(name).unwrap());
    let (mut blended, mut layered) = (Pose::new(model.skeleton()), Pose::new(model.skeleton()));
    Locomotion::new(&[(0.0, smile), (1.0, frown)]).with_parameter(0.2).apply(&mut blended);
    layered.sample(smile, 0.0);
    layered.layer(frown, 0.0, &Mask::ALL, 0.2);
    for pose in [blended, layered] {
        assert_about(pose.morph_weights()[0], 0.8, 1e-4);
        assert_about(pose.morph_weights()[1], 0.4, 1e-4);
    }
}
