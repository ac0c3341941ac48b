#version 450
// Depth only: the pipeline has no fragment shader.

layout(location = 0) in highp vec3 in_position;

layout(push_constant) uniform Draw {
    highp mat4 to_shadow_clip;
} draw;

void main() {
    gl_Position = draw.to_shadow_clip * vec4(in_position, 1.0);
}
