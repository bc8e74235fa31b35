//! Which channels make which clip, and how long it is.

use headerify::WarningKind;

use crate::support::*;

fn slide(id: &str, keys: &[(f64, f64)]) -> String {
    ramp(id, "thing/move.X", keys)
}

#[test]
fn all_channels_are_one_clip_that_is_named_after_the_file_and_starts_at_zero() {
    let lift = ramp("lift", "thing/move.Y", &[(11.0, 5.0), (13.0, 7.0)]);
    let baked = bake(Dae::animated(slide("slide", &[(10.0, 0.0), (12.0, 4.0)]) + &lift).text());
    assert_eq!(clip_list(&baked), ["model 3"]);
    assert_shifted(&baked, at(0.5), [1.0, 5.0, 0.0]);
    assert_shifted(&baked, at(2.5), [4.0, 6.5, 0.0]);
}

#[test]
fn animations_of_the_same_target_are_separate_clips() {
    let actions =
        slide("walk", &[(0.0, 0.0), (2.0, 2.0)]) + &slide("run", &[(0.0, 0.0), (1.0, 8.0)]);
    let baked = bake(Dae::animated(actions).text());
    assert_eq!(clip_list(&baked), ["walk 2", "run 1"]);
    assert_shifted(&baked, Some((1, 0.5)), [4.0, 0.0, 0.0]);
}

#[test]
fn declared_clips_are_cut_to_their_start_and_end() {
    let clips = clip("late", [3.0, 5.0], "slide") + &clip("early", [0.5, 1.0], "slide");
    let baked =
        bake(Dae { clips, ..Dae::animated(slide("slide", &[(0.0, 0.0), (4.0, 8.0)])) }.text());
    assert_eq!(clip_list(&baked), ["late 2", "early 0.5"]);
    assert_shifted(&baked, Some((0, 0.5)), [7.0, 0.0, 0.0]);
    assert_shifted(&baked, Some((0, 2.0)), [8.0, 0.0, 0.0]);
    assert_shifted(&baked, Some((1, 0.0)), [1.0, 0.0, 0.0]);
}

#[test]
fn channels_in_no_declared_clip_make_a_clip_of_their_own() {
    let keys = [(0.0, 0.0), (1.0, 8.0)];
    let dae = Dae::animated(slide("slide", &keys) + &ramp("lift", "thing/move.Y", &keys));
    let text = Dae { clips: clip("only", [0.0, 1.0], "slide"), ..dae }.text();
    let baked = bake(&text);
    assert_eq!(clip_list(&baked), ["only 1", "lift 1"]);
    assert_shifted(&baked, at(1.0), [8.0, 0.0, 0.0]);
    assert_shifted(&baked, Some((1, 1.0)), [0.0, 8.0, 0.0]);

    // A manifest that cuts "the only clip" still means the one that the file lists.
    let folder = Folder::new();
    folder.write("model.dae", text);
    let manifest =
        folder.write("model.toml", "model = 'model.dae'\n[clips.half]\nrange = [0, 0.5]");
    let baked = try_bake(&headerify::Config::new(manifest)).unwrap();
    assert_shifted(&baked, at(0.5), [4.0, 0.0, 0.0]);
}

#[test]
fn a_cameras_track_does_not_stretch_the_clip() {
    let pan = ramp("pan", "lens/move.X", &[(0.0, 0.0), (60.0, 1.0)]);
    let mut dae = Dae::animated(pan + &slide("slide", &[(1.0, 0.0), (2.0, 4.0)]));
    dae.scene +=
        &node("lens", r##"<translate sid="move">0 0 0</translate><instance_camera url="#c"/>"##);
    assert_eq!(clip_list(&bake(dae.text())), ["model 1"]);
}

#[test]
fn dead_channels_are_counted_in_one_warning() {
    let keys = [(0.0, 0.0), (1.0, 4.0)];
    let dead =
        ["gone/move.X", "thing/gone.X", "thing/move.ANGLE"].map(|to| ramp("dead", to, &keys));
    let text = Dae::animated(dead.concat() + &slide("slide", &keys)).text();
    let baked = bake_warned(&text, WarningKind::SkippedAnimation);
    let warning = &baked.warnings()[0];
    assert_eq!((warning.count(), warning.line()), (3, text.line_of(r#"target="gone"#)));
    assert_says(warning, &["model.dae:", "`gone/move.X`", "2 more", "[skipped-animation]"]);
    assert_shifted(&baked, at(1.0), [4.0, 0.0, 0.0]);
}

#[test]
fn one_key_is_a_clip_of_no_length_and_no_key_is_no_clip() {
    let baked = bake(Dae::animated(slide("slide", &[(5.0, 2.0)])).text());
    assert_eq!(clip_list(&baked), ["model 0"]);
    assert_shifted(&baked, at(1.0), [2.0, 0.0, 0.0]);
    assert!(clip_list(&bake(Dae::animated(slide("slide", &[])).text())).is_empty());
}
