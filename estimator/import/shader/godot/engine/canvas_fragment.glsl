// What Godot does around a canvas item's fragment(): each light that reaches the item reads its texture and shadow.
layout(location = 0) out vec4 drawcost_result;
#if defined(DRAWCOST_HAS_light) && !defined(DRAWCOST_CANVAS_LIGHTS)
#define DRAWCOST_CANVAS_LIGHTS 1
#endif
#if DRAWCOST_CANVAS_LIGHTS > 0
uniform sampler2D drawcost_light_texture;
uniform vec4 drawcost_light_areas[DRAWCOST_CANVAS_LIGHTS];
#endif

void main() {
#ifdef DRAWCOST_HAS_fragment
    fragment();
#endif
#if DRAWCOST_CANVAS_LIGHTS > 0 && !defined(DRAWCOST_MODE_unshaded)
    vec4 unlit = COLOR;
    for (int i = 0; i < DRAWCOST_CANVAS_LIGHTS; ++i) {
        vec2 at = (VERTEX - drawcost_light_areas[i].xy) * drawcost_light_areas[i].zw;
        if (any(lessThan(at, vec2(0.0))) || any(greaterThan(at, vec2(1.0)))) continue;
        LIGHT_COLOR = textureLod(drawcost_light_texture, at, 0.0);
        LIGHT = LIGHT_COLOR * unlit;
#ifdef DRAWCOST_HAS_light
        LIGHT_DIRECTION = normalize(vec3(0.5 - at, LIGHT_HEIGHT));
        light();
#endif
#if DRAWCOST_CANVAS_TAPS > 0
        float lit = 0.0;
        for (int tap = 0; tap < DRAWCOST_CANVAS_TAPS; ++tap)
            lit += step(0.0, textureLod(drawcost_light_texture, vec2(at.x / (at.y + 1.0) + 0.001 * float(tap), 0.5), 0.0).r);
        LIGHT *= lit / float(DRAWCOST_CANVAS_TAPS);
#endif
        COLOR.rgb += LIGHT.rgb * LIGHT.a;
    }
#endif
    drawcost_result = COLOR;
}
