#version 320 es
precision mediump float;
// Exposure and a filmic curve. It adds a second image, as bloom, when the pass reads one.

layout(constant_id = 14) const bool SECOND_SOURCE = false;
layout(set = 0, binding = 0) uniform sampler2D source;
layout(set = 0, binding = 1) uniform sampler2D second_source;
layout(set = 0, binding = 2) uniform Grade {
    vec3 exposure;
    float bloom;
    vec4 curve;
} grade;
layout(location = 0) in highp vec2 v_uv;
layout(location = 0) out vec4 result;

void main() {
    vec3 color = texture(source, v_uv).rgb;
    if (SECOND_SOURCE) color += texture(second_source, v_uv).rgb * grade.bloom;
    color *= grade.exposure;
    color = color * (grade.curve.x * color + grade.curve.y) / (color * (color + grade.curve.z) + grade.curve.w);
    result = vec4(clamp(color, 0.0, 1.0), 1.0);
}
