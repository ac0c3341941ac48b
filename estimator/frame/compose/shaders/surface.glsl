// A glTF material at one pixel.
#include "features.glsl"

layout(set = 1, binding = 0) uniform Material {
    vec4 base_color;
    vec3 emissive;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float alpha_cutoff;
} material;
layout(set = 1, binding = 1) uniform sampler2D base_color_map;
layout(set = 1, binding = 2) uniform sampler2D metallic_roughness_map;
layout(set = 1, binding = 3) uniform sampler2D normal_map;
layout(set = 1, binding = 4) uniform sampler2D occlusion_map;
layout(set = 1, binding = 5) uniform sampler2D emissive_map;

layout(location = 1) in vec3 v_normal;
layout(location = 2) in vec4 v_tangent;
layout(location = 3) in highp vec2 v_uv0;
layout(location = 4) in highp vec2 v_uv1;
layout(location = 5) in vec4 v_color;

vec4 surface_color() {
    vec4 color = material.base_color;
    if (BASE_COLOR_MAP) color *= texture(base_color_map, v_uv0);
    if (VERTEX_COLOR) color *= v_color;
    if (ALPHA_TEST) {
        if (color.a < material.alpha_cutoff) discard;
    }
    return color;
}

vec3 surface_normal() {
    if (!NORMAL_MAP) return normalize(v_normal);
    vec3 bump = texture(normal_map, v_uv0).xyz * 2.0 - 1.0;
    bump.xy *= material.normal_scale;
    vec3 bitangent = cross(v_normal, v_tangent.xyz) * v_tangent.w;
    return normalize(bump.x * v_tangent.xyz + bump.y * bitangent + bump.z * v_normal);
}

// Metallic, roughness and occlusion.
vec3 surface_finish() {
    vec3 finish = vec3(material.metallic, material.roughness, 1.0);
    if (METALLIC_ROUGHNESS_MAP) finish.xy *= texture(metallic_roughness_map, v_uv0).bg;
    if (OCCLUSION_MAP) {
        float occlusion;
        if (SECOND_UV)
            occlusion = texture(occlusion_map, v_uv1).r;
        else
            occlusion = texture(occlusion_map, v_uv0).r;
        finish.z = mix(1.0, occlusion, material.occlusion_strength);
    }
    return finish;
}

vec3 surface_emission() {
    if (EMISSIVE_MAP) return material.emissive * texture(emissive_map, v_uv0).rgb;
    return material.emissive;
}
