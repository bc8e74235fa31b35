// Poses a batch of characters in each workgroup, with a thread for each joint. `shader.rs` puts
// the constants before this, and `pack.rs` describes the words.
//
// 1. A few threads find the frame of each clip that the batch plays.
// 2. Each thread samples and layers its joint. Eight neighbours read one row of a clip.
// 3. FK runs in workgroup memory. Each step doubles the chain of ancestors that a matrix covers, so
//    a depth of 16 takes 4 steps with every thread at work.
// 4. Each thread writes rows of bones, with neighbours writing neighbouring rows.
//
// A skeleton of more than TILE joints goes through 2 and 3 a tile at a time, and keeps its model
// matrices in its record until step 4 replaces them.

struct Layer {
    weight: f32,
    time: f32,
    clip_and_mask: u32,
}

struct Member {
    placement: array<vec4f, 3>,
    library: u32,
    time: f32,
    clip_and_layer_count: u32,
    layers: array<Layer, 3>,
}

const NONE = 0xffffffffu;
const TILED = JOINTS > TILE;
const THREADS = (BATCH * TILE + 31u) / 32u * 32u;

@group(0) @binding(0) var<storage> words: array<u32>;
@group(0) @binding(1) var<storage> inverse_binds: array<mat3x4f>;
@group(0) @binding(2) var<storage> members: array<Member>;
@group(0) @binding(3) var<storage, read_write> records: array<vec4f>;

// Three rows a thread.
var<workgroup> rows: array<vec4f, BATCH * TILE * 3u>;

fn shared_matrix(thread: u32) -> mat3x4f {
    return mat3x4(rows[thread * 3u], rows[thread * 3u + 1u], rows[thread * 3u + 2u]);
}

fn share_matrix(thread: u32, matrix: mat3x4f) {
    rows[thread * 3u] = matrix[0];
    rows[thread * 3u + 1u] = matrix[1];
    rows[thread * 3u + 2u] = matrix[2];
}

fn bone_at(member: u32, bone: u32) -> u32 {
    return member * RECORD + 3u + bone * 3u;
}

fn store_bone(member: u32, bone: u32, matrix: mat3x4f) {
    let at = bone_at(member, bone);
    records[at] = matrix[0];
    records[at + 1u] = matrix[1];
    records[at + 2u] = matrix[2];
}

// One row of a joint's model matrix, once FK has reached it.
fn model_row(first_member: u32, mate: u32, joint: u32, row: u32) -> vec4f {
    if joint >= JOINTS {
        return vec4f(vec4(row) == vec4(0u, 1u, 2u, 3u));
    }
    if TILED {
        return records[bone_at(first_member + mate, joint) + row];
    }
    return rows[(mate * TILE + joint) * 3u + row];
}

fn model_matrix(first_member: u32, mate: u32, joint: u32) -> mat3x4f {
    return mat3x4(
        model_row(first_member, mate, joint, 0u),
        model_row(first_member, mate, joint, 1u),
        model_row(first_member, mate, joint, 2u),
    );
}

fn pose_tile(thread: u32, first_member: u32, mates: u32, first_joint: u32) {
    let mate = thread / TILE;
    let joint = first_joint + thread % TILE;
    let working = mate < mates && joint < JOINTS;
    var matrix = mat3x4f();
    if working {
        matrix = local_matrix(mate, joint);
        share_matrix(thread, matrix);
    }
    for (var jump = 0u; jump < JUMP_COUNT; jump++) {
        var ancestor = NONE;
        if working {
            ancestor = words[JUMPS_AT + jump * JOINTS + joint];
        }
        workgroupBarrier();
        if ancestor != NONE {
            matrix = skin_product(shared_matrix(thread - (joint - ancestor)), matrix);
        }
        workgroupBarrier();
        if ancestor != NONE {
            share_matrix(thread, matrix);
        }
    }
    workgroupBarrier();
    if TILED {
        if working {
            let anchor = model_matrix(first_member, mate, words[ANCHORS_AT + joint]);
            store_bone(first_member + mate, joint, skin_product(anchor, matrix));
        }
        storageBarrier();
    }
}

fn joint_of(bone: u32) -> u32 {
    if bone < JOINTS {
        return bone;
    }
    return words[EXTRA_BONES_AT + bone - JOINTS];
}

// Writes `count` of each character's bones.
fn bind_bones(thread: u32, first_member: u32, mates: u32, first_bone: u32, count: u32) {
    if DUAL_QUAT == 1u {
        for (var i = thread; i < mates * count; i += THREADS) {
            let mate = i / count;
            let bone = first_bone + i % count;
            let model = model_matrix(first_member, mate, joint_of(bone));
            let matrix = skin_product(model, inverse_binds[bone]);
            store_bone(first_member + mate, bone, to_dual_quat(matrix));
        }
        return;
    }
    for (var i = thread; i < mates * count * 3u; i += THREADS) {
        let mate = i / (count * 3u);
        let bone = first_bone + i / 3u % count;
        let row = model_row(first_member, mate, joint_of(bone), i % 3u);
        let at = bone_at(first_member + mate, bone) + i % 3u;
        records[at] = skin_row_product(row, inverse_binds[bone]);
    }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) batch: vec3u, @builtin(local_invocation_index) thread: u32) {
    // The last batch may also pose members that are left from earlier frames. Nothing draws them.
    let first_member = batch.x * BATCH;
    let mates = min(BATCH, arrayLength(&members) - first_member);

    for (var i = thread; i < mates * PLAYS; i += THREADS) {
        plays[i] = find_play(first_member + i / PLAYS, i % PLAYS);
    }
    workgroupBarrier();

    for (var first_joint = 0u; first_joint < JOINTS; first_joint += TILE) {
        pose_tile(thread, first_member, mates, first_joint);
    }

    if BONES > JOINTS {
        bind_bones(thread, first_member, mates, JOINTS, BONES - JOINTS);
        if TILED {
            storageBarrier();
        }
    }
    bind_bones(thread, first_member, mates, 0u, JOINTS);

    for (var i = thread; i < mates * 3u; i += THREADS) {
        let member = first_member + i / 3u;
        records[member * RECORD + i % 3u] = members[member].placement[i % 3u];
    }
    if CURVES > 0u {
        const TEXELS = max((CURVES + 3u) / 4u, 1u);
        for (var i = thread; i < mates * TEXELS; i += THREADS) {
            let mate = i / TEXELS;
            var weights = vec4f();
            for (var lane = 0u; lane < 4u; lane++) {
                // Direct3D's FXC can write to `weights[lane]` only by unrolling the loop.
                weights = vec4(weights.yzw, curve_value(mate, i % TEXELS * 4u + lane));
            }
            records[bone_at(first_member + mate, BONES) + i % TEXELS] = weights;
        }
    }
}
