#version 320 es
precision PRECISION float;

layout(location = 0) in vec3 values[3];
layout(location = 0) out vec4 result;

void main() { result = vec4(values[0] + values[1] * fract(values[2]), 1.0); }
