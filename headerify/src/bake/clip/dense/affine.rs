//! The arithmetic of the encoder's innermost loops, written out for unoptimised builds.

/// Three rows of four.
pub type Affine = [[f32; 4]; 3];

pub const IDENTITY: Affine = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];

/// A joint's local matrix. The rotation may be of any length.
#[inline]
pub fn compose(
    &[x, y, z, w]: &[f32; 4],
    &[tx, ty, tz, _]: &[f32; 4],
    &[sx, sy, sz, _]: &[f32; 4],
    &[xy, xz, yz, _]: &[f32; 4],
) -> Affine {
    let twice = 2.0 / (x * x + y * y + z * z + w * w);
    let (x2, y2, z2) = (x * twice, y * twice, z * twice);
    let row =
        |a: f32, b: f32, c: f32, t: f32| [a * sx, a * xy + b * sy, a * xz + b * yz + c * sz, t];
    [
        row(1.0 - y * y2 - z * z2, x * y2 - w * z2, x * z2 + w * y2, tx),
        row(x * y2 + w * z2, 1.0 - x * x2 - z * z2, y * z2 - w * x2, ty),
        row(x * z2 - w * y2, y * z2 + w * x2, 1.0 - x * x2 - y * y2, tz),
    ]
}

#[inline]
pub fn product(left: &Affine, right: &Affine) -> Affine {
    [row_product(&left[0], right), row_product(&left[1], right), row_product(&left[2], right)]
}

#[inline]
fn row_product(&[x, y, z, w]: &[f32; 4], [a, b, c]: &Affine) -> [f32; 4] {
    [
        x * a[0] + y * b[0] + z * c[0],
        x * a[1] + y * b[1] + z * c[1],
        x * a[2] + y * b[2] + z * c[2],
        x * a[3] + y * b[3] + z * c[3] + w,
    ]
}

/// The larger of `floor` and the greatest squared distance between a box's corner under `a` and
/// under `b`. `cube_to_box` maps the cube from -1 to 1 to that box.
#[inline]
pub fn squared_gap(a: &Affine, b: &Affine, cube_to_box: &Affine, floor: f32) -> f32 {
    let row = |a: &[f32; 4], b: &[f32; 4]| {
        row_product(&[a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]], cube_to_box)
    };
    let (x, y, z) = (row(&a[0], &b[0]), row(&a[1], &b[1]), row(&a[2], &b[2]));
    let dot = |i: usize, j: usize| x[i] * x[j] + y[i] * y[j] + z[i] * z[j];
    let own = dot(0, 0) + dot(1, 1) + dot(2, 2) + dot(3, 3);
    // The squared length of a sum of four vectors is at most four times the sum of their squares.
    if 4.0 * own <= floor {
        return floor;
    }
    let (ab, ac, bc, ad, bd, cd) =
        (dot(0, 1), dot(0, 2), dot(1, 2), dot(0, 3), dot(1, 3), dot(2, 3));
    let larger = |a: f32, b: f32| if a > b { a } else { b };
    let same = larger(ab + ac + bc + (ad + bd + cd).abs(), ab - ac - bc + (ad + bd - cd).abs());
    let opposite = larger(ac - ab - bc + (ad - bd + cd).abs(), bc - ab - ac + (ad - bd - cd).abs());
    let largest = own + 2.0 * larger(same, opposite);
    // A NaN counts as infinitely far.
    if largest <= floor {
        floor
    } else if largest > floor {
        largest
    } else {
        f32::INFINITY
    }
}

/// The centre of the vectors' bounding box.
pub fn middle(vectors: impl Iterator<Item = [f32; 3]>) -> [f32; 3] {
    let (mut min, mut max) = ([f32::MAX; 3], [f32::MIN; 3]);
    for [x, y, z] in vectors {
        min = [min[0].min(x), min[1].min(y), min[2].min(z)];
        max = [max[0].max(x), max[1].max(y), max[2].max(z)];
    }
    [min[0].midpoint(max[0]), min[1].midpoint(max[1]), min[2].midpoint(max[2])]
}
