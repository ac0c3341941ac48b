// Stands in for Godot's lighting: the same terms, texture reads and buffer loads, in our own code.
#ifndef DRAWCOST_SUNS
#define DRAWCOST_SUNS 1
#define DRAWCOST_CASCADES 1
#define DRAWCOST_SUN_TAPS 1
#define DRAWCOST_SKY 1
#endif
#if defined(DRAWCOST_MODE_shadows_disabled)
#undef DRAWCOST_CASCADES
#undef DRAWCOST_LOCAL_TAPS
#endif

struct DrawcostSurface {
    vec3 color;
    vec3 mirror;  // What it reflects head on.
    vec3 normal;
    vec3 to_eye;
    float roughness;
    float metallic;
};
vec3 drawcost_diffuse = vec3(0.0);
vec3 drawcost_specular = vec3(0.0);

float drawcost_grazing(float cosine) {
    float away = 1.0 - cosine;
    float squared = away * away;
    return squared * squared * away;
}

void drawcost_add_light(DrawcostSurface s, vec3 to_light, vec3 tint, float strength, bool is_sun) {
#ifdef DRAWCOST_HAS_light
    LIGHT = to_light;
    LIGHT_COLOR = tint * 3.14159265;
    ATTENUATION = strength;
    LIGHT_IS_DIRECTIONAL = is_sun;
    light();
    drawcost_diffuse = DIFFUSE_LIGHT;
    drawcost_specular = SPECULAR_LIGHT;
#else
    float facing = dot(s.normal, to_light);
    float n_l = clamp(facing, 0.0, 1.0);
    float n_v = max(dot(s.normal, s.to_eye), 0.001);
    vec3 halfway = normalize(s.to_eye + to_light);
    float n_h = clamp(dot(s.normal, halfway), 0.0, 1.0);
    float l_h = clamp(dot(to_light, halfway), 0.0, 1.0);
    vec3 energy = tint * strength;
#if defined(DRAWCOST_MODE_diffuse_toon)
    float spread = smoothstep(-s.roughness, max(s.roughness, 0.01), facing);
#elif defined(DRAWCOST_MODE_diffuse_burley) && !defined(DRAWCOST_LAMBERT)
    float edge = 2.0 * l_h * l_h * s.roughness - 0.5;
    float spread = n_l * (1.0 + edge * drawcost_grazing(n_l)) * (1.0 + edge * drawcost_grazing(n_v));
#else
    float spread = n_l;
#endif
    drawcost_diffuse += energy * spread;
#ifdef DRAWCOST_WRITES_BACKLIGHT
    drawcost_diffuse += energy * (1.0 - spread) * BACKLIGHT;
#endif
#ifdef DRAWCOST_WRITES_RIM
    drawcost_diffuse += pow(max(1.0 - n_v, 0.001), (1.0 - s.roughness) * 16.0) * RIM * mix(vec3(1.0), s.color, RIM_TINT) * tint;
#endif
#if defined(DRAWCOST_MODE_specular_toon)
    drawcost_diffuse += energy * smoothstep(1.0 - s.roughness, 1.0, dot(reflect(-to_light, s.normal), s.to_eye));
#elif !defined(DRAWCOST_MODE_specular_disabled)
    float alpha = s.roughness * s.roughness;
#ifdef DRAWCOST_WRITES_ANISOTROPY
    vec2 widths = alpha * sqrt(1.0 + vec2(0.9, -0.9) * ANISOTROPY);
    vec3 lobe = vec3(vec2(dot(TANGENT, halfway), dot(BINORMAL, halfway)) / widths, n_h);
    float peak = 1.0 / (dot(lobe, lobe) * sqrt(widths.x * widths.y));
    alpha = length(widths * vec2(dot(TANGENT, to_light), dot(BINORMAL, s.to_eye)));
#else
    vec3 off_axis = cross(s.normal, halfway);
    float peak = alpha / (dot(off_axis, off_axis) + n_h * alpha * n_h * alpha);
#endif
    float seen = 0.5 / mix(2.0 * n_l * n_v, n_l + n_v, alpha);
    float limit = clamp(dot(s.mirror, vec3(16.5)), s.metallic, 1.0);
    vec3 fresnel = s.mirror + (limit - s.mirror) * drawcost_grazing(l_h);
    drawcost_specular += energy * fresnel * (min(peak * peak, 1000.0) * seen * n_l);
#endif
#ifdef DRAWCOST_WRITES_CLEARCOAT
    float coat = mix(0.001, 0.1, CLEARCOAT_ROUGHNESS);
    coat /= 1.0 + n_h * n_h * (coat * coat - 1.0);
    drawcost_specular += energy * (CLEARCOAT * coat * coat * mix(0.04, 1.0, drawcost_grazing(l_h)) * n_l * 0.25 / (l_h * l_h + 0.001));
#endif
#endif
}

#if DRAWCOST_CASCADES > 0 || DRAWCOST_LOCAL_TAPS > 0
uniform highp vec2 drawcost_shadow_disc[32];
uniform highp float drawcost_shadow_texel;

// The Mobile renderer turns a disc of taps by an angle for each pixel. The Compatibility renderer's taps are fixed.
highp mat2 drawcost_disc_turn() {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    return mat2(drawcost_shadow_texel);
#else
    highp float angle = 6.2831853 * fract(52.98 * fract(dot(gl_FragCoord.xy, vec2(0.0671, 0.00584))));
    return mat2(cos(angle), -sin(angle), sin(angle), cos(angle)) * drawcost_shadow_texel;
#endif
}
#endif

