#version 450

layout(location = 0) in vec2 offset;
layout(location = 0) out vec4 color;

void main() { color = vec4(0.25 * clamp(1.0 - length(offset), 0.0, 1.0)); }
