#version 100
// On a phone, `mediump` has too few digits to tell a large texture's texels apart.
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif

uniform sampler2D diffuse;
// The least alpha that shows, whether alpha counts at all, and how much glass hides.
uniform vec3 alpha_rule;

varying vec3 world_normal;
varying vec2 texture_uv;
varying vec4 tint;

const vec3 TOWARDS_SUN = vec3(-0.48, 0.64, 0.6);
// macroquad's textures and screen hold sRGB, and a material's colours are linear.
const float GAMMA = 2.2;

void main() {
    vec4 texel = texture2D(diffuse, texture_uv);
    float alpha = mix(1.0, texel.a * tint.a, alpha_rule.y);
    if (alpha < alpha_rule.x) {
        discard;
    }
    float light = 0.3 + 0.9 * max(dot(normalize(world_normal), TOWARDS_SUN), 0.0);
    gl_FragColor = vec4(texel.rgb * pow(tint.rgb * light, vec3(1.0 / GAMMA)), alpha * alpha_rule.z);
}
