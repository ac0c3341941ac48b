// What lit.vert and skinned.vert hand to lit.frag. The includer defines VARYING as `out` or `in`.
layout(location = 0) VARYING highp vec2 uv;
layout(location = 1) VARYING mediump vec4 normal_and_fog;
#if QUALITY >= 1
layout(location = 2) VARYING highp vec3 world_position;
#endif
#if NORMAL_MAPS
layout(location = 3) VARYING mediump vec4 tangent;
#endif
#if SHADOWS
layout(location = 4) VARYING highp vec3 shadow_position;
#endif
