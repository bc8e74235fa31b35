struct Lights {
    towards: array<vec4f, 3>,
    colors: array<vec4f, 3>,
    ambient: vec4f,
}

const SOLID = 0.99;

// A GGX highlight with Smith's visibility, times pi, since a light of 1 shows white as white.
fn microfacet_highlight(roughness: f32, lambert: f32, facing: f32, halfway: f32) -> f32 {
    // A perfect mirror would show nothing of a light that has no size.
    let squared = pow(max(roughness, 0.1), 4.0);
    let spread = halfway * halfway * (squared - 1.0) + 1.0;
    let cosines = vec2(lambert, facing);
    let visibility = 0.5 / max(dot(cosines.yx, sqrt(cosines * cosines * (1.0 - squared) + squared)), 1e-4);
    return squared / (spread * spread) * visibility * lambert;
}

// The diffuse and the specular part of one light, and how much of the latter turns white at a
// grazing angle.
fn reflection(surface: Surface, towards: vec3f) -> vec3f {
    let lambert = saturate(dot(surface.normal, towards));
    let to_eye = unit(scene.eye.xyz - surface.position);
    let halfway = unit(towards + to_eye);
    let aligned = clamp(dot(surface.normal, halfway), 1e-4, 1.0);
    if surface.microfacet {
        let highlight = microfacet_highlight(surface.specular.w, lambert, abs(dot(surface.normal, to_eye)), aligned);
        return vec3(lambert, highlight, pow(max(1.0 - dot(to_eye, halfway), 1e-4), 5.0));
    }
    let shininess = max(surface.specular.w, 1.0);
    // A broad highlight is spread thin, or it would whiten the whole surface.
    let peak = min(shininess / 32.0, 1.0) * saturate(lambert * 4.0);
    return vec3(lambert, peak * pow(aligned, shininess), 0.0);
}

fn reflected(surface: Surface, parts: vec3f) -> vec3f {
    return surface.diffuse * parts.x + mix(surface.specular.rgb, vec3(1.0), parts.z) * parts.y;
}

fn shade(surface: Surface, looks: u32) -> vec3f {
    var ambient = scene.lights.ambient.rgb;
    if has(looks, SKY) {
        ambient = sky_light(scene.sky, surface.normal);
    }
    var key = reflection(surface, scene.lights.towards[0].xyz);
    if has(looks, SHADOW) && key.x > 0.0 {
        key *= vec3(vec2(sunlit(scene.shadow, surface.position, surface.normal)), 1.0);
    }
    // Bands would drop a rough metal's broad highlight, which is all of its colour.
    var lit = surface;
    if surface.microfacet && has(looks, TOON) {
        lit.diffuse += max(surface.specular.rgb - 0.04, vec3(0.0));
    }
    let banded = toon(scene.toon, key.xy, fwidth(key.xy));
    key = select(key, vec3(banded, 0.0), has(looks, TOON));

    var light = surface.ambient * ambient + surface.emission + scene.lights.colors[0].rgb * reflected(lit, key);
    for (var i = 1; i < 3; i++) {
        let other = select(reflection(surface, scene.lights.towards[i].xyz), vec3(TOON_FILL, 0.0), has(looks, TOON));
        light += scene.lights.colors[i].rgb * reflected(lit, other);
    }
    return light;
}

// Light past white is cut before samples are averaged, or bright edges would stay jagged. A
// little is kept for bloom.
fn seen(point: Point, surface: Surface) -> vec3f {
    let light = min(shade(surface, point.looks), vec3(1.5));
    return mix(light, backdrop_at(point.clip), fog(surface.position));
}

@fragment
fn solid(point: Point, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return vec4(seen(point, read_surface(point, front)), 1.0);
}

// The rest of such a surface is drawn with the transparent ones.
@fragment
fn solid_in_places(point: Point, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let surface = read_surface(point, front);
    let color = seen(point, surface);
    if surface.alpha < SOLID {
        discard;
    }
    return vec4(color, 1.0);
}
