// What Godot does around fragment(): normal maps, alpha tests, decals, ambient light, reflections and fog.
layout(location = 0) out vec4 drawcost_result;
uniform vec3 drawcost_ambient;
uniform vec4 drawcost_fog;  // The colour, and the density.

#if DRAWCOST_SKY || DRAWCOST_PROBES > 0
uniform sampler2D drawcost_radiance;

// An octahedral map has the sphere's upper half in its middle.
vec2 drawcost_folded(vec3 way) {
    way /= abs(way.x) + abs(way.y) + abs(way.z);
    vec2 flat_way = way.z >= 0.0 ? way.xy : (1.0 - abs(way.yx)) * (step(0.0, way.xy) * 2.0 - 1.0);
    return flat_way * 0.48 + 0.5;
}

vec3 drawcost_sky_light(vec3 way, float roughness) {
    vec2 at = drawcost_folded(mat3(INV_VIEW_MATRIX) * way);
#ifdef DRAWCOST_SKY_LAYERS
    return mix(texture(drawcost_radiance, at).rgb, texture(drawcost_radiance, at.yx).rgb, fract(sqrt(roughness) * 7.0));
#else
    return textureLod(drawcost_radiance, at, sqrt(roughness) * 5.0).rgb;
#endif
}
#endif
#if DRAWCOST_DECALS > 0
uniform sampler2D drawcost_decals;
#endif
#ifdef DRAWCOST_LIGHTMAP
uniform sampler2D drawcost_lightmap;
#endif

void drawcost_shape_surface() {
#ifdef DRAWCOST_WRITES_NORMAL_MAP
    vec2 slope = NORMAL_MAP.xy * 2.0 - 1.0;
    vec3 bumped = TANGENT * slope.x + BINORMAL * slope.y + NORMAL * sqrt(max(1.0 - dot(slope, slope), 0.0));
    NORMAL = mix(NORMAL, bumped, NORMAL_MAP_DEPTH);
#endif
#if defined(DRAWCOST_WRITES_NORMAL_MAP) || defined(DRAWCOST_WRITES_NORMAL)
    NORMAL = normalize(NORMAL);
#endif
#if DRAWCOST_DECALS > 0
    for (int i = 0; i < DRAWCOST_DECALS; ++i) {
        int first = drawcost_item_starts[24 + i];
        highp vec3 inside = drawcost_item_space(first);
        if (all(lessThan(abs(inside), vec3(1.0)))) {
            vec4 paint = textureLod(drawcost_decals, inside.xz * 0.5 + 0.5, 0.0);
            ALBEDO = mix(ALBEDO, paint.rgb, paint.a * pow(1.0 - abs(inside.y), 0.3));
        }
    }
#endif
#if CURRENT_RENDERER != RENDERER_COMPATIBILITY
    // Where the normal changes fast, highlights are widened so that they do not flicker.
    vec3 across = dFdx(NORMAL);
    vec3 down = dFdy(NORMAL);
    ROUGHNESS = sqrt(min(ROUGHNESS * ROUGHNESS + min(0.5 * (dot(across, across) + dot(down, down)), 0.18), 1.0));
#endif
}

