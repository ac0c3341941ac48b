#version 320 es
precision highp float;
// Stands in for the samples' forward shader: one texture and one sun.

layout(binding = 1) uniform Sun {
    vec3 direction;
    vec3 color;
    vec3 ambient;
} sun;
layout(binding = 2) uniform sampler2D albedo;
layout(location = 0) in vec3 v_normal;
layout(location = 1) in vec2 v_uv;
layout(location = 0) out vec4 result;

void main() {
    float facing = max(dot(normalize(v_normal), sun.direction), 0.0);
    result = texture(albedo, v_uv) * vec4(sun.ambient + sun.color * facing, 1.0);
}
