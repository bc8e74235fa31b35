//! One channel of one group of joints, and the points at which they all have keys.

use std::ops::Range;

use super::grid::Grid;
use super::least_squares::LeastSquares;
use super::track::{Blend, JointTrack};
use crate::bake::clip::reduce::reduce;
use crate::bake::clip::source::SampleKind;

/// During the first key reduction, a span of more points than this is checked only at possible keys.
const SHORT_SPAN: usize = 12;

pub struct GroupChannel {
    pub tracks: Vec<JointTrack>,
    /// Points of the grid, ascending, with the first and the last.
    pub keys: Vec<usize>,
    /// For each point. Empty from when the keys change until the next update.
    pub blends: Vec<Blend>,
}

impl GroupChannel {
    /// Reduces keys, so that no joint moves a vertex by much more than `tolerance`.
    pub fn new(tracks: Vec<JointTrack>, grid: &Grid, tolerance: f32) -> Self {
        let moving: Vec<&JointTrack> = tracks.iter().filter(|track| track.moves()).collect();
        // A key costs more where more joints share it, so those get fewer.
        let tolerance = tolerance * (moving.len() as f32 / 4.0).sqrt().sqrt();
        let fits =
            |start, end| moving.iter().all(|track| lerp_fits(track, grid, start..end, tolerance));
        let reduced = |points: Range<usize>, finest: SampleKind| {
            let is_allowed =
                |&point: &usize| [SampleKind::Key, finest].contains(&grid.points[point].kind);
            let allowed: Vec<usize> = points.filter(is_allowed).collect();
            let kept = reduce(allowed.len(), |start, end| fits(allowed[start], allowed[end]));
            kept.into_iter().map(move |key| allowed[key])
        };
        // The file's own frames are mostly evenly spaced, and then need no table of times.
        let mut keys = vec![0];
        for key in reduced(0..grid.points.len(), SampleKind::Key).skip(1) {
            let start = keys[keys.len() - 1];
            let is_one_frame =
                grid.points[start + 1..key].iter().all(|point| point.kind != SampleKind::Key);
            if is_one_frame && !fits(start, key) {
                keys.extend(reduced(start..key + 1, SampleKind::Division).skip(1));
            } else {
                keys.push(key);
            }
        }
        Self { tracks, keys, blends: Vec::new() }
    }

    /// The total number of keys in its animated tracks.
    pub fn point_count(&self) -> usize {
        self.keys.len() * self.tracks.iter().filter(|track| track.moves()).count()
    }

    pub fn key_bits(&self) -> u32 {
        self.tracks.iter().flat_map(|track| track.bits).sum()
    }

    pub fn add_keys(&mut self, points: impl Iterator<Item = usize>) {
        self.keys.extend(points);
        self.keys.sort_unstable();
        self.blends.clear();
    }

    /// Fits the tracks to the keys, at the bit rates that are cheapest under `costs`. Calls
    /// `changed` with each track that changes, and its decoded values.
    pub fn update(
        &mut self,
        grid: &Grid,
        costs: &[[[f32; 3]; 4]],
        mut changed: impl FnMut(&JointTrack, Vec<[f32; 4]>),
    ) {
        let solver = self.blends.is_empty().then(|| {
            self.blends = blends(grid, &self.keys);
            LeastSquares::new(&self.blends, self.keys.len())
        });
        for track in &mut self.tracks {
            let is_new = track.levels.is_empty();
            if let Some(solver) = &solver {
                // A constant track needs bits only if its base is quantised too coarsely.
                let constant = || vec![track.offsets[0]; self.keys.len()];
                track.set_keys(if track.moves() {
                    solver.fit(&self.blends, &track.offsets)
                } else {
                    constant()
                });
            }
            let finer = track.choose_bits(costs[track.joint][track.channel as usize]);
            if finer || solver.is_some() {
                track.round();
                if is_new || track.bits != [0; 3] {
                    changed(track, track.decoded(&self.blends));
                }
            }
        }
    }
}

fn blends(grid: &Grid, keys: &[usize]) -> Vec<Blend> {
    let mut blends = Vec::with_capacity(grid.points.len());
    for (key, span) in keys.windows(2).enumerate() {
        let (start, end) = (grid.points[span[0]].time, grid.points[span[1]].time);
        let alpha = |time: f32| if time > start { (time - start) / (end - start) } else { 0.0 };
        blends.extend(
            grid.points[span[0]..span[1]]
                .iter()
                .map(|point| Blend { key, alpha: alpha(point.time) }),
        );
    }
    blends.push(Blend { key: keys.len() - 2, alpha: 1.0 });
    blends
}

/// Whether interpolating a span's two ends stays within `tolerance` of the track.
fn lerp_fits(
    track: &JointTrack,
    grid: &Grid,
    Range { start, end }: Range<usize>,
    tolerance: f32,
) -> bool {
    let (points, offsets, [lx, ly, lz]) =
        (&grid.points[..], &track.offsets[..], track.sensitivities);
    let (origin, rate) = (points[start].time, 1.0 / (points[end].time - points[start].time));
    let (a, b) = (&offsets[start], &offsets[end]);
    let (mut point, is_short) = (start + 1, end - start <= SHORT_SPAN);
    while point < end {
        if is_short || !matches!(points[point].kind, SampleKind::Probe) {
            let (alpha, v) = ((points[point].time - origin) * rate, &offsets[point]);
            let x = a[0] + (b[0] - a[0]) * alpha - v[0];
            let y = a[1] + (b[1] - a[1]) * alpha - v[1];
            let z = a[2] + (b[2] - a[2]) * alpha - v[2];
            if lx * x * x + ly * y * y + lz * z * z > tolerance * tolerance {
                return false;
            }
        }
        point += 1;
    }
    true
}
