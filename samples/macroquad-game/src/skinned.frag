#version 100
precision mediump float;

uniform sampler2D diffuse;
uniform float alpha_cutoff;

varying vec3 world_normal;
varying vec2 texture_uv;
varying vec4 tint;

const vec3 TOWARDS_SUN = vec3(-0.48, 0.64, 0.6);
// macroquad's textures and screen hold sRGB, and a material's colours are linear.
const float GAMMA = 2.2;

void main() {
    vec4 texel = texture2D(diffuse, texture_uv);
    if (texel.a * tint.a < alpha_cutoff) {
        discard;
    }
    float light = 0.3 + 0.9 * max(dot(normalize(world_normal), TOWARDS_SUN), 0.0);
    gl_FragColor = vec4(texel.rgb * pow(tint.rgb * light, vec3(1.0 / GAMMA)), 1.0);
}
