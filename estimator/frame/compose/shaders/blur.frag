#version 320 es
precision mediump float;
// Five bilinear taps: one step of a bloom chain, down or up.

layout(set = 0, binding = 0) uniform sampler2D source;
layout(set = 0, binding = 1) uniform Blur { highp vec4 offsets; } blur;
layout(location = 0) in highp vec2 v_uv;
layout(location = 0) out vec4 result;

void main() {
    vec3 corners = texture(source, v_uv + blur.offsets.xy).rgb + texture(source, v_uv + blur.offsets.zy).rgb +
                   texture(source, v_uv + blur.offsets.xw).rgb + texture(source, v_uv + blur.offsets.zw).rgb;
    result = vec4(texture(source, v_uv).rgb * 0.5 + corners * 0.125, 1.0);
}
