//! Estimates how one file's bone axes and units map to another's, from what does not depend on the
//! pose.

use glam::{DAffine3, DMat3, DVec3};

/// A bone that two files have, at rest. Either file's rest may be any frame of a clip.
pub struct Bone {
    /// Relative to its parent.
    pub in_model: DAffine3,
    pub in_source: DAffine3,
    /// The offset from its parent, in model space.
    pub span_in_model: DVec3,
    pub span_in_source: DVec3,
}

pub struct AxisEstimator<'a> {
    pub bones: &'a [Bone],
    /// The root's axes, in model space.
    pub root_in_model: DMat3,
    pub root_in_source: DMat3,
}

impl AxisEstimator<'_> {
    /// Each bone's offset from its parent in both files, unless it has none.
    fn offsets(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        let longest = self.bones.iter().map(|bone| bone.span_in_model.length()).fold(0.0, f64::max);
        let long =
            self.bones.iter().filter(move |bone| bone.span_in_model.length() > 1e-3 * longest);
        long.map(|bone| (bone.in_model.translation, bone.in_source.translation))
            .filter(|(model, source)| (model.length() / source.length()).is_normal())
    }

    /// The median ratio of bone lengths, the model's over the clip file's, in each file's own numbers.
    pub fn length_ratio(&self) -> Option<f64> {
        let mut ratios: Vec<_> =
            self.offsets().map(|(model, source)| model.length() / source.length()).collect();
        ratios.sort_by(f64::total_cmp);
        ratios.get(ratios.len() / 2).copied()
    }

    /// The rotation from the clip file's bone axes to the model's.
    ///
    /// Exporters either convert bones to their file's axes, which gives the identity, or write the
    /// same numbers whatever the axes, which gives `verbatim`. Any other result needs strong
    /// evidence.
    pub fn axes(&self, verbatim: DMat3) -> DMat3 {
        let count = self.offsets().count();
        let fit = |rotation: &DMat3| {
            let agreements = self
                .offsets()
                .map(|(model, source)| model.normalize().dot(*rotation * source.normalize()));
            agreements.sum::<f64>() / count.max(1) as f64
        };
        // Collinear bones do not determine a rotation about their line, but their rest rotations may.
        let score = |rotation: &DMat3| fit(rotation) - 0.02 * self.rest_error(rotation);
        let is_verbatim =
            verbatim.determinant() > 0.0 && score(&verbatim) > score(&DMat3::IDENTITY) + 0.01;
        let likely = if is_verbatim { verbatim } else { DMat3::IDENTITY };
        if count < 3 || fit(&likely) > 0.8 {
            return likely;
        }
        let best = axis_rotations().max_by(|a, b| score(a).total_cmp(&score(b)));
        best.filter(|best| fit(best) > 0.95).unwrap_or(likely)
    }

    /// The difference between the two rest poses, in radians, if the axes differ by `rotation`.
    fn rest_error(&self, rotation: &DMat3) -> f64 {
        let back = rotation.transpose();
        let locals = self.bones.iter().map(|bone| {
            angle_between(&bone.in_model.matrix3, &(*rotation * bone.in_source.matrix3 * back))
        });
        locals.sum::<f64>() / self.bones.len().max(1) as f64
            + angle_between(&self.root_in_model, &(self.root_in_source * back))
    }
}

/// The 24 rotations that map axes onto axes.
fn axis_rotations() -> impl Iterator<Item = DMat3> {
    let axes = || DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    axes().flat_map(move |x| {
        axes().filter(move |y| y.dot(x) == 0.0).map(move |y| DMat3::from_cols(x, y, x.cross(y)))
    })
}

/// The matrix snapped to an exact axis permutation and scale, if it is close to one.
pub fn as_axis_change(matrix: DMat3) -> Option<DMat3> {
    let scale = size(&matrix);
    let rotation =
        axis_rotations().find(|&rotation| (matrix / scale).abs_diff_eq(rotation, 1e-3))?;
    Some(if (scale - 1.0).abs() < 1e-3 { rotation } else { rotation * scale })
}

/// The factor by which it scales lengths, on average.
pub fn size(matrix: &DMat3) -> f64 {
    matrix.determinant().abs().cbrt()
}

/// The angle between two sets of axes, ignoring their scales, in radians.
pub fn angle_between(a: &DMat3, b: &DMat3) -> f64 {
    let trace: f64 = (0..3)
        .map(|axis| a.col(axis).normalize_or_zero().dot(b.col(axis).normalize_or_zero()))
        .sum();
    ((trace - 1.0) / 2.0).clamp(-1.0, 1.0).acos()
}
