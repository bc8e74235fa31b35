// Draws each vertex of each character as one pixel, which holds one field of what the shader got.

struct Request {
    field: u32,
    first_character: u32,
    vertex_count: u32,
    rows: u32,
}

struct Pixel {
    @builtin(position) place: vec4f,
    @location(0) @interpolate(flat) value: vec4f,
}

const WIDTH = 1024u;

@group(0) @binding(0) var<uniform> request: Request;

fn pixel(character: u32, vertex: u32, value: vec4f) -> Pixel {
    let index = (character - request.first_character) * request.vertex_count + vertex;
    let uv = (vec2f(vec2(index % WIDTH, index / WIDTH)) + 0.5) / vec2f(vec2(WIDTH, request.rows));
    return Pixel(vec4(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), value);
}

@vertex
fn skinned(in: SkinInput) -> Pixel {
    let v = skin(in);
    var value: vec4f;
    switch request.field {
        case 0u: { value = vec4(v.position, 1.0); }
        case 1u: { value = vec4(v.normal, 0.0); }
        case 2u: { value = vec4(v.uv, v.second_uv); }
        case 3u: { value = v.tangent; }
        case 4u: { value = v.color; }
        case 5u: {
            let position = vec4(skin_in_model_space(in).position, 1.0);
            value = vec4(position * skin_placement(in.character), 1.0);
        }
        default: {
            let extra = skin_extra_influences(in);
            value = vec4f(extra.bones) + extra.weights;
        }
    }
    return pixel(skin_member(in.character), in.vertex, value);
}

// Knows nothing of skinning.
@vertex
fn plain(
    @builtin(instance_index) character: u32,
    @builtin(vertex_index) vertex: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
) -> Pixel {
    var fields = array(vec4(position, 1.0), vec4(normal, 0.0), vec4(uv, uv));
    return pixel(character, vertex, fields[request.field]);
}

@fragment
fn fragment(in: Pixel) -> @location(0) vec4u {
    return bitcast<vec4u>(in.value);
}
