#version 450
precision mediump float;
precision mediump int;

#include "../include/frame.glsl"

layout(location = 0) in highp vec2 uv;

layout(set = 1, binding = 0) uniform mediump sampler2D scene;
layout(set = 1, binding = 1) uniform mediump sampler2D bloom;
layout(push_constant) uniform Pass {
    float exposure;
    float bloom_strength;
    float vignette;
} pass;

layout(location = 0) out vec4 color;

void main() {
    vec3 light = texture(scene, uv).rgb;
#if QUALITY >= 1
    light += texture(bloom, uv).rgb * pass.bloom_strength;
    vec2 off_centre = uv - 0.5;
    light *= 1.0 - dot(off_centre, off_centre) * pass.vignette;
#endif
    light *= pass.exposure;
    // A filmic curve: a toe for contrast, and a shoulder that never clips.
    color = vec4(light * (light * 2.5 + 0.05) / (light * (light * 2.5 + 0.6) + 0.15), 1.0);
}
