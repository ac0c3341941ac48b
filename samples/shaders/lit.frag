#version 450
precision mediump float;
precision mediump int;

#include "include/lighting.glsl"
#include "include/shadow.glsl"

#define VARYING in
#include "include/lit_varyings.glsl"

layout(set = 1, binding = 0, std140) uniform Material {
    vec4 tint;
    float roughness;
    float metallic;
} material;
layout(set = 1, binding = 1) uniform mediump sampler2D base_color;
layout(set = 1, binding = 2) uniform mediump sampler2D normal_map;

layout(location = 0) out vec4 color;

void main() {
    vec3 base = texture(base_color, uv).rgb * material.tint.rgb;
    vec3 normal = normal_and_fog.xyz;
#if NORMAL_MAPS
    vec3 bump = texture(normal_map, uv).xyz * 2.0 - 1.0;
    normal = bump.x * tangent.xyz + bump.y * tangent.w * cross(normal, tangent.xyz) + bump.z * normal;
#endif
    Surface surface = Surface(base * (1.0 - material.metallic), mix(vec3(0.04), base, material.metallic),
                              normalize(normal), material.roughness * material.roughness);

    vec3 sun = frame.sun_color.rgb;
#if SHADOWS
    sun *= sunlight(shadow_position);
#endif
    vec3 lit = surface.diffuse * ambient(surface.normal);
#if QUALITY >= 1
    vec3 to_eye = frame.eye.xyz - world_position;
    vec3 view = normalize(to_eye);
    lit += point_lights(surface, world_position, view);
#else
    vec3 view = surface.normal;
#endif
    lit += sun * reflected(surface, frame.sun_direction.xyz, view);
    color = vec4(mix(lit, frame.fog.rgb, normal_and_fog.w), 1.0);
}
