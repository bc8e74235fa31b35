//! A hue shift, as a rotation of YIQ's I and Q axes.

use glam::{Mat3, Vec4};

/// Its rows give Y, I and Q, as NTSC defines them.
const YIQ_ROWS: [[f32; 3]; 3] =
    [[0.299, 0.587, 0.114], [0.596, -0.274, -0.322], [0.211, -0.523, 0.312]];

/// The columns of the matrix that rotates a hue by `angle`.
pub fn uniform(angle: f32) -> [Vec4; 3] {
    let yiq = Mat3::from_cols_array_2d(&YIQ_ROWS).transpose();
    let rotation = yiq.inverse() * Mat3::from_rotation_x(angle) * yiq;
    [0, 1, 2].map(|column| rotation.col(column).extend(0.0))
}
