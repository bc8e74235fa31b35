// Runs `skin` on a range of vertices: a row of workgroups for each character.

struct Job {
    first_character: u32,
    vertex_count: u32,
    // One character's part of `skinned`.
    stride: u32,
    first_vertex: u32,
    end_vertex: u32,
}

const WORKGROUP = 256u;

@group(1) @binding(0) var<uniform> job: Job;
// Three for each `Vertex`.
@group(1) @binding(1) var<storage> vertices: array<vec4u>;
// Three for each `SkinnedVertex`, then two for each tangent.
@group(1) @binding(2) var<storage, read_write> skinned: array<vec2f>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    for (var vertex = job.first_vertex + id.x; vertex < job.end_vertex; vertex += workgroups.x * WORKGROUP) {
        let a = bitcast<vec4f>(vertices[vertex * 3u]);
        let b = bitcast<vec4f>(vertices[vertex * 3u + 1u]);
        let four = skin_unpack_influences(vertices[vertex * 3u + 2u]);
        let character = job.first_character + id.y;
        let normal = vec3(a.w, b.xy);
        let out = skin(SkinInput(vertex, character, a.xyz, normal, b.zw, four.bones, four.weights));

        let at = id.y * job.stride + vertex * 3u;
        skinned[at] = out.position.xy;
        skinned[at + 1u] = vec2(out.position.z, out.normal.x);
        skinned[at + 2u] = out.normal.yz;
        if skin_layout.tangents != SKIN_ABSENT {
            let tangent_at = id.y * job.stride + job.vertex_count * 3u + vertex * 2u;
            skinned[tangent_at] = out.tangent.xy;
            skinned[tangent_at + 1u] = out.tangent.zw;
        }
    }
}
