// A vertex shader's argument. It takes locations 0 to 4.
struct SkinInput {
    @builtin(vertex_index) vertex: u32,
    // Counts from 0: through the characters as they were given, or through one draw of a culled crowd.
    @builtin(instance_index) character: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) bones: vec4u,
    @location(4) weights: vec4f,
}

struct SkinVertex {
    position: vec3f,
    normal: vec3f,
    // The bitangent is cross(normal, tangent.xyz) * tangent.w. Zero if the mesh has no tangents.
    tangent: vec4f,
    uv: vec2f,
    // The first set, if the mesh has no second.
    second_uv: vec2f,
    // White if the mesh has no colours.
    color: vec4f,
}

struct SkinInfluences {
    bones: vec4u,
    weights: vec4f,
}

// Morphs and skins a vertex, and places it in the world. A mesh that a clip hides shrinks to a point.
fn skin(in: SkinInput) -> SkinVertex {
    return skin_apply(in, skin_product(skin_placement(in.character), skin_blend(in)));
}

// Morphs and skins a vertex, and leaves it in model space.
fn skin_in_model_space(in: SkinInput) -> SkinVertex {
    return skin_apply(in, skin_blend(in));
}

// From model space to the world: vec4(position, 1.0) * placement.
fn skin_placement(character: u32) -> mat3x4f {
    return skin_rows(skin_record(character));
}

// The fifth to eighth bones. Their weights are zero if the mesh has only four.
fn skin_extra_influences(in: SkinInput) -> SkinInfluences {
    if skin_layout.extra_influences == SKIN_ABSENT {
        return SkinInfluences();
    }
    return skin_unpack_influences(skin_stream_texel(skin_layout.extra_influences + in.vertex));
}

// What follows is private, and any release may change it.

// Offsets are in texels. A character's record is its placement, its bones and its curves.
struct SkinLayout {
    first_character: u32,
    record_len: u32,
    morph_weights: u32,
    dual_quat: u32,
    extra_influences: u32,
    tangents: u32,
    colors: u32,
    second_uvs: u32,
    morph_starts: u32,
    morph_deltas: u32,
    visibility: u32,
    shows_from: f32,
}

const SKIN_ABSENT = 0xffffffffu;

@group(SKIN_GROUP) @binding(0) var<uniform> skin_layout: SkinLayout;

fn skin_record(character: u32) -> u32 {
    return skin_slot(character) * skin_layout.record_len;
}

// A morph's weight, or how far any other curve is from its default.
fn skin_curve(character: u32, curve: u32) -> f32 {
    let texel = skin_record_texel(skin_record(character) + skin_layout.morph_weights + curve / 4u);
    return bitcast<f32>(texel[curve % 4u]);
}

fn skin_rows(at: u32) -> mat3x4f {
    return mat3x4(
        bitcast<vec4f>(skin_record_texel(at)),
        bitcast<vec4f>(skin_record_texel(at + 1u)),
        bitcast<vec4f>(skin_record_texel(at + 2u)),
    );
}

fn skin_stream_word(stream: u32, index: u32) -> u32 {
    return skin_stream_texel(stream + index / 4u)[index % 4u];
}

fn skin_stream_pair(stream: u32, index: u32) -> vec2u {
    let texel = skin_stream_texel(stream + index / 2u);
    return select(texel.xy, texel.zw, index % 2u == 1u);
}

fn skin_unpack_unorms(words: vec2u) -> vec4f {
    return vec4(unpack2x16unorm(words.x), unpack2x16unorm(words.y));
}

fn skin_unpack_influences(words: vec4u) -> SkinInfluences {
    let bones = (words.xxyy >> vec4(0u, 16u, 0u, 16u)) & vec4(0xffffu);
    return SkinInfluences(bones, skin_unpack_unorms(words.zw));
}

fn skin_linear_sum(first_bone: u32, four: SkinInfluences) -> mat3x4f {
    let at = first_bone + four.bones * 3u;
    return skin_rows(at.x) * four.weights.x + skin_rows(at.y) * four.weights.y
        + skin_rows(at.z) * four.weights.z + skin_rows(at.w) * four.weights.w;
}

