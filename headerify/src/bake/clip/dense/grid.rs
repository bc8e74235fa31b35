//! The times at which keys are fitted and measured.

use skin_runtime::internal::Channel;

use crate::bake::clip::source::Role;
use crate::bake::clip::timeline::Timeline;

pub struct Point {
    pub time: f32,
    /// Whether the file has a key here, or a key may stand here, or it only checks.
    pub role: Role,
    /// The timeline's sample before it, and how far it is towards the next.
    sample: usize,
    alpha: f32,
}

/// The timeline's frames, each cut in equal parts. Keys may stand at every second cut, since the
/// straight line between two dense keys is not quite the one that the frames were chosen for. So
/// the middle of every span is checked.
pub struct Grid {
    pub cuts: usize,
    /// Ascending, from the window's start to its end. A jump is two points at one time.
    pub points: Vec<Point>,
}

impl Grid {
    pub fn new(timeline: &Timeline, cuts: usize) -> Self {
        let (samples, mut points) = (&timeline.samples, Vec::<Point>::new());
        let point = |sample: usize, time: f32, role| {
            let (start, end) = (samples[sample].time, samples[sample + 1].time);
            Point {
                time,
                role,
                sample,
                alpha: if time > start { (time - start) / (end - start) } else { 0.0 },
            }
        };
        let frames: Vec<usize> =
            (0..samples.len()).filter(|&at| samples[at].role != Role::Probe).collect();
        for span in frames.windows(2) {
            let (mut sample, start, end) = (span[0], samples[span[0]].time, samples[span[1]].time);
            points.push(point(sample, start, samples[sample].role));
            for cut in 1..cuts {
                let time = start + (end - start) * (cut as f32 / cuts as f32);
                if points[points.len() - 1].time < time && time < end {
                    sample +=
                        samples[sample + 1..span[1]].partition_point(|next| next.time <= time);
                    points.push(point(
                        sample,
                        time,
                        if cut % 2 == 0 { Role::Division } else { Role::Probe },
                    ));
                }
            }
        }
        points[0].role = Role::Key;
        points.push(Point {
            time: timeline.end(),
            role: Role::Key,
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
        // Splitting a matrix leaves noise in the last place or two.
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
        let between = |&Point { sample, alpha, .. }: &Point| {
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
