// What stays the same for a whole frame, and the quality switches that every shader shares.
#ifndef FRAME_GLSL
#define FRAME_GLSL

// 0 low, 1 mid, 2 high. Each tier of drawcost.toml sets it.
#ifndef QUALITY
#define QUALITY 1
#endif

#define NORMAL_MAPS (QUALITY >= 1)
#define SHADOWS (QUALITY >= 1)
#define SOFT_SHADOWS (QUALITY >= 2)
#define POINT_LIGHTS QUALITY

layout(set = 0, binding = 0, std140) uniform Frame {
    highp mat4 view_projection;
    highp mat4 shadow_projection;
    highp vec4 eye;             // w: seconds
    highp vec4 light_place[2];  // w: 1 / range squared
    mediump vec4 light_color[2];
    mediump vec4 sun_direction; // w: one shadow-map texel
    mediump vec4 sun_color;
    mediump vec4 sky_color;
    mediump vec4 ground_color;
    mediump vec4 fog;           // w: density
    mediump vec4 wind;          // xz: direction and strength
} frame;

mediump float fog_amount(highp float distance_from_eye) {
    mediump float depth = distance_from_eye * frame.fog.w;
    return 1.0 - exp2(-depth * depth);
}

#endif