// A bone's rows are its rotation, its dual part and its scale.
fn skin_dual_term(at: u32, weight: f32, heaviest: vec4f) -> mat3x4f {
    let bone = skin_rows(at);
    let nearer = weight * skin_sign(dot(heaviest, bone[0]));
    return mat3x4(bone[0] * nearer, bone[1] * nearer, bone[2] * weight);
}

fn skin_dual_sum(first_bone: u32, four: SkinInfluences, heaviest: vec4f) -> mat3x4f {
    let at = first_bone + four.bones * 3u;
    return skin_dual_term(at.x, four.weights.x, heaviest)
        + skin_dual_term(at.y, four.weights.y, heaviest)
        + skin_dual_term(at.z, four.weights.z, heaviest)
        + skin_dual_term(at.w, four.weights.w, heaviest);
}

// This vertex's blended skinning matrix. Every branch goes the same way for a whole character.
fn skin_blend(in: SkinInput) -> mat3x4f {
    let visibility = skin_layout.visibility;
    if visibility != SKIN_ABSENT && skin_curve(in.character, visibility) < skin_layout.shows_from {
        return mat3x4f();
    }
    let first_bone = skin_record(in.character) + 3u;
    let four = SkinInfluences(in.bones, in.weights);
    let has_eight = skin_layout.extra_influences != SKIN_ABSENT;
    if skin_layout.dual_quat == 0u {
        var sum = skin_linear_sum(first_bone, four);
        if has_eight {
            sum += skin_linear_sum(first_bone, skin_extra_influences(in));
        }
        return sum;
    }
    let heaviest = bitcast<vec4f>(skin_record_texel(first_bone + in.bones.x * 3u));
    var sum = skin_dual_sum(first_bone, four, heaviest);
    if has_eight {
        sum += skin_dual_sum(first_bone, skin_extra_influences(in), heaviest);
    }
    let unit = inverseSqrt(dot(sum[0], sum[0]));
    let rotation = sum[0] * unit;
    let translation = skin_quat_product(sum[1] * unit, vec4(-rotation.xyz, rotation.w)).xyz * 2.0;
    return skin_compose(translation, rotation, sum[2].xyz);
}

fn skin_apply(in: SkinInput, m: mat3x4f) -> SkinVertex {
    var position = in.position;
    var normal = in.normal;
    if skin_layout.morph_starts != SKIN_ABSENT {
        let end = skin_stream_word(skin_layout.morph_starts, in.vertex + 1u);
        for (var i = skin_stream_word(skin_layout.morph_starts, in.vertex); i < end; i++) {
            let at = skin_layout.morph_deltas + i * 2u;
            let delta = skin_stream_texel(at);
            let weight = skin_curve(in.character, delta.w);
            if weight != 0.0 {
                position += bitcast<vec3f>(delta.xyz) * weight;
                normal += bitcast<vec3f>(skin_stream_texel(at + 1u).xyz) * weight;
            }
        }
    }

    // The rows' cross products are the inverse transpose, times the determinant.
    let cofactors = mat3x3(
        cross(m[1].xyz, m[2].xyz),
        cross(m[2].xyz, m[0].xyz),
        cross(m[0].xyz, m[1].xyz),
    );
    let mirror = skin_sign(dot(m[0].xyz, cofactors[0]));
    var out = SkinVertex(
        vec4(position, 1.0) * m,
        skin_normalize(normal * cofactors) * mirror,
        vec4(0.0),
        in.uv,
        in.uv,
        vec4(1.0),
    );
    if skin_layout.tangents != SKIN_ABSENT {
        let tangent = bitcast<vec4f>(skin_stream_texel(skin_layout.tangents + in.vertex));
        out.tangent = vec4(skin_normalize(vec4(tangent.xyz, 0.0) * m), tangent.w * mirror);
    }
    if skin_layout.second_uvs != SKIN_ABSENT {
        out.second_uv = bitcast<vec2f>(skin_stream_pair(skin_layout.second_uvs, in.vertex));
    }
    if skin_layout.colors != SKIN_ABSENT {
        out.color = skin_unpack_unorms(skin_stream_pair(skin_layout.colors, in.vertex));
    }
    return out;
}
