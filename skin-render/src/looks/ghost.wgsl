struct Transparent {
    // The weighted colour, with the alpha.
    @location(0) sum: vec4f,
    @location(1) weight: vec4f,
}

// A ghost is densest where it is seen edge on.
fn ghost_alpha(surface: Surface) -> f32 {
    let edge_on = 1.0 - abs(dot(surface.normal, unit(scene.eye.xyz - surface.position)));
    return mix(0.2, 0.8, edge_on * edge_on);
}

@fragment
fn accumulate(point: Point, @builtin(front_facing) front: bool) -> Transparent {
    let surface = read_surface(point, front);
    let color = seen(point, surface);
    let alpha = surface.alpha * select(1.0, ghost_alpha(surface), has(point.looks, GHOST));
    if is_hidden(point) || alpha >= SOLID {
        discard;
    }
    // The scale and the floor keep sums of many layers inside a half float's range.
    let depth = dot(scene.ghost, vec4(surface.position, 1.0));
    let weight = alpha * max(200.0 * exp(-0.5 * depth * depth), 0.05);
    return Transparent(vec4(color * weight, alpha), vec4(weight));
}
