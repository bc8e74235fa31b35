//! Outline and wibbly.

use skin_render::{Look, Paint};

use crate::support::*;

/// A blue square of side 1.
fn bordered(look: Look, seed: u64, time: f32) -> Picture {
    let (block, mut frame) = (square(1.0, &Paint::matte([0.0, 0.0, 0.5])), stage(&[]));
    (frame.style.seed, frame.time) = (seed, time);
    frame.prop(&block, HERE).with(look);
    draw(&frame)
}

/// How many pixels outside the square each pixel of its border is.
fn offsets(picture: &Picture) -> Vec<f32> {
    let border = picture.changes(&bordered(Look::Phong, 0, 0.0));
    border.iter().map(|[x, y]| (x.abs().max(y.abs()) - 0.5) / PIXEL).collect()
}

#[test]
fn an_outline_is_an_unbroken_ring_just_outside() {
    let offsets = offsets(&bordered(Look::Outline, 0, 0.0));
    assert!(offsets.iter().all(|offset| (0.0..2.0).contains(offset)));
    // The ring of pixels around 64 by 64.
    assert_eq!(offsets.iter().filter(|&&offset| offset < 1.0).count(), 66 * 66 - 64 * 64);
}

#[test]
fn an_outline_follows_the_pose_and_draws_no_inner_edges() {
    for pose in [running(0.0), running(0.3)] {
        let mut frame = stage(&[]);
        (frame.ambient, frame.backdrop) = ([0.0; 3], [WHITE; 2]);
        let plain = draw_hero(frame.clone(), &pose);
        frame.looks.push(Look::Outline);
        let border = draw_hero(frame, &pose).changes(&plain);
        assert!(border.len() > 300);
        for [x, y] in border {
            let near = (0..25).map(|cell| [cell % 5, cell / 5].map(|at| (at - 2) as f32 * PIXEL));
            let mut near = near.map(|[dx, dy]| plain.at(x + dx, (y + dy).max(PIXEL - 1.0)));
            assert!(plain.at(x, y) != BLACK && near.any(|pixel| pixel != [255; 3]), "at {x}, {y}");
        }
    }
}

#[test]
fn a_wibbly_border_strays_both_ways_but_not_far() {
    let offsets = offsets(&bordered(Look::Wibbly, 0, 0.0));
    assert!(offsets.iter().any(|&offset| offset < 0.0));
    assert!(offsets.iter().any(|&offset| offset > 2.0));
    assert!(offsets.iter().all(|offset| (-4.0..6.0).contains(offset)));
}

#[test]
fn a_wibbly_border_depends_on_the_seed_and_the_time_alone() {
    let first = bordered(Look::Wibbly, 7, 1.0);
    first.assert_like(&bordered(Look::Wibbly, 7, 1.0));
    assert!(first.changes(&bordered(Look::Wibbly, 8, 1.0)).len() > 300);
    assert!(first.changes(&bordered(Look::Wibbly, 7, 1.1)).len() > 300);
}

#[test]
fn each_object_keeps_its_own_kind_of_border() {
    let block = square(0.5, &Paint::matte([0.0, 0.0, 0.5]));
    let pair = |left, right| {
        let mut frame = stage(&[]);
        frame.prop(&block, at(-0.5, 0.0, 0.0)).with(left);
        frame.prop(&block, at(0.5, 0.0, 0.0)).with(right);
        draw(&frame)
    };
    let mixed = pair(Look::Outline, Look::Wibbly);
    let lightning = mixed.changes(&pair(Look::Outline, Look::Phong));
    assert!(lightning.len() > 100 && lightning.iter().all(|&[x, _]| x > 0.0));
    let outline = mixed.changes(&pair(Look::Phong, Look::Wibbly));
    assert!(outline.len() > 100 && outline.iter().all(|&[x, _]| x < 0.0));
}
