// The version and `skin_glsl` come before this.

attribute vec3 position;
attribute vec3 normal;
attribute vec2 uv;
attribute vec4 color;
attribute vec4 bones;
attribute vec4 extra_bones;
attribute vec4 weights;
attribute vec4 extra_weights;

uniform mat4 clip_from_world;
uniform mat4 world_from_model;
uniform vec4 base_color;
uniform vec3 uv_rows[2];

varying vec3 world_normal;
varying vec2 texture_uv;
varying vec4 tint;

void main() {
    mat4 skin = skin_matrix(bones, weights) + skin_matrix(extra_bones, extra_weights);
    mat4 world_from_vertex = world_from_model * skin;
    gl_Position = clip_from_world * world_from_vertex * vec4(position, 1.0);
    world_normal = skin_normal(world_from_vertex, normal);
    texture_uv = vec2(dot(uv_rows[0], vec3(uv, 1.0)), dot(uv_rows[1], vec3(uv, 1.0)));
    tint = color * base_color;
}
