//! A joint's local matrix, as the channels that the runtime interpolates.

use std::ops::{Index, IndexMut};

use glam::{DAffine3, DMat3, DQuat, DVec3, Quat, Vec4};
use skin_runtime::internal::Channel;

pub const CHANNELS: [Channel; 4] =
    [Channel::Rotation, Channel::Translation, Channel::Scale, Channel::Shear];

/// A value for each [`Channel`]. Only the rotation uses its fourth component.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Local([[f32; 4]; 4]);

impl Local {
    pub const IDENTITY: Self = Self([
        Channel::Rotation.identity(),
        Channel::Translation.identity(),
        Channel::Scale.identity(),
        Channel::Shear.identity(),
    ]);

    /// Decomposes any matrix exactly, by Gram-Schmidt. Where the result is ambiguous (which axis
    /// mirrors, where a zero-length axis points, the quaternion's sign), it stays close to `near`.
    pub fn decompose(matrix: &DAffine3, near: &Self) -> Self {
        let DMat3 { x_axis: a, y_axis: b, z_axis: c } = matrix.matrix3;
        let hint = Quat::from_array(near[Channel::Rotation]).as_dquat();
        let epsilon = 1e-18 * (a.length_squared() + b.length_squared() + c.length_squared());
        let unit = |v: DVec3| (v.length_squared() > epsilon).then(|| v.try_normalize()).flatten();
        let mut x = unit(a).or_else(|| b.cross(c).try_normalize()).unwrap_or_else(|| {
            let other = unit(b).or(unit(c)).unwrap_or(DVec3::ZERO);
            perpendicular(hint * DVec3::X, other)
        });
        let mut y = unit(b.reject_from_normalized(x))
            .or_else(|| unit(c.cross(x)))
            .map_or_else(|| perpendicular(hint * DVec3::Y, x), |y| perpendicular(y, x));

        let [near_x, near_y, near_z, _] = near[Channel::Scale].map(f64::from);
        let volume = a.cross(b).dot(c);
        let (flip_x, flip_y) = if volume * near_x * near_y * near_z > 0.0 {
            (near_x < 0.0, near_y < 0.0)
        } else {
            // A scale has changed sign. Negate the axis that needs the least rotation.
            let agreement =
                [x.dot(hint * DVec3::X), y.dot(hint * DVec3::Y), x.cross(y).dot(hint * DVec3::Z)];
            let sign = |flip: bool| if flip { -1.0 } else { 1.0 };
            let score = |&(p, q): &(bool, bool)| {
                sign(p) * agreement[0] + sign(q) * agreement[1] + sign(p ^ q) * agreement[2]
            };
            let flips = [(true, true), (false, true), (true, false), (false, false)];
            flips.into_iter().max_by(|p, q| score(p).total_cmp(&score(q))).unwrap_or_default()
        };
        if flip_x {
            x = -x;
        }
        if flip_y {
            y = -y;
        }
        let z = x.cross(y);
        let rotation = DQuat::from_mat3(&DMat3::from_cols(x, y, z));
        let rotation = if rotation.dot(hint) < 0.0 { -rotation } else { rotation };
        let t = matrix.translation;
        Self([
            rotation.as_quat().to_array().map(without_noise),
            [t.x as f32, t.y as f32, t.z as f32, 0.0],
            [x.dot(a) as f32, y.dot(b) as f32, z.dot(c) as f32, 0.0],
            [x.dot(b) as f32, x.dot(c) as f32, y.dot(c) as f32, 0.0],
        ])
    }

    /// Decomposes a rest transform. No scale is negative unless the matrix mirrors.
    pub fn decompose_rest(matrix: &DAffine3) -> Self {
        Self::decompose(matrix, &Self::IDENTITY)
    }

    /// Flips the quaternion into the same hemisphere as `previous`.
    pub fn follow(&mut self, previous: &Self) {
        let (q, p) = (&mut self.0[0], &previous.0[0]);
        if q[0] * p[0] + q[1] * p[1] + q[2] * p[2] + q[3] * p[3] < 0.0 {
            *q = [-q[0], -q[1], -q[2], -q[3]];
        }
    }

    /// What an additive layer must add to `reference` to give this.
    pub fn minus(&self, reference: &Self) -> Self {
        let pair = |channel| (Vec4::from(self[channel]), Vec4::from(reference[channel]));
        let difference = |(new, old): (Vec4, Vec4)| (new - old).to_array();
        let (new, old) = pair(Channel::Scale);
        Self([
            (Quat::from_array(reference[Channel::Rotation]).conjugate()
                * Quat::from_array(self[Channel::Rotation]))
            .into(),
            difference(pair(Channel::Translation)),
            Vec4::select((new / old).is_finite_mask(), new / old, Vec4::ONE).with_w(0.0).into(),
            difference(pair(Channel::Shear)),
        ])
    }

    /// An upper bound on how much it scales any vector.
    pub fn stretch(&self) -> f32 {
        let [_, _, [x, y, z, _], [xy, xz, yz, _]] = self.0;
        x.abs().max(y.abs()).max(z.abs()) + xy.abs() + xz.abs() + yz.abs()
    }

    pub fn is_finite(&self) -> bool {
        self.0.as_flattened().iter().all(|value| value.is_finite())
    }
}

/// Exporters leave quaternion components such as 1e-22. Their products are denormals, which take some processors
/// a hundred cycles each.
fn without_noise(component: f32) -> f32 {
    if component.abs() < 1e-9 { 0.0 } else { component }
}

/// The unit vector nearest to `wanted` that is perpendicular to `unit`, which may be zero.
fn perpendicular(wanted: DVec3, unit: DVec3) -> DVec3 {
    let rest = wanted - unit * wanted.dot(unit);
    if rest.length_squared() > 1e-12 { rest.normalize() } else { unit.any_orthonormal_vector() }
}

impl Index<Channel> for Local {
    type Output = [f32; 4];

    fn index(&self, channel: Channel) -> &[f32; 4] {
        &self.0[channel as usize]
    }
}

impl IndexMut<Channel> for Local {
    fn index_mut(&mut self, channel: Channel) -> &mut [f32; 4] {
        &mut self.0[channel as usize]
    }
}

/// The squared distance from `wanted` to the runtime's interpolation from `a` to `b` at `alpha`.
///
/// It is the baker's innermost loop, written out because build scripts run it unoptimised.
pub fn squared_lerp_error(
    a: &[f32; 4],
    b: &[f32; 4],
    alpha: f32,
    wanted: &[f32; 4],
    rotation: bool,
) -> f32 {
    let (x, y) = (a[0] + (b[0] - a[0]) * alpha, a[1] + (b[1] - a[1]) * alpha);
    let (z, w) = (a[2] + (b[2] - a[2]) * alpha, a[3] + (b[3] - a[3]) * alpha);
    let scale = if rotation { 1.0 / (x * x + y * y + z * z + w * w + 1e-30).sqrt() } else { 1.0 };
    let (x, y, z, w) = (
        x * scale - wanted[0],
        y * scale - wanted[1],
        z * scale - wanted[2],
        w * scale - wanted[3],
    );
    x * x + y * y + z * z + w * w
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rotation_loses_only_components_whose_products_would_be_denormal() {
        let matrix = DAffine3::from_quat(DQuat::from_xyzw(1e-22, 1e-6, 0.0, 1.0));
        let [x, y, ..] = Local::decompose_rest(&matrix)[Channel::Rotation];
        assert_eq!((x, y), (0.0, 1e-6));
    }
}
