//! BVH files as tools and people save them.

use headerify::WarningKind;

use crate::support::*;

fn take(frames: usize, step: &str, row: impl Fn(usize) -> String) -> String {
    let rows: String = (0..frames).map(|frame| row(frame) + "\n").collect();
    let skeleton = "ROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\nEnd Site\n{\nOFFSET 0 2.4 0\n}\n}";
    format!("HIERARCHY\n{skeleton}\nMOTION\nFrames: {frames}\nFrame Time: {step}\n{rows}")
}

fn rising(frame: usize) -> String {
    format!("0 {frame}.5 0")
}

#[test]
fn the_same_take_reads_alike_however_it_was_saved() {
    let clean = take(4, "0.5", rising);
    let wanted = bake(&clean).to_source();
    let wide =
        std::iter::once(0xfeff).chain(clean.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let saves = [
        clean.replace('.', ",").into_bytes(),
        clean.replace(' ', "\u{a0}").into_bytes(),
        (clean.clone() + "0 4.5").into(),
        take(4, "0.5", |frame| rising(frame).replace(' ', "\n")).into(),
        wide,
    ];
    saves.iter().for_each(|file| assert!(bake(file).to_source() == wanted));
    assert!(
        bake_warned(take(4, "0.5", |frame| rising(frame) + " 7"), WarningKind::BadKeys).to_source()
            == wanted
    );
    refused(take(3, "0.5", |_| "0 1".to_owned()), &["2 numbers for 3 channels"]);
}

#[test]
fn a_rounded_frame_time_is_the_rate_that_it_stands_for() {
    for (step, seconds) in [
        ("0.0333", 10.0),
        ("0.033333", 10.0),
        ("0.033367", 10.01),
        ("0.0167", 5.0),
        ("0.016683", 5.005),
        ("0.035", 10.5),
    ] {
        let duration =
            bake(take(301, step, rising)).with_model(|model| model.clips()[0].duration());
        assert!((duration - seconds).abs() < 1e-4, "{step}: {duration}");
    }
}

#[test]
fn an_endless_take_is_refused() {
    refused(take(1_400_000, "0.0001", |_| "0 0 0".to_owned()), &["limit of 1000000 frames"]);
}
