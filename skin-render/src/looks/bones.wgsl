// In pixels, from a parent to its child.
struct Bone {
    start: vec2f,
    end: vec2f,
    radius: f32,
}

@group(0) @binding(0) var<uniform> size: vec4f;
@group(0) @binding(1) var bones: texture_2d<u32>;

fn read_bone(index: u32) -> Bone {
    let ends = table_floats(bones, index * 2u);
    return Bone(ends.xy, ends.zw, table_floats(bones, index * 2u + 1u).x);
}

struct BonePixel {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) bone: u32,
}

@vertex
fn bone_corner(@builtin(vertex_index) index: u32) -> BonePixel {
    let bone = read_bone(index / 6u);
    let margin = bone.radius + 3.0;
    let corner = mix(min(bone.start, bone.end) - margin, max(bone.start, bone.end) + margin, square_corner(index));
    return BonePixel(uv_to_clip(corner / size.xy), index / 6u);
}

// A spike that narrows towards the child, with a ball at the parent and a dark edge.
@fragment
fn bone(pixel: BonePixel) -> @location(0) vec4f {
    let bone = read_bone(pixel.bone);
    let axis = bone.end - bone.start;
    let offset = pixel.position.xy - bone.start;
    let along = saturate(dot(offset, axis) / max(dot(axis, axis), 1e-6));
    let outside = length(offset - axis * along) - mix(bone.radius, 0.7, along);
    let ball = saturate(bone.radius * 0.75 + 0.5 - length(offset));
    let fill = mix(vec3(1.0, 0.85, 0.15), vec3(1.0, 0.1, 0.25), ball);
    return vec4(fill * saturate(0.5 - outside), saturate(1.6 - outside));
}
