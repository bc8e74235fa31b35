// The three rows of each bone matrix.
uniform highp vec4 skin_bones[SKIN_BONE_COUNT * 3];

// What four bones do to a vertex. For eight, add two of these.
highp mat4 skin_matrix(highp vec4 bones, highp vec4 weights) {
    highp vec4 x = vec4(0.0), y = vec4(0.0), z = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        int row = int(bones[i] + 0.5) * 3;
        x += skin_bones[row] * weights[i];
        y += skin_bones[row + 1] * weights[i];
        z += skin_bones[row + 2] * weights[i];
    }
    return mat4(
        x.x, y.x, z.x, 0.0,
        x.y, y.y, z.y, 0.0,
        x.z, y.z, z.z, 0.0,
        x.w, y.w, z.w, dot(weights, vec4(1.0)));
}

// -1 if the matrix mirrors, and otherwise 1.
highp float skin_handedness(highp mat4 m) {
    return dot(m[0].xyz, cross(m[1].xyz, m[2].xyz)) < 0.0 ? -1.0 : 1.0;
}

// Zero stays zero.
highp vec3 skin_normalize(highp vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-37));
}

// The columns' cross products are the inverse transpose, times the determinant.
highp vec3 skin_normal(highp mat4 m, highp vec3 normal) {
    highp mat3 cofactors =
        mat3(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
    return skin_normalize(cofactors * normal) * skin_handedness(m);
}

highp vec4 skin_tangent(highp mat4 m, highp vec4 tangent) {
    return vec4(skin_normalize((m * vec4(tangent.xyz, 0.0)).xyz), tangent.w * skin_handedness(m));
}
