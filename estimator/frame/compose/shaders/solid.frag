#version 320 es
precision mediump float;

layout(set = 0, binding = 0) uniform Fill { vec4 color; } fill;
layout(location = 0) out vec4 result;

void main() { result = fill.color; }
