//! An animation curve, with its tangents and what it does outside its keys.

use ufbx::{ExtrapolationMode, Interpolation, Keyframe};

use crate::diagnostic::WarningKind;
use crate::read::common::{Behaviour, Extrapolation, Quota, Result, Site, is_usable};
use crate::scene::{BezierHandles, Curve, Key};

/// For a "constant next" key, the seconds before the curve steps to the next key's value.
const STEP_DELAY: f64 = 1e-4;

/// The curve from `start` to `end`. `None` if it has no usable key.
pub fn read(fbx: &ufbx::AnimCurve, start: f64, end: f64, site: impl Site) -> Result<Option<Curve>> {
    Quota::Steps.spend(fbx.keyframes.len(), &site)?;
    let is_valid = |key: &&Keyframe| is_usable(key.time) && is_usable(key.value);
    let mut keyframes: Vec<_> = fbx.keyframes.iter().filter(is_valid).collect();
    if keyframes.len() < fbx.keyframes.len() || !keyframes.is_sorted_by(|a, b| a.time <= b.time) {
        site.warn(WarningKind::BadKeys, || {
            format!("keys of {site} are out of order or not numbers")
        });
        keyframes.sort_by(|a, b| a.time.total_cmp(&b.time));
    }
    let Some(first) = keyframes.first() else { return Ok(None) };
    let mut keys = vec![Key { time: first.time, value: first.value, handles: None }];
    for [from, to] in keyframes.array_windows() {
        let mut bent = None;
        let mut add = |time, value| keys.push(Key { time, value, handles: None });
        match from.interpolation {
            _ if from.time == to.time => {}
            Interpolation::Cubic => bent = handles(from, to),
            Interpolation::ConstantPrev if from.value != to.value => add(to.time, from.value),
            Interpolation::ConstantNext if from.value != to.value => {
                let time = (from.time + STEP_DELAY).min(to.time);
                add(time, from.value);
                add(time, to.value);
            }
            _ => {}
        }
        keys.push(Key { time: to.time, value: to.value, handles: bent });
    }
    let cycles = |stated: &ufbx::Extrapolation| u32::try_from(stated.repeat_count).ok();
    let extrapolation = Extrapolation {
        before: behaviour(fbx.pre_extrapolation.mode),
        after: behaviour(fbx.post_extrapolation.mode),
        cycles_before: cycles(&fbx.pre_extrapolation),
        cycles_after: cycles(&fbx.post_extrapolation),
    };
    extrapolation.bake_keys(&keys.into_iter().collect(), start, end, site).map(Some)
}

/// `None` if the segment is straight, as most are in a baked take, or its tangents are unusable.
fn handles(from: &Keyframe, to: &Keyframe) -> Option<BezierHandles> {
    let width = to.time - from.time;
    let times = [f64::from(from.right.dx) / width, 1.0 - f64::from(to.left.dx) / width];
    let values = [from.value + f64::from(from.right.dy), to.value - f64::from(to.left.dy)];
    // Tangents are stored as `f32`.
    let rise = to.value - from.value;
    let is_on_line =
        |at: usize| (from.value + rise * times[at] - values[at]).abs() <= 1e-6 * rise.abs();
    let is_valid = times.into_iter().chain(values).all(is_usable);
    let times = times.map(|time| time.clamp(0.0, 1.0));
    (is_valid && !(is_on_line(0) && is_on_line(1))).then_some(BezierHandles { times, values })
}

fn behaviour(mode: ExtrapolationMode) -> Behaviour {
    match mode {
        ExtrapolationMode::Constant => Behaviour::Hold,
        ExtrapolationMode::Repeat => Behaviour::Cycle,
        ExtrapolationMode::Mirror => Behaviour::Oscillate,
        ExtrapolationMode::Slope => Behaviour::Gradient,
        ExtrapolationMode::RepeatRelative => Behaviour::CycleRelative,
    }
}
