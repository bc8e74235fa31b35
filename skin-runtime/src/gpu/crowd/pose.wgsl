// Poses a batch of characters in each workgroup, with a thread for each joint. `shader.rs` puts
// the constants before this, and `pack.rs` describes the words.
//
// 1. A few threads find the frame of each clip that the batch plays.
// 2. Each thread samples and layers its joint. Eight neighbours read one row of a clip.
// 3. FK runs in workgroup memory. Each step doubles the chain of ancestors that a matrix covers, so
//    a depth of 16 takes 4 steps with every thread at work.
// 4. Each thread applies its joint's inverse bind, and then neighbouring threads write neighbouring
//    rows of the bone matrices.
//
// The thread of a joint that skeleton LOD skips idles, and the joint uses an ancestor's bone
// matrix.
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
    clip_and_allowed_error: u32,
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

// For each thread, the thread whose bone matrix its joint uses.
var<workgroup> sources: array<u32, BATCH * TILE>;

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
fn model_row(character: u32, joint: u32, row: u32) -> vec4f {
    if joint >= JOINTS {
        return vec4f(vec4(row) == vec4(0u, 1u, 2u, 3u));
    }
    return rows[(character * TILE + joint % TILE) * 3u + row];
}

fn model_matrix(character: u32, joint: u32) -> mat3x4f {
    return mat3x4(model_row(character, joint, 0u), model_row(character, joint, 1u), model_row(character, joint, 2u));
}

fn stored_bone(member: u32, bone: u32) -> mat3x4f {
    let at = bone_at(member, bone);
    return mat3x4(records[at], records[at + 1u], records[at + 2u]);
}

// The joint whose bone matrix this one uses: itself, unless skeleton LOD skips it.
fn kept_joint(member: u32, own: u32) -> u32 {
    let allowed = bitcast<f32>(members[member].clip_and_allowed_error & 0xffff0000u);
    var joint = own;
    while float(LOD_AT + joint * 2u) < allowed {
        joint = words[LOD_AT + joint * 2u + 1u];
    }
    return joint;
}

fn pose_tile(thread: u32, first_member: u32, characters: u32, first_joint: u32) {
    let character = thread / TILE;
    let joint = first_joint + thread % TILE;
    var kept = NONE;
    if character < characters && joint < JOINTS {
        kept = kept_joint(first_member + character, joint);
        sources[thread] = thread - (joint - kept);
    }
    // With tiles, the ancestor may be in another one, so a skipped joint goes through FK to get its
    // matrix.
    let working = select(kept == joint, kept != NONE, TILED);
    var matrix = mat3x4(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0);
    if kept == joint {
        matrix = local_matrix(character, joint);
    }
    if working {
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
                store_bone(first_member, bone, bind(model_matrix(0u, joint_of(bone)), bone));
            }
        }
        workgroupBarrier();
    } else {
        if BONES > JOINTS {
            const EXTRAS = max(BONES - JOINTS, 1u);
            for (var i = thread; i < characters * EXTRAS; i += THREADS) {
                let bone = JOINTS + i % EXTRAS;
                store_bone(first_member + i / EXTRAS, bone, bind(model_matrix(i / EXTRAS, joint_of(bone)), bone));
            }
            workgroupBarrier();
        }
        if working {
            share_matrix(thread, bind(matrix, joint));
        }
        workgroupBarrier();
    }
}

fn bind(model: mat3x4f, bone: u32) -> mat3x4f {
    let matrix = skin_product(model, inverse_binds[bone]);
    if DUAL_QUAT == 1u {
        return to_dual_quat(matrix);
    }
    return matrix;
}

// The joint of an extra bone.
fn joint_of(bone: u32) -> u32 {
    return words[EXTRA_BONES_AT + bone - JOINTS];
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) batch: vec3u, @builtin(local_invocation_index) thread: u32) {
    // The last batch may also pose members that are left from earlier frames. Nothing draws them.
    let first_member = batch.x * BATCH;
    let characters = min(BATCH, arrayLength(&members) - first_member);

    for (var i = thread; i < characters * PLAYS; i += THREADS) {
        plays[i] = find_play(first_member + i / PLAYS, i % PLAYS);
    }
    workgroupBarrier();

    for (var first_joint = 0u; first_joint < JOINTS; first_joint += TILE) {
        pose_tile(thread, first_member, characters, first_joint);
    }

    if TILED {
        for (var joint = thread; joint < JOINTS; joint += TILE) {
            store_bone(first_member, joint, bind(stored_bone(first_member, joint), kept_joint(first_member, joint)));
        }
    } else {
        for (var i = thread; i < characters * JOINTS * 3u; i += THREADS) {
            records[bone_at(first_member + i / (JOINTS * 3u), 0u) + i % (JOINTS * 3u)] = rows[sources[i / 3u] * 3u + i % 3u];
        }
    }

    for (var i = thread; i < characters * 3u; i += THREADS) {
        let member = first_member + i / 3u;
        records[member * RECORD + i % 3u] = members[member].placement[i % 3u];
    }
    if CURVES > 0u {
        const TEXELS = max((CURVES + 3u) / 4u, 1u);
        for (var i = thread; i < characters * TEXELS; i += THREADS) {
            let character = i / TEXELS;
            var weights = vec4f();
            for (var lane = 0u; lane < 4u; lane++) {
                // Direct3D's FXC can write to `weights[lane]` only by unrolling the loop.
                weights = vec4(weights.yzw, curve_value(character, i % TEXELS * 4u + lane));
            }
            records[bone_at(first_member + character, BONES) + i % TEXELS] = weights;
        }
    }
}
