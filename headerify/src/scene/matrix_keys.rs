//! Matrix keys, decomposed so that interpolating a rotation does not shrink it.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::curve::{KNOT_DEGREES, KeySide, Knot, key_knots, keys_affecting, locate, smooth_knots};

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct MatrixKeys {
    #[serde(with = "crate::cache::bulk")]
    times: Vec<f64>,
    #[serde(with = "crate::cache::bulk")]
    matrices: Vec<DAffine3>,
    /// A matrix's linear part is its rotation times its stretch, which holds scale and shear.
    parts: Vec<(DQuat, DMat3)>,
}

impl MatrixKeys {
    pub fn new(times: Vec<f64>, matrices: Vec<DAffine3>) -> Self {
        // A key that is scaled to a line or a point has no rotation, and takes a neighbour's.
        let first = matrices.iter().find_map(|matrix| axes(&matrix.matrix3));
        let mut rotation = first.map_or(DQuat::IDENTITY, |axes| DQuat::from_mat3(&axes));
        let mut signs = DVec3::ONE;
        let mut mirrored = None;
        let mut parts = Vec::with_capacity(matrices.len());
        for DAffine3 { matrix3, .. } in &matrices {
            if let Some(axes) = axes(matrix3) {
                let rotation_with =
                    |signs: DVec3| DQuat::from_mat3(&axes.mul_diagonal_scale(signs)).normalize();
                let handedness = Some(matrix3.determinant().partial_cmp(&0.0));
                if handedness != mirrored {
                    // A scale has changed sign. Negate the axis that needs the least rotation.
                    let nearness = |signs: &DVec3| rotation_with(*signs).dot(rotation).abs();
                    let nearest = RIGHT_HANDED_SIGNS
                        .iter()
                        .max_by(|a, b| nearness(a).total_cmp(&nearness(b)));
                    signs = nearest.copied().unwrap_or(signs);
                    mirrored = handedness;
                }
                rotation = rotation_with(signs);
            }
            parts.push((rotation, DMat3::from_quat(rotation.conjugate()) * *matrix3));
        }
        Self { times, matrices, parts }
    }

    pub fn matrices(&self) -> &[DAffine3] {
        &self.matrices
    }

    pub fn at(&self, time: f64, side: KeySide) -> DAffine3 {
        let (index, s) = locate(&self.times, time, side);
        if s == 0.0 {
            return self.matrices[index];
        }
        let (from, to) = (&self.parts[index], &self.parts[index + 1]);
        let translation = self.matrices[index].translation;
        DAffine3 {
            matrix3: DMat3::from_quat(from.0.slerp(to.0, s)) * (from.1 * (1.0 - s) + to.1 * s),
            translation: translation.lerp(self.matrices[index + 1].translation, s),
        }
    }

    pub fn knots(&self, start: f64, end: f64, into: &mut Vec<Knot>) {
        key_knots(&self.times, &self.matrices, start, end, into);
        for index in keys_affecting(&self.times, start, end).skip(1) {
            let (from, to) = (self.times[index - 1], self.times[index]);
            let angle = self.parts[index - 1].0.angle_between(self.parts[index].0);
            let pieces = (angle.to_degrees() / KNOT_DEGREES).ceil();
            if from < to && pieces > 1.0 {
                let times = (1..pieces as u32).map(|n| from + (to - from) * f64::from(n) / pieces);
                smooth_knots(times, start, end, into);
            }
        }
    }
}

/// The changes of sign that leave axes right-handed.
const RIGHT_HANDED_SIGNS: [DVec3; 4] = [
    DVec3::new(1.0, -1.0, -1.0),
    DVec3::new(-1.0, 1.0, -1.0),
    DVec3::new(-1.0, -1.0, 1.0),
    DVec3::ONE,
];

/// Right-handed unit axes that follow the first two columns that span a plane.
fn axes(matrix: &DMat3) -> Option<DMat3> {
    let frame = |a: DVec3, b: DVec3| {
        let a = a.try_normalize()?;
        let normal = a.cross(b.try_normalize()?);
        let c = (normal.length_squared() > 1e-12).then(|| normal.normalize())?;
        Some((a, c.cross(a), c))
    };
    let DMat3 { x_axis, y_axis, z_axis } = *matrix;
    (frame(x_axis, y_axis).map(|(x, y, z)| DMat3::from_cols(x, y, z)))
        .or_else(|| frame(y_axis, z_axis).map(|(y, z, x)| DMat3::from_cols(x, y, z)))
        .or_else(|| frame(z_axis, x_axis).map(|(z, x, y)| DMat3::from_cols(x, y, z)))
}
