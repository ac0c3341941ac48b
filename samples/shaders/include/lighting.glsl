// A metallic-roughness surface, lit in 16-bit arithmetic.
#ifndef LIGHTING_GLSL
#define LIGHTING_GLSL

#include "frame.glsl"

struct Surface {
    mediump vec3 diffuse;
    mediump vec3 specular;
    mediump vec3 normal;
    mediump float roughness;
};

mediump vec3 ambient(mediump vec3 normal) {
    return mix(frame.ground_color.rgb, frame.sky_color.rgb, normal.y * 0.5 + 0.5);
}

// The light that leaves towards `view`, for each unit that arrives from `light`.
mediump vec3 reflected(Surface surface, mediump vec3 light, mediump vec3 view) {
    mediump float facing = clamp(dot(surface.normal, light), 0.0, 1.0);
#if QUALITY == 0
    return surface.diffuse * facing;
#else
    mediump vec3 halfway = normalize(light + view);
    // GGX through a cross product, since 1 - cos^2 loses the highlight in 16 bits.
    mediump vec3 tilt = cross(surface.normal, halfway);
    mediump float spread = dot(surface.normal, halfway) * surface.roughness;
    mediump float peak = surface.roughness / (dot(tilt, tilt) + spread * spread);
    mediump float edge = dot(light, halfway);
    mediump float visibility = 0.25 / max(edge * edge, 0.1);
    return (surface.diffuse + surface.specular * min(peak * peak * visibility, 64.0)) * facing;
#endif
}

mediump vec3 point_lights(Surface surface, highp vec3 position, mediump vec3 view) {
    mediump vec3 sum = vec3(0.0);
    for (int i = 0; i < POINT_LIGHTS; ++i) {
        mediump vec3 offset = frame.light_place[i].xyz - position;
        mediump float squared = dot(offset, offset);
        mediump float reach = frame.light_place[i].w;
        mediump float fade = clamp(1.0 - squared * reach, 0.0, 1.0);
        sum += frame.light_color[i].rgb * (fade * fade) * reflected(surface, offset * inversesqrt(squared), view);
    }
    return sum;
}

#endif
