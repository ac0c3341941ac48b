#version 320 es
#extension GL_GOOGLE_include_directive : require
precision mediump float;
#include "features.glsl"
#include "lights.glsl"

layout(set = 0, binding = 0) uniform View {
    highp mat4 world_from_screen;
    highp mat4 shadow_from_world;
} view;
layout(set = 1, binding = 0, input_attachment_index = 0) uniform mediump subpassInput albedo;
layout(set = 1, binding = 1, input_attachment_index = 1) uniform mediump subpassInput normal;
layout(set = 1, binding = 2, input_attachment_index = 2) uniform mediump subpassInput finish;
layout(set = 1, binding = 3, input_attachment_index = 3) uniform highp subpassInput depth;

layout(location = 0) in highp vec2 v_uv;
layout(location = 0) out vec4 result;

void main() {
    highp vec4 position = view.world_from_screen * vec4(v_uv, subpassLoad(depth).x, 1.0);
    position /= position.w;
    result = vec4(lit(subpassLoad(albedo).rgb, subpassLoad(finish).xyz, normalize(subpassLoad(normal).xyz * 2.0 - 1.0),
                      position.xyz, (view.shadow_from_world * position).xyz),
                  1.0);
}
