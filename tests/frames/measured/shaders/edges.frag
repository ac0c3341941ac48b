#version 320 es
precision highp float;
// Stands in for the outline pass: one colour sample and five depth fetches.

layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform highp sampler2D depth;
layout(location = 0) in vec2 v_uv;
layout(location = 0) out vec4 result;

float distance_at(int x, int y) { return 1.0 / texelFetch(depth, ivec2(gl_FragCoord.xy) + ivec2(x, y), 0).x; }

void main() {
    float edge = 4.0 * distance_at(0, 0) - distance_at(2, 0) - distance_at(-2, 0) - distance_at(0, 2) - distance_at(0, -2);
    result = texture(image, v_uv) * (1.0 - clamp(edge, 0.0, 1.0));
}
