//! The `MOTION` section: a row of numbers for each frame.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};

use super::hierarchy::{BvhChannel, BvhNode};
use super::words::Words;
use crate::diagnostic::WarningKind;
use crate::limits;
use crate::read::common::{Quota, Result, Site, check_motion, check_span};
use crate::scene::{Clip, Interpolation, Keys, Motion, Track, Trs};

/// The file's clip, unless it has no frames.
pub fn read(words: &mut Words, nodes: &[BvhNode], basis: &DAffine3) -> Result<Option<Clip>> {
    if words.skip("") {
        return Ok(None);
    }
    words.expect("Frames")?;
    words.skip(":");
    let count_site = words.word();
    let stated = count_site.count()?;
    words.expect("Frame")?;
    words.expect("Time")?;
    words.skip(":");
    let step_site = words.word();
    let step = exact_step(step_site.number()?);
    if step <= 0.0 && stated > 1 {
        return step_site.expected("a frame time above 0");
    }

    let width: usize = nodes.iter().map(|node| node.channels.len()).sum();
    let max_frames = limits::FRAMES.min(limits::BAKED_KEYS / nodes.len());
    let numbers = rows(words, width, (stated, max_frames))?;
    let frames = numbers.len().checked_div(width).unwrap_or(0);
    // Many tools miscount by one.
    if frames.abs_diff(stated) > 1 && width > 0 {
        count_site.warn(WarningKind::BadKeys, || {
            format!("the file states {stated} frames, and holds {frames}")
        });
    }
    if frames == 0 {
        return Ok(None);
    }

    let (name, end) = (step_site.reading().file.stem(), (frames - 1) as f64 * step);
    check_span(&name, 0.0, end, step_site)?;
    let times: Arc<[f64]> = (0..frames).map(|frame| frame as f64 * step).collect();
    let (mut tracks, mut first) = (Vec::new(), 0);
    for (joint, node) in nodes.iter().enumerate().filter(|(_, node)| !node.channels.is_empty()) {
        let rows = numbers.chunks_exact(width).map(|row| &row[first..]);
        let mut motion = Motion::default();
        motion.push_keys(keys(node, rows, &times), basis);
        check_motion(&motion, node.site)?;
        tracks.push(Track { joint, motion });
        first += node.channels.len();
    }
    Ok(Some(Clip { tracks, ..Clip::new(name, 0.0, end) }))
}

/// Whole frames of `width` numbers. Some tools put each on a line with more after it, and some break lines anywhere.
fn rows(words: &mut Words, width: usize, (stated, max_frames): (usize, usize)) -> Result<Vec<f64>> {
    let (mut numbers, mut line_ends, first) = (Vec::new(), Vec::new(), words.clone().word());
    loop {
        let word = words.word();
        if word.is("") {
            break;
        } else if numbers.len() > max_frames * (width + 1) {
            return Err(word.error(format!(
                "the take passes the limit of {max_frames} frames for this skeleton"
            )));
        }
        Quota::Keys.spend(1, word)?;
        numbers.push(word.number()?);
        line_ends.extend(words.is_at_line_end().then_some(numbers.len()));
    }
    let length = line_ends.first().copied().unwrap_or(0);
    let is_table = line_ends.iter().zip(1..).all(|(&end, lines)| end == lines * length)
        && line_ends.len().abs_diff(stated) <= 1;
    if is_table && length != width && numbers.len() != stated.saturating_mul(width) {
        let cause = format!("each row has {length} numbers for {width} channels");
        if length < width {
            return Err(first
                .error(cause)
                .help("the hierarchy and the motion are of different skeletons".to_owned()));
        }
        first.warn(WarningKind::BadKeys, || format!("{cause}, and the last are left out"));
        return Ok(numbers.chunks(length).flat_map(|row| &row[..width]).copied().collect());
    }
    let frames = numbers.len().checked_div(width).unwrap_or(0);
    if frames * width != numbers.len() && frames != stated {
        let cause =
            format!("{} numbers are no whole count of frames of {width} channels", numbers.len());
        return Err(words.word().error(cause).help("the file may be cut short".to_owned()));
    }
    Ok(numbers)
}

/// Snaps a frame time to its exact rate. Files round it, to 0.0333 or 0.008333, which adds up over
/// a long take. NTSC rates are 0.1% below whole ones, and are recognised if the file has enough
/// digits.
fn exact_step(step: f64) -> f64 {
    let whole = 1.0 / (1.0 / step).round();
    let last_digit = (1..10)
        .map(|digits| 0.1_f64.powi(digits))
        .find(|unit| (step / unit - (step / unit).round()).abs() < 1e-4)
        .unwrap_or(0.0);
    let is_near = |exact: &f64| {
        (exact / step - 1.0).abs() < 3e-4
            || (exact - step).abs() < last_digit.min(4e-5) && step > 4e-3
    };
    [whole, whole * 1.001].into_iter().find(is_near).unwrap_or(step)
}

/// A position channel replaces the offset, and rotations nest in the order listed.
fn keys<'a>(node: &BvhNode, rows: impl Iterator<Item = &'a [f64]>, times: &Arc<[f64]>) -> Trs {
    let mut values: [Vec<[f32; 4]>; 3] = Default::default();
    for row in rows {
        let (mut translation, mut rotation, mut scale) = (node.offset, DQuat::IDENTITY, DVec3::ONE);
        for (channel, &number) in node.channels.iter().zip(row) {
            match *channel {
                BvhChannel::Position(axis) => translation[axis] = number,
                BvhChannel::Rotation(axis) => {
                    rotation *= DQuat::from_axis_angle(DVec3::AXES[axis], number.to_radians())
                }
                BvhChannel::Scale(axis) => scale[axis] = number,
            }
        }
        for (keys, value) in
            values.iter_mut().zip([translation.extend(0.0), rotation.into(), scale.extend(0.0)])
        {
            keys.push(value.as_vec4().to_array());
        }
    }
    let [translation, rotation, scale] =
        values.map(|values| Keys::new(Arc::clone(times), values.into(), Interpolation::Linear));
    Trs { translation, rotation, scale }
}
