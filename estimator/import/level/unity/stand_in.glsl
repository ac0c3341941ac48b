#version 450
// Stands in for the shaders that come with Unity, where their source is not at hand. Each macro adds one feature.
#ifdef VERTEX
#define CARRY(place) layout(location = place) out
#else
#define CARRY(place) layout(location = place) in
#endif
CARRY(0) vec2 v_uv;
#ifdef LIT
CARRY(1) vec3 v_world;
CARRY(2) mediump vec3 v_normal;
CARRY(3) mediump vec3 v_ambient;
#endif
#ifdef NORMAL_MAP
CARRY(4) mediump vec4 v_tangent;
#endif

#ifdef VERTEX
in vec3 position, normal;
in vec4 tangent;
in vec2 uv;
uniform mat4 model, view_projection;
uniform vec4 tiling;
uniform mediump mat4 harmonics_linear, harmonics_square;

void main() {
    vec4 world = model * vec4(position, 1.0);
    gl_Position = view_projection * world;
    v_uv = uv * tiling.xy + tiling.zw;
#ifdef LIT
    v_world = world.xyz;
    v_normal = normalize(mat3(model) * normal);
    v_ambient = (harmonics_linear * vec4(v_normal, 1.0) + harmonics_square * (v_normal.xyzz * v_normal.yzzx)).rgb;
#endif
#ifdef NORMAL_MAP
    v_tangent = vec4(normalize(mat3(model) * tangent.xyz), tangent.w);
#endif
}
#endif

#ifdef FRAGMENT
precision mediump float;
layout(location = 0) out vec4 result;
uniform mediump sampler2D base_map, normal_map, metal_map, glow_map, occlusion_map;
uniform mediump samplerCube reflections;
uniform mediump sampler2DShadow shadow_map;
uniform vec4 tint, finish;
uniform vec3 to_sun, sun_color;
uniform highp vec3 camera_position;
uniform highp mat4 to_shadow;
uniform highp vec4 lamps[8];

vec3 shine(vec3 base, vec3 gloss, float rough, vec3 facing, vec3 to_eye, vec3 to_light) {
    highp vec3 between = normalize(to_eye + to_light);
    highp float peak = max(dot(facing, between), 0.0);
    highp float spread = peak * peak * (rough * rough - 1.0) + 1.00001;
    float slant = dot(to_light, between);
    float sharp = rough * rough / (spread * spread * max(slant * slant, 0.1) * (4.0 * rough + 2.0));
    return (base + gloss * min(sharp, 100.0)) * max(dot(facing, to_light), 0.0);
}

void main() {
    result = texture(base_map, v_uv) * tint;
#ifdef CUTOUT
    if (result.a < finish.w) discard;
#endif
#ifdef LIT
    vec3 facing = v_normal;
#ifdef NORMAL_MAP
    facing = mat3(v_tangent.xyz, cross(facing, v_tangent.xyz) * v_tangent.w, facing) * (texture(normal_map, v_uv).xyz * 2.0 - 1.0);
#endif
    facing = normalize(facing);
    vec2 metal = finish.xy;
#ifdef METAL_MAP
    metal *= texture(metal_map, v_uv).ra;
#endif
    float rough = (1.0 - metal.y) * (1.0 - metal.y);
    vec3 to_eye = normalize(camera_position - v_world);
    vec3 base = result.rgb * (1.0 - metal.x);
    vec3 gloss = mix(vec3(0.04), result.rgb, metal.x);
    float sunlit = 1.0;
#if SHADOW_TAPS > 0
    highp vec3 place = (to_shadow * vec4(v_world, 1.0)).xyz;
    sunlit = 0.0;
    for (int i = 0; i < SHADOW_TAPS; ++i)
        sunlit += texture(shadow_map, place + vec3(i & 1, i >> 1, 0) * finish.z) / float(SHADOW_TAPS);
#endif
    result.rgb = base * v_ambient;
#ifdef REFLECTS
    float edge = pow(1.0 - max(dot(facing, to_eye), 0.0), 4.0);
    result.rgb += textureLod(reflections, reflect(-to_eye, facing), rough * 6.0).rgb * mix(gloss, vec3(metal.y), edge) / (rough + 1.0);
#endif
#ifdef OCCLUSION_MAP
    result.rgb *= texture(occlusion_map, v_uv).g;
#endif
    result.rgb += shine(base, gloss, rough, facing, to_eye, to_sun) * sun_color * sunlit;
    for (int i = 0; i < LAMPS; ++i) {
        highp vec3 way = lamps[i].xyz - v_world;
        highp float far = dot(way, way);
        float fade = clamp(1.0 - far * lamps[i].w, 0.0, 1.0);
        result.rgb += shine(base, gloss, rough, facing, to_eye, way * inversesqrt(far)) * fade * fade / far;
    }
#ifdef GLOW_MAP
    result.rgb += texture(glow_map, v_uv).rgb * sun_color;
#endif
#endif
}
#endif
