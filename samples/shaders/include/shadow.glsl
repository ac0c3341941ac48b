#ifndef SHADOW_GLSL
#define SHADOW_GLSL

#include "frame.glsl"

layout(set = 0, binding = 1) uniform mediump sampler2DShadow shadow_map;

// 1 in the sun, 0 in shadow.
mediump float sunlight(highp vec3 at) {
#if SOFT_SHADOWS
    highp vec2 reach = vec2(0.5, -0.5) * frame.sun_direction.w;
    return 0.25 * (texture(shadow_map, vec3(at.xy + reach.xx, at.z)) + texture(shadow_map, vec3(at.xy + reach.xy, at.z)) +
                   texture(shadow_map, vec3(at.xy + reach.yx, at.z)) + texture(shadow_map, vec3(at.xy + reach.yy, at.z)));
#else
    return texture(shadow_map, at);
#endif
}

#endif
