#version 450
precision mediump float;
precision mediump int;

#include "include/frame.glsl"

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 light_and_fog;

layout(set = 1, binding = 1) uniform mediump sampler2D base_color;

layout(location = 0) out vec4 color;

void main() {
    vec4 leaf = texture(base_color, uv);
    if (leaf.a < 0.5) discard;
    color = vec4(mix(leaf.rgb * light_and_fog.rgb, frame.fog.rgb, light_and_fog.w), 1.0);
}
