#version 320 es
// Writes three vec3 varyings at PRECISION.

layout(binding = 0) uniform Transforms {
    mat4 to_world;
    mat4 to_clip;
    vec3 eye;
    vec3 sun;
    vec3 tint;
};
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out PRECISION vec3 values[3];

void main() {
    vec4 world = to_world * vec4(position, 1.0);
    vec3 facing = mat3(to_world) * normal;
    values[0] = tint * max(dot(facing, sun), 0.2);
    values[1] = facing;
    values[2] = eye - world.xyz;
    gl_Position = to_clip * world;
}
