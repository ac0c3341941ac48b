#version 450
// The passes that engines run over the screen. Each macro adds one step, with the reads that such a step takes.
layout(location = 0) in vec2 v_uv;
layout(location = 0) out vec4 result;
uniform vec2 texel;
uniform sampler2D source0;
#if SOURCES > 1
uniform sampler2D source1;
#endif

vec3 read(vec2 offset) { return textureLod(source0, v_uv + offset * texel, 0.0).rgb; }

float luma(vec3 color) { return dot(color, vec3(0.3, 0.59, 0.11)); }

// Walks both ways along an edge, where the contrast shows one.
vec3 smoothed_edges(vec3 middle) {
    vec4 sides = vec4(luma(read(vec2(-1, 0))), luma(read(vec2(1, 0))), luma(read(vec2(0, -1))), luma(read(vec2(0, 1))));
    float own = luma(middle);
    float most = max(own, max(max(sides.x, sides.y), max(sides.z, sides.w)));
    float least = min(own, min(min(sides.x, sides.y), min(sides.z, sides.w)));
    if (most - least < max(0.03, most / 8.0)) return middle;
    vec2 along = abs(sides.x - sides.y) > abs(sides.z - sides.w) ? vec2(0, 1) : vec2(1, 0);
    float ends = 0.0;
    for (int i = 1; i <= 6; ++i) ends += abs(luma(read(along * float(i) + 0.5)) - luma(read(0.5 - along * float(i))));
    return read(along.yx * 0.5 / (1.0 + ends));
}

void main() {
#if TAPS > 1
    vec3 color = vec3(0.0);
    for (int i = 0; i < TAPS; ++i) {
        float angle = 6.2831853 * (float(i) + 0.5) / float(TAPS);
        color += read(1.4 * vec2(cos(angle), sin(angle))) / float(TAPS);
    }
#else
    vec3 color = read(vec2(0.0));
#endif
#ifdef FXAA
    color = smoothed_edges(color);
#endif
#if OCCLUSION_TAPS > 0
    float hidden = 0.0;
    vec2 way = vec2(cos(gl_FragCoord.x * 2.4), sin(gl_FragCoord.y * 2.4)) * 3.0;
    for (int i = 0; i < OCCLUSION_TAPS; ++i) {
        way = mat2(0.7, 0.8, -0.8, 0.7) * way;
        float rise = read(way).r - color.r;
        hidden += smoothstep(0.0, 0.1, rise) * (1.0 - smoothstep(0.1, 0.2, rise / (color.r + 0.01)));
    }
    color *= 1.0 - 0.1 * hidden / float(OCCLUSION_TAPS);
#endif
#ifdef THRESHOLD
    color *= smoothstep(0.5, 1.5, max(color.r, max(color.g, color.b)));
#endif
#ifdef DOUBLED
    color *= 2.0;
#endif
#if SOURCES > 1
    vec3 glow = textureLod(source1, v_uv, 0.0).rgb;
#if GLOW_TAPS > 1
    for (int i = 1; i < GLOW_TAPS; ++i) glow += textureLod(source1, v_uv + texel * vec2(i & 3, i >> 2), 0.0).rgb;
    glow /= float(GLOW_TAPS);
#endif
    color += 0.3 * glow * (1.0 - min(color, 1.0));
#endif
#ifdef TO_LINEAR
    color *= color * (color * 0.305 + 0.682) + 0.013;
#endif
#if CURVE >= 3
    color = mat3(1.07, 0.14, 0.05, 0.64, 1.63, 0.24, 0.09, 0.03, 1.51) * color;
    color = color * (color + 0.025) / (color * (0.98 * color + 0.43) + 0.24);
    color = mat3(1.6, -0.1, -0.003, -0.53, 1.1, -0.07, -0.07, -0.006, 1.08) * color;
#elif CURVE > 0
    color = color * (color * 0.9 + 0.06) / (color * (color * 0.75 + 0.3) + 0.06);
#endif
#ifdef TO_DISPLAY
    color = mix(1.055 * pow(max(color, 0.0), vec3(1.0 / 2.4)) - 0.055, 12.92 * color, lessThan(color, vec3(0.0031308)));
#endif
#ifdef GRADE
    color = mix(vec3(luma(color)), mix(vec3(0.5), color, 1.0 + texel.x), 1.0 + texel.y);
#endif
#ifdef DITHER
    color += (fract(dot(gl_FragCoord.xy, vec2(171.0, 231.0)) / vec3(103.0, 71.0, 97.0)) - 0.5) / 255.0;
#endif
    result = vec4(color, 1.0);
}
