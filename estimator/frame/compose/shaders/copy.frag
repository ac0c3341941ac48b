#version 320 es
precision mediump float;

layout(set = 0, binding = 0) uniform sampler2D source;
layout(location = 0) in highp vec2 v_uv;
layout(location = 0) out vec4 result;

void main() { result = texture(source, v_uv); }
