// Tone mapping. The Compatibility renderer does it in each material, and the Mobile renderer in a pass after them.
vec3 drawcost_to_linear(vec3 color) { return color * (color * (color * 0.305 + 0.682) + 0.013); }

vec3 drawcost_to_display(vec3 color) { return max(1.055 * pow(max(color, 0.0), vec3(1.0 / 2.4)) - 0.055, 0.0); }

vec3 drawcost_tone_mapped(vec3 color) {
#if DRAWCOST_TONEMAP >= 3
    const mat3 narrowed = mat3(0.6, 0.08, 0.03, 0.35, 0.9, 0.13, 0.05, 0.02, 0.84);
    const mat3 widened = mat3(1.6, -0.1, -0.003, -0.53, 1.1, -0.07, -0.07, -0.006, 1.08);
    color = narrowed * color * 1.8;
    color = widened * (color * (color + 0.025) / (color * (0.98 * color + 0.43) + 0.24));
#elif DRAWCOST_TONEMAP == 2
    color = color * (color * 0.9 + 0.06) / (color * (color * 0.75 + 0.3) + 0.06);
#elif DRAWCOST_TONEMAP == 1
    color = color * (1.0 + color * 0.9) / (1.0 + color);
#endif
    return color;
}

// The Mobile renderer's target holds half of the light, so that ten bits reach to twice white.
vec3 drawcost_scene_color(vec3 color) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    return drawcost_to_display(drawcost_tone_mapped(color));
#elif defined(DRAWCOST_TONEMAP)
    return color * 0.5;
#else
    return color;
#endif
}
