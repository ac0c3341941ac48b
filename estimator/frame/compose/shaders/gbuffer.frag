#version 320 es
#extension GL_GOOGLE_include_directive : require
precision mediump float;
#include "surface.glsl"

layout(location = 0) out vec3 emission;
layout(location = 1) out vec4 albedo;
layout(location = 2) out vec4 normal;
layout(location = 3) out vec3 finish;

void main() {
    albedo = surface_color();
    normal = vec4(surface_normal() * 0.5 + 0.5, 0.0);
    finish = surface_finish();
    emission = surface_emission();
}
