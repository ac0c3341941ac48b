#version 450
// Shrinks the scene to a quarter of its width and keeps what is bright.
precision mediump float;
precision mediump int;

layout(location = 0) in highp vec2 uv;

layout(set = 0, binding = 0) uniform mediump sampler2D scene;
layout(push_constant) uniform Pass {
    highp vec2 texel;
    float threshold;
} pass;

layout(location = 0) out vec4 color;

void main() {
    highp vec4 reach = vec4(pass.texel, -pass.texel);
    vec3 mean = 0.25 * (texture(scene, uv + reach.xy).rgb + texture(scene, uv + reach.xw).rgb +
                        texture(scene, uv + reach.zy).rgb + texture(scene, uv + reach.zw).rgb);
    float brightest = max(mean.r, max(mean.g, mean.b));
    color = vec4(mean * max(brightest - pass.threshold, 0.0) / max(brightest, 0.001), 1.0);
}
