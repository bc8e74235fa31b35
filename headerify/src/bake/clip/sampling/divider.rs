//! Subdivides the spans between a file's keys, until linear interpolation follows the motion.

use skin_runtime::internal::Channel;

use super::frames::TimedSample;
use crate::bake::clip::root::Ground;
use crate::bake::clip::sensitivity::ErrorSensitivities;
use crate::bake::clip::source::{Sample, SampleKind, SourceClip};
use crate::bake::clip::timeline::Timeline;
use crate::bake::local::{CHANNELS, squared_lerp_error};
use crate::scene::KeySide;

/// The fraction of the budget allowed for interpolating between frames, over a whole limb.
const LINEARITY_FRACTION: f32 = 0.3;
/// A shorter span is not divided.
const MIN_SPAN_SECONDS: f32 = 1e-8;
/// The samples that cutting a span in three adds: two frames, and two probes for each.
const SAMPLES_PER_DIVISION: usize = 6;

pub struct Subdivider<'a> {
    source: &'a SourceClip<'a>,
    tolerance: f32,
    /// The samples that fill a window.
    window: usize,
    /// The samples that subdivision may still add. When they run out, spans stay curved and their
    /// probes show the error.
    spare_samples: usize,
    extra_per_key: usize,
    origin: Option<Ground>,
    samples: Vec<Sample>,
}

impl<'a> Subdivider<'a> {
    pub fn new(
        source: &'a SourceClip<'a>,
        window: usize,
        extra_per_key: usize,
        spare_samples: usize,
    ) -> Self {
        let parents = &source.rig.parents;
        let mut depths = vec![0_u16; parents.len()];
        source.moved().for_each(|joint| depths[joint] = 1);
        for (joint, parent) in parents.iter().enumerate() {
            depths[joint] += parent.map_or(0, |parent| depths[parent]);
        }
        let depth = depths.into_iter().max().unwrap_or(0).max(1);
        let tolerance = source.rig.budget * LINEARITY_FRACTION / f32::from(depth);
        Self {
            source,
            tolerance,
            window,
            spare_samples,
            extra_per_key,
            origin: None,
            samples: Vec::new(),
        }
    }

    /// Passes `take` one or more windows that cover `frames`.
    pub fn divide(
        &mut self,
        frames: Vec<TimedSample>,
        sensitivities: ErrorSensitivities,
        take: &mut dyn FnMut(Timeline),
    ) {
        let mut frames = frames.into_iter();
        let Some(first) = frames.next() else { return };
        let mut start = first.at;
        self.origin.get_or_insert(first.sample.ground);
        self.samples.push(first.sample);
        for frame in frames {
            self.spare_samples = self.spare_samples.saturating_add(self.extra_per_key);
            let at = frame.at;
            self.advance(start, frame, &sensitivities, take);
            start = at;
        }
        take(self.finish_window(sensitivities));
    }

    fn finish_window(&mut self, sensitivities: ErrorSensitivities) -> Timeline {
        let mut samples = std::mem::take(&mut self.samples);
        for index in 1..samples.len() {
            let (earlier, later) = samples.split_at_mut(index);
            let (last, next) = (&earlier[index - 1], &mut later[0]);
            self.source.moved().for_each(|joint| next.locals[joint].follow(&last.locals[joint]));
        }
        Timeline { samples, sensitivities, origin: self.origin.unwrap_or_default() }
    }

    /// Adds the samples from the last one, taken at `start`, up to `end`.
    ///
    /// A span is probed at its thirds, since both an eased curve and nlerp are exact at its middle.
    fn advance(
        &mut self,
        start: f64,
        end: TimedSample,
        sensitivities: &ErrorSensitivities,
        take: &mut dyn FnMut(Timeline),
    ) {
        let from = self.samples[self.samples.len() - 1].time;
        let length = end.sample.time - from;
        if length > 0.0 && self.samples.len() > self.window + self.window / 4 {
            let shared = self.samples[self.samples.len() - 1].clone();
            take(self.finish_window(sensitivities.clone()));
            self.samples.push(shared);
        }
        let last = &self.samples[self.samples.len() - 1];
        // Probe times must be distinct `f32`s, so a very short span may have fewer probes.
        let mut times = vec![from + length / 3.0, from + length * (2.0 / 3.0)];
        times.dedup();
        times.retain(|&time| length > MIN_SPAN_SECONDS && from < time && time < end.sample.time);
        let probe = |&time: &f32| {
            let at = (self.source.plan.start + f64::from(time)).clamp(start, end.at.max(start));
            let sample = self.source.sample(
                at,
                if at < end.at { KeySide::After } else { KeySide::Before },
                last,
            );
            TimedSample { at, sample: Sample { time, kind: SampleKind::Division, ..sample } }
        };
        let probes: Vec<TimedSample> = times.iter().map(probe).collect();
        let is_straight =
            |probe: &TimedSample| self.is_straight(last, &end.sample, &probe.sample, sensitivities);
        if self.spare_samples < SAMPLES_PER_DIVISION || probes.iter().all(is_straight) {
            let checks =
                probes.into_iter().map(|probe| Sample { kind: SampleKind::Probe, ..probe.sample });
            self.samples.extend(checks);
            self.samples.push(end.sample);
            return;
        }
        self.spare_samples -= SAMPLES_PER_DIVISION;
        let mut start = start;
        for frame in probes.into_iter().chain([end]) {
            let at = frame.at;
            self.advance(start, frame, sensitivities, take);
            start = at;
        }
    }

    fn is_straight(
        &self,
        a: &Sample,
        b: &Sample,
        probe: &Sample,
        sensitivities: &ErrorSensitivities,
    ) -> bool {
        let alpha = (probe.time - a.time) / (b.time - a.time);
        let joint_fits = |joint: usize| {
            let (a, mut b, mut probe) = (&a.locals[joint], b.locals[joint], probe.locals[joint]);
            if *a == b && b == probe {
                return true;
            }
            b.follow(a);
            probe.follow(a);
            CHANNELS.iter().all(|&channel| {
                let wanted = &probe[channel];
                // Subdividing cannot fix `f32` rounding.
                let size = wanted[0].abs() + wanted[1].abs() + wanted[2].abs() + wanted[3].abs();
                let rounding = 4.0 * f32::EPSILON * (size + 1e-2);
                let allowed = (self.tolerance / sensitivities.of(joint, channel)).max(rounding);
                squared_lerp_error(
                    &a[channel],
                    &b[channel],
                    alpha,
                    wanted,
                    matches!(channel, Channel::Rotation),
                ) <= allowed * allowed
            })
        };
        let fits = |a: f64, b: f64, probe: f64, sensitivity: f32| {
            (a + (b - a) * f64::from(alpha) - probe).abs()
                <= f64::from(self.tolerance / sensitivity).max(probe.abs() * 1e-6)
        };
        let weight_fits = |m: usize| {
            fits(
                a.weights[m].into(),
                b.weights[m].into(),
                probe.weights[m].into(),
                sensitivities.of_morph(m),
            )
        };
        let (from, to, on) = (a.ground, b.ground, probe.ground);
        self.source.moved().all(joint_fits)
            && self.source.morphed().all(weight_fits)
            && fits(from.yaw, to.yaw, on.yaw, self.source.rig.diagonal)
            && (0..3)
                .all(|axis| fits(from.position[axis], to.position[axis], on.position[axis], 1.0))
    }
}
