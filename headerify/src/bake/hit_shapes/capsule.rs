//! Fits a capsule to the surface of one body part.

use glam::{Mat3, Vec3};

/// A point of a surface, and the area that it stands for.
#[derive(Clone, Copy)]
pub struct SurfacePoint {
    pub point: Vec3,
    pub area: f32,
}

#[derive(Clone, Copy)]
pub struct Capsule {
    pub ends: [Vec3; 2],
    pub radius: f32,
}

impl Capsule {
    /// The capsule lies along `bone` and overlaps its neighbours at both ends. With no bone, it
    /// lies along the surface's principal axis, or along `onward` if that fits better, as in a
    /// short slice of a tail.
    pub fn fit(samples: &[SurfacePoint], bone: Option<[Vec3; 2]>, onward: Vec3) -> Option<Self> {
        if let Some(axis) = bone.and_then(|[from, to]| (to - from).try_normalize()) {
            return Self::along(samples, axis, bone);
        }
        let axes = [longest_axis(samples), onward.try_normalize()].into_iter().flatten();
        let fits = axes.filter_map(|axis| Self::along(samples, axis, bone));
        fits.min_by(|a, b| a.fit_error(samples).total_cmp(&b.fit_error(samples)))
    }

    fn fit_error(&self, samples: &[SurfacePoint]) -> f32 {
        let [from, to] = self.ends;
        let (axis, length) = (to - from).normalize_and_length();
        let nearest = |point: Vec3| from + axis * (point - from).dot(axis).clamp(0.0, length);
        samples
            .iter()
            .map(|&SurfacePoint { point, area }| {
                (point.distance(nearest(point)) - self.radius).abs() * area
            })
            .sum()
    }

    /// Spikes and strands, which have little area, stay outside.
    fn along(samples: &[SurfacePoint], axis: Vec3, bone: Option<[Vec3; 2]>) -> Option<Self> {
        let span = |axis: Vec3| {
            Some([
                quantile(samples, |point| point.dot(axis), 0.02)?,
                quantile(samples, |point| point.dot(axis), 0.98)?,
            ])
        };
        let middle = |axis: Vec3| span(axis).map(|[low, high]| axis * low.midpoint(high));
        let (across, other) = axis.any_orthonormal_pair();
        let centre = middle(across)? + middle(other)?;
        let radius =
            quantile(samples, |point| (point.reject_from_normalized(axis) - centre).length(), 0.6)?;
        let [mut low, mut high] = span(axis)?;
        if let Some([from, to]) = bone {
            (low, high) =
                (low.min(from.dot(axis) - radius / 2.0), high.max(to.dot(axis) + radius / 2.0));
        }
        let ends =
            [(low + radius).min(low.midpoint(high)), (high - radius).max(low.midpoint(high))];
        radius.is_normal().then(|| Self { ends: ends.map(|end| centre + axis * end), radius })
    }

    pub fn volume(&self) -> f32 {
        self.radius.powi(2) * (self.ends[0].distance(self.ends[1]) + self.radius * 4.0 / 3.0)
    }
}

/// The area-weighted quantile of `value` at `fraction`.
fn quantile(samples: &[SurfacePoint], value: impl Fn(Vec3) -> f32, fraction: f32) -> Option<f32> {
    let mut values: Vec<_> =
        samples.iter().map(|sample| (value(sample.point), sample.area)).collect();
    values.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = fraction * samples.iter().map(|sample| sample.area).sum::<f32>();
    let is_last = |(_, area): &(f32, f32)| {
        left -= area;
        left <= 0.0
    };
    values.into_iter().find(is_last).map(|(value, _)| value)
}

/// The principal axis, by power iteration.
fn longest_axis(samples: &[SurfacePoint]) -> Option<Vec3> {
    let total: f32 = samples.iter().map(|sample| sample.area).sum();
    let mean = samples.iter().map(|sample| sample.point * (sample.area / total)).sum::<Vec3>();
    let spread = |sample: &SurfacePoint| {
        let offset = sample.point - mean;
        Mat3::from_cols(offset * offset.x, offset * offset.y, offset * offset.z)
            * (sample.area / total)
    };
    let covariance: Mat3 = samples.iter().map(spread).sum();
    (0..32).try_fold(Vec3::new(0.3, 0.8, 0.5), |axis, _| (covariance * axis).try_normalize())
}