#if DRAWCOST_CASCADES > 0
uniform highp mat4 drawcost_shadow_from_world[DRAWCOST_CASCADES];
uniform highp vec4 drawcost_cascade_ends;
#if DRAWCOST_CASCADES > 1
uniform sampler2DArrayShadow drawcost_shadow_map;
#else
uniform sampler2DShadow drawcost_shadow_map;
#endif

float drawcost_sun_tap(highp vec3 at, int cascade) {
#if DRAWCOST_CASCADES > 1
    return texture(drawcost_shadow_map, vec4(at.xy, float(cascade), at.z));
#else
    return texture(drawcost_shadow_map, at);
#endif
}

float drawcost_sun_shadow(vec3 normal, vec3 to_sun) {
    highp float depth = -VERTEX.z;
    highp vec4 moved = vec4(VERTEX + normal * (0.1 - 0.05 * max(dot(normal, to_sun), 0.0)), 1.0);
    int cascade = 0;
    highp vec4 at = (drawcost_shadow_from_world[0] * INV_VIEW_MATRIX) * moved;
#if DRAWCOST_CASCADES > 1
    for (int i = 1; i < DRAWCOST_CASCADES; ++i) {
        if (depth > drawcost_cascade_ends[i - 1]) {
            cascade = i;
            at = (drawcost_shadow_from_world[i] * INV_VIEW_MATRIX) * moved;
        }
    }
#endif
    at.xyz /= at.w;
#if DRAWCOST_SUN_TAPS > 1
    highp mat2 turn = drawcost_disc_turn();
    float lit = 0.0;
    for (int i = 0; i < DRAWCOST_SUN_TAPS; ++i)
        lit += drawcost_sun_tap(vec3(at.xy + turn * drawcost_shadow_disc[i], at.z), cascade);
    lit /= float(DRAWCOST_SUN_TAPS);
#else
    float lit = drawcost_sun_tap(at.xyz, cascade);
#endif
    return mix(lit, 1.0, smoothstep(0.8 * drawcost_cascade_ends.w, drawcost_cascade_ends.w, depth));
}
#endif

#if DRAWCOST_SUNS > 0
uniform highp vec3 drawcost_to_sun[DRAWCOST_SUNS];
uniform vec3 drawcost_sun_color[DRAWCOST_SUNS];
#endif

// Godot keeps the frame's lights, probes and decals in buffers, and gives each object a list of numbers.
#if DRAWCOST_LOCAL_LIGHTS > 0 || DRAWCOST_PROBES > 0 || DRAWCOST_DECALS > 0
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
layout(std140) uniform DrawcostItems { highp vec4 drawcost_items[256]; };
#else
layout(std430) readonly buffer DrawcostItems { highp vec4 drawcost_items[256]; };
#endif
uniform highp int drawcost_item_starts[32];

highp vec3 drawcost_item_space(int first) {
    return (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)) *
           mat3x4(drawcost_items[first], drawcost_items[first + 1], drawcost_items[first + 2]);
}
#endif

#if DRAWCOST_LOCAL_TAPS > 0
uniform sampler2DShadow drawcost_shadow_atlas;

float drawcost_local_shadow(int first, vec3 normal) {
    highp vec3 seen = drawcost_item_space(first + 3) + normal * drawcost_items[first + 6].w;
    highp float reach = length(seen);
    highp vec3 at = vec3(seen.xy / (reach + abs(seen.z)) * drawcost_items[first + 6].xy + 0.5, reach * drawcost_items[first + 6].z);
    highp mat2 turn = drawcost_disc_turn();
    float lit = 0.0;
    for (int i = 0; i < DRAWCOST_LOCAL_TAPS; ++i)
        lit += texture(drawcost_shadow_atlas, vec3(at.xy + turn * drawcost_shadow_disc[i], at.z));
    return lit / float(DRAWCOST_LOCAL_TAPS);
}
#endif

void drawcost_add_lights(DrawcostSurface s) {
#if DRAWCOST_SUNS > 0
    for (int i = 0; i < DRAWCOST_SUNS; ++i) {
        vec3 to_sun = mat3(VIEW_MATRIX) * drawcost_to_sun[i];
        float lit = 1.0;
#if DRAWCOST_CASCADES > 0
        if (i == 0) lit = drawcost_sun_shadow(s.normal, to_sun);
#endif
#ifdef DRAWCOST_MODE_vertex_lighting
        drawcost_diffuse = drawcost_vertex_diffuse * lit;
        drawcost_specular = drawcost_vertex_specular * s.mirror * lit;
#else
        drawcost_add_light(s, to_sun, drawcost_sun_color[i], lit, true);
#endif
    }
#endif
#if DRAWCOST_LOCAL_LIGHTS > 0 && !defined(DRAWCOST_MODE_vertex_lighting)
    highp vec3 in_world = (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
    for (int i = 0; i < DRAWCOST_LOCAL_LIGHTS; ++i) {
        int first = drawcost_item_starts[i];
        highp vec3 offset = drawcost_items[first].xyz - in_world;
        highp float reach = length(offset);
        float near = reach * drawcost_items[first].w;
        near *= near;
        float fade = max(1.0 - near * near, 0.0);
        float strength = fade * fade * pow(max(reach, 0.001), -drawcost_items[first + 1].w);
        strength *= clamp(dot(drawcost_items[first + 2], vec4(offset / reach, 1.0)), 0.0, 1.0);
#if DRAWCOST_LOCAL_TAPS > 0
        if (i < DRAWCOST_SHADOWED_LIGHTS && strength > 0.0001) strength *= drawcost_local_shadow(first, s.normal);
#endif
        drawcost_add_light(s, mat3(VIEW_MATRIX) * (offset / reach), drawcost_items[first + 1].rgb, strength, false);
    }
#endif
}
