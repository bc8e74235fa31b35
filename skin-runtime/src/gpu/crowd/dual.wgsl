// Converts a bone matrix to the rows of a `DualQuatBone`, as `dual_quat.rs` does.

// The quaternion of the rotation matrix with these columns.
fn quat_from_axes(x: vec3f, y: vec3f, z: vec3f) -> vec4f {
    // Each is the quaternion times one of its components. The largest component is the most exact.
    if z.z <= 0.0 {
        if y.y <= x.x {
            return normalize(vec4(1.0 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y));
        }
        return normalize(vec4(x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y, z.x - x.z));
    }
    if x.x + y.y <= 0.0 {
        return normalize(vec4(x.z + z.x, y.z + z.y, 1.0 - x.x - y.y + z.z, x.y - y.x));
    }
    return normalize(vec4(y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z));
}

fn to_dual_quat(bone: mat3x4f) -> mat3x4f {
    let columns = transpose(bone);
    let mirror = skin_sign(dot(columns[0], cross(columns[1], columns[2])));
    let x = skin_normalize(columns[0] * mirror);
    let y = skin_normalize(columns[1] - x * dot(columns[1], x));
    let z = cross(x, y);
    var rotation = vec4(0.0, 0.0, 0.0, 1.0);
    if dot(z, z) > 0.5 {
        rotation = quat_from_axes(x, y, z);
    }
    return mat3x4(
        rotation,
        skin_quat_product(vec4(columns[3], 0.0), rotation) * 0.5,
        vec4(length(columns[0]) * mirror, length(columns[1]), length(columns[2]), 0.0),
    );
}