vec3 drawcost_lit() {
    drawcost_shape_surface();
    DrawcostSurface s = DrawcostSurface(ALBEDO, mix(vec3(0.16 * SPECULAR * SPECULAR), ALBEDO, METALLIC), NORMAL, VIEW,
                                        ROUGHNESS, METALLIC);
    vec3 ambient = vec3(0.0);
    vec3 reflection = vec3(0.0);
#ifndef DRAWCOST_MODE_ambient_light_disabled
    ambient = drawcost_ambient;
    vec3 mirrored = mix(reflect(-s.to_eye, s.normal), s.normal, s.roughness * s.roughness);
#if DRAWCOST_SKY
    float horizon = min(1.0 + dot(mirrored, s.normal), 1.0);
    reflection = drawcost_sky_light(mirrored, s.roughness) * horizon * horizon;
    ambient += textureLod(drawcost_radiance, drawcost_folded(mat3(INV_VIEW_MATRIX) * s.normal), 6.0).rgb;
#ifdef DRAWCOST_WRITES_CLEARCOAT
    reflection = mix(reflection, drawcost_sky_light(reflect(-s.to_eye, s.normal), CLEARCOAT_ROUGHNESS), 0.04 * CLEARCOAT);
#endif
#endif
#if DRAWCOST_PROBES > 0
    for (int i = 0; i < DRAWCOST_PROBES; ++i) {
        int first = drawcost_item_starts[16 + i];
        highp vec3 inside = drawcost_item_space(first);
        vec3 edge = clamp(drawcost_items[first + 3].xyz - abs(inside) + 1.0, 0.0, 1.0);
        vec3 way = normalize(mirrored * drawcost_items[first + 4].xyz + mirrored + inside * drawcost_items[first + 4].w);
        float share = edge.x * edge.y * edge.z * drawcost_items[first + 3].w;
        reflection = mix(reflection, textureLod(drawcost_radiance, drawcost_folded(way), s.roughness * 5.0).rgb, share);
        ambient = mix(ambient, textureLod(drawcost_radiance, drawcost_folded(s.normal + inside), 6.0).rgb, share);
    }
#endif
#ifdef DRAWCOST_LIGHTMAP
    ambient = texture(drawcost_lightmap, UV2).rgb;
#endif
    // A fit to how much of its surroundings a rough surface reflects.
    float smoothness = 1.0 - s.roughness;
    float grazing = min(smoothness * smoothness, exp2(-9.0 * max(dot(s.normal, s.to_eye), 0.0))) * smoothness;
    float open = clamp(dot(ambient * AO, vec3(1.2, 2.4, 0.4)), 0.0, 1.0);
    open = mix(open, 1.0, clamp(smoothness * s.metallic * 2.0, 0.0, 1.0));
    reflection *= open * (s.mirror * (1.0 - grazing - 0.55 * s.roughness) + grazing * clamp(50.0 * s.mirror.g, s.metallic, 1.0));
#endif
    drawcost_add_lights(s);
    float occlusion = mix(1.0, AO, AO_LIGHT_AFFECT);
    return (ambient * AO + drawcost_diffuse * occlusion) * s.color * (1.0 - s.metallic) + drawcost_specular * occlusion +
           reflection + EMISSION;
}

void main() {
#ifdef DRAWCOST_MODE_cull_disabled
    if (!FRONT_FACING) NORMAL = -NORMAL;
#endif
#ifdef DRAWCOST_HAS_fragment
    fragment();
#endif
#if defined(DRAWCOST_WRITES_ALPHA_SCISSOR_THRESHOLD)
    if (ALPHA < ALPHA_SCISSOR_THRESHOLD) discard;
#elif defined(DRAWCOST_WRITES_ALPHA_SCISSOR)
    if (ALPHA < ALPHA_SCISSOR) discard;
#elif defined(DRAWCOST_WRITES_ALPHA_HASH_SCALE)
    highp vec3 cell = floor(VERTEX / (ALPHA_HASH_SCALE * max(length(dFdx(VERTEX)), length(dFdy(VERTEX)))));
    if (ALPHA < fract(1e4 * sin(17.0 * cell.x + 0.1 * cell.y) * (0.1 + abs(sin(13.0 * cell.y + cell.z))))) discard;
#elif defined(DRAWCOST_SHADOW_PASS) && defined(DRAWCOST_WRITES_ALPHA)
    if (ALPHA < 0.1) discard;
#endif
#ifdef DRAWCOST_WRITES_DEPTH
    gl_FragDepth = DEPTH;
#endif
#ifndef DRAWCOST_SHADOW_PASS
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    ALBEDO = drawcost_to_linear(ALBEDO);
    EMISSION = drawcost_to_linear(EMISSION);
#endif
#ifdef DRAWCOST_MODE_unshaded
    vec3 color = ALBEDO;
#else
    vec3 color = drawcost_lit();
#endif
#if defined(DRAWCOST_WRITES_FOG)
    color = mix(color, FOG.rgb, FOG.a);
#elif defined(DRAWCOST_FOG) && !defined(DRAWCOST_MODE_fog_disabled)
    color = mix(drawcost_fog.rgb, color, exp(-length(VERTEX) * drawcost_fog.w));
#endif
    drawcost_result = vec4(drawcost_scene_color(color), ALPHA);
#endif
}
