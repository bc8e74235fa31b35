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
// matrices in its record until step 4 replaces them. Only the thread that wrote one reads it there, since a
// storage buffer is not coherent between threads on every GPU.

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

// One row of a joint's model matrix, while workgroup memory has its tile.
fn model_row(mate: u32, joint: u32, row: u32) -> vec4f {
    if joint >= JOINTS {
        return vec4f(vec4(row) == vec4(0u, 1u, 2u, 3u));
    }
    return rows[(mate * TILE + joint % TILE) * 3u + row];
}

fn model_matrix(mate: u32, joint: u32) -> mat3x4f {
    return mat3x4(model_row(mate, joint, 0u), model_row(mate, joint, 1u), model_row(mate, joint, 2u));
}

fn stored_bone(member: u32, bone: u32) -> mat3x4f {
    let at = bone_at(member, bone);
    return mat3x4(records[at], records[at + 1u], records[at + 2u]);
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
        var anchor = NONE;
        if working {
            anchor = words[ANCHORS_AT + joint];
        }
        for (var earlier = 0u; earlier < first_joint; earlier += TILE) {
            share_matrix(thread, stored_bone(first_member, earlier + thread));
            workgroupBarrier();
            if anchor >= earlier && anchor < earlier + TILE {
                matrix = skin_product(shared_matrix(anchor - earlier), matrix);
            }
            workgroupBarrier();
        }
        if working {
            store_bone(first_member, joint, matrix);
        }
        share_matrix(thread, matrix);
        workgroupBarrier();
        for (var bone = JOINTS + thread; bone < BONES; bone += THREADS) {
            if joint_of(bone) / TILE == first_joint / TILE || (joint_of(bone) == NONE && first_joint == 0u) {
                bind_bone(first_member, bone, model_matrix(0u, joint_of(bone)));
            }
        }
        workgroupBarrier();
    }
}

fn bind_bone(member: u32, bone: u32, model: mat3x4f) {
    let matrix = skin_product(model, inverse_binds[bone]);
    if DUAL_QUAT == 1u {
        store_bone(member, bone, to_dual_quat(matrix));
    } else {
        store_bone(member, bone, matrix);
    }
}

fn joint_of(bone: u32) -> u32 {
    if bone < JOINTS {
        return bone;
    }
    return words[EXTRA_BONES_AT + bone - JOINTS];
}

// Writes each character's bones, where one tile holds all joints.
fn bind_bones(thread: u32, first_member: u32, mates: u32) {
    if DUAL_QUAT == 1u {
        for (var i = thread; i < mates * BONES; i += THREADS) {
            bind_bone(first_member + i / BONES, i % BONES, model_matrix(i / BONES, joint_of(i % BONES)));
        }
        return;
    }
    for (var i = thread; i < mates * BONES * 3u; i += THREADS) {
        let mate = i / (BONES * 3u);
        let bone = i / 3u % BONES;
        let at = bone_at(first_member + mate, bone) + i % 3u;
        records[at] = skin_row_product(model_row(mate, joint_of(bone), i % 3u), inverse_binds[bone]);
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

    if TILED {
        for (var joint = thread; joint < JOINTS; joint += TILE) {
            bind_bone(first_member, joint, stored_bone(first_member, joint));
        }
    } else {
        bind_bones(thread, first_member, mates);
    }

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
