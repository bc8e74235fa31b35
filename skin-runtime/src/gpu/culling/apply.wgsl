// Copies each changed member's state to its index in `states`. No two changes name one member.

const STATE = 15u;

struct Change {
    member: vec4u,
    state: array<vec4u, STATE>,
}

@group(0) @binding(2) var<storage, read_write> states: array<vec4u>;
@group(0) @binding(3) var<storage> changes: array<Change>;

@compute @workgroup_size(WORKGROUP)
fn apply(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= frame.change_count {
        return;
    }
    // A member of an earlier chunk wraps around to a large number.
    let member = changes[id.x].member.x - chunk.first_member;
    if member < chunk.members {
        for (var i = 0u; i < STATE; i++) {
            states[member * STATE + i] = changes[id.x].state[i];
        }
    }
}
