#version 450
precision mediump float;
precision mediump int;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 tint;

layout(set = 1, binding = 1) uniform mediump sampler2D base_color;

layout(location = 0) out vec4 color;  // Premultiplied.

void main() {
    vec4 puff = texture(base_color, uv);
    color = vec4(puff.rgb, 1.0) * puff.a * tint;
}
