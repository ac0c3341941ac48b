#version 450
// One direction of a Gaussian blur. Each tap falls between two texels, so the filter adds them for free.
precision mediump float;
precision mediump int;

#include "../include/frame.glsl"

layout(location = 0) in highp vec2 uv;

layout(set = 1, binding = 0) uniform mediump sampler2D source;
layout(push_constant) uniform Pass {
    highp vec2 step;
} pass;

layout(location = 0) out vec4 color;

vec3 pair(highp float texels) {
    return texture(source, uv + pass.step * texels).rgb + texture(source, uv - pass.step * texels).rgb;
}

void main() {
    vec3 centre = texture(source, uv).rgb;
#if QUALITY >= 2
    color = vec4(centre * 0.2270 + pair(1.3846) * 0.3162 + pair(3.2308) * 0.0703, 1.0);
#else
    color = vec4(centre * 0.2941 + pair(1.3333) * 0.3529, 1.0);
#endif
}
