#version 320 es
// Stands in for the samples' forward shader: the same attributes and 32-bit varyings.

layout(binding = 0) uniform Transforms {
    mat4 to_world;
    mat4 to_clip;
};
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec3 v_normal;
layout(location = 1) out vec2 v_uv;

void main() {
    v_normal = mat3(to_world) * normal;
    v_uv = uv;
    gl_Position = to_clip * (to_world * vec4(position, 1.0));
}
