//! The times at which keys are fitted and measured.

use skin_runtime::internal::Channel;

use crate::bake::clip::source::SampleKind;
use crate::bake::clip::timeline::Timeline;

pub struct GridPoint {
    pub time: f32,
    /// Whether the file has a key here, a key may be added here, or it is only for measuring error.
    pub kind: SampleKind,
    /// The index of the sample before it. `alpha` is the fraction of the way to the next.
    sample: usize,
    alpha: f32,
}

/// The timeline's frames, each cut into equal parts. Every second cut can become a key, since dense
/// keys interpolate slightly differently from what the frames were chosen for. The other cuts check
/// the middle of every span.
pub struct Grid {
    pub cuts: usize,
    /// Ascending, from the window's start to its end. A jump is two points at one time.
    pub points: Vec<GridPoint>,
}

impl Grid {
    pub fn new(timeline: &Timeline, cuts: usize) -> Self {
        let (samples, mut points) = (&timeline.samples, Vec::<GridPoint>::new());
        let point = |sample: usize, time: f32, kind| {
            let (start, end) = (samples[sample].time, samples[sample + 1].time);
            GridPoint {
                time,
                kind,
                sample,
                alpha: if time > start { (time - start) / (end - start) } else { 0.0 },
            }
        };
        let frames: Vec<usize> =
            (0..samples.len()).filter(|&at| samples[at].kind != SampleKind::Probe).collect();
        for span in frames.windows(2) {
            let (mut sample, start, end) = (span[0], samples[span[0]].time, samples[span[1]].time);
            points.push(point(sample, start, samples[sample].kind));
            for cut in 1..cuts {
                let time = start + (end - start) * (cut as f32 / cuts as f32);
                if points[points.len() - 1].time < time && time < end {
                    sample +=
                        samples[sample + 1..span[1]].partition_point(|next| next.time <= time);
                    points.push(point(
                        sample,
                        time,
                        if cut % 2 == 0 { SampleKind::Division } else { SampleKind::Probe },
                    ));
                }
            }
        }
        points[0].kind = SampleKind::Key;
        points.push(GridPoint {
            time: timeline.end(),
            kind: SampleKind::Key,
            sample: samples.len() - 2,
            alpha: 1.0,
        });
        Self { cuts, points }
    }

    /// A channel's value at each point, or its one value if it never changes.
    pub fn values(&self, timeline: &Timeline, joint: usize, channel: Channel) -> Vec<[f32; 4]> {
        let (samples, first) = (&timeline.samples, timeline.samples[0].locals[joint][channel]);
        let known: Vec<[f32; 4]> =
            samples.iter().map(|sample| sample.locals[joint][channel]).collect();
        // Decomposing a matrix leaves an ULP or two of noise.
        let noise = 4.0
            * f32::EPSILON
            * (first[0].abs() + first[1].abs() + first[2].abs() + first[3].abs());
        let is_first = |v: &[f32; 4]| {
            (v[0] - first[0]).abs()
                + (v[1] - first[1]).abs()
                + (v[2] - first[2]).abs()
                + (v[3] - first[3]).abs()
                <= noise
        };
        if known.iter().all(is_first) {
            return vec![first];
        }
        let between = |&GridPoint { sample, alpha, .. }: &GridPoint| {
            let (a, b) = (&known[sample], &known[sample + 1]);
            [
                a[0] + (b[0] - a[0]) * alpha,
                a[1] + (b[1] - a[1]) * alpha,
                a[2] + (b[2] - a[2]) * alpha,
                a[3] + (b[3] - a[3]) * alpha,
            ]
        };
        self.points.iter().map(between).collect()
    }
}
