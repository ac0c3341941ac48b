#version 320 es
#extension GL_GOOGLE_include_directive : require
precision mediump float;
#include "surface.glsl"

void main() { surface_color(); }
