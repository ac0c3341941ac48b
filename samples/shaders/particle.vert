#version 450
#include "include/frame.glsl"

// The particle system writes corners that already face the camera.
layout(location = 0) in highp vec3 in_position;
layout(location = 3) in mediump vec2 in_uv;

layout(push_constant) uniform Draw {
    highp mat3x4 to_world;
    mediump vec4 tint;
} draw;

layout(location = 0) out mediump vec2 uv;
layout(location = 1) out mediump vec4 tint;

void main() {
    gl_Position = frame.view_projection * vec4(vec4(in_position, 1.0) * draw.to_world, 1.0);
    uv = in_uv;
    // Particles fade out near the camera, where they would fill the screen.
    mediump float depth = gl_Position.w;
    mediump float alpha = draw.tint.a * clamp(depth - 0.5, 0.0, 1.0) * (1.0 - fog_amount(depth));
    tint = vec4(draw.tint.rgb * alpha, alpha);
}
