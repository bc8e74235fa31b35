// What `apply.wgsl` and `cull.wgsl` share. Each runs on one chunk of a crowd's members.

const WORKGROUP = 64u;
const BANDS = 32u;
const MAX_VIEWS = 8u;

struct View {
    // The rows of the matrix from the world to clip space.
    x: vec4f,
    y: vec4f,
    z: vec4f,
    w: vec4f,
    half_size: vec2f,
    max_error: f32,
}

struct Frame {
    whole_seconds: u32,
    fraction: f32,
    member_count: u32,
    change_count: u32,
    view_count: u32,
    error_count: u32,
    errors: array<vec4f, BANDS / 4u>,
    views: array<View, MAX_VIEWS>,
}

struct Chunk {
    first_member: u32,
    // The capacity in members, and in views.
    members: u32,
    views: u32,
    draws: u32,
    // How many members a workgroup of `pose.wgsl` poses.
    batch: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> chunk: Chunk;
