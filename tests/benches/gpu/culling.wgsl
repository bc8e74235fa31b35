@vertex
fn seen(in: SkinInput) -> Fragment {
    let vertex = skin(in);
    return Fragment(CAMERA * vec4(vertex.position, 1.0), vertex.normal, vertex.uv);
}
