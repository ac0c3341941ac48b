#version 320 es
#extension GL_GOOGLE_include_directive : require
precision mediump float;
#include "surface.glsl"

layout(location = 0) out vec4 result;

void main() { result = surface_color(); }
