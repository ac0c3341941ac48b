#version 320 es
#extension GL_GOOGLE_include_directive : require
precision mediump float;
#include "surface.glsl"
#include "lights.glsl"

layout(location = 0) in highp vec3 v_position;
layout(location = 6) in highp vec3 v_shadow;
layout(location = 0) out vec4 result;

void main() {
    vec4 color = surface_color();
    result = vec4(lit(color.rgb, surface_finish(), surface_normal(), v_position, v_shadow) + surface_emission(), color.a);
}
