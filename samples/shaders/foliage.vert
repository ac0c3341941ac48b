#version 450
// Leaves overlap many times, so they are lit here and not for each pixel.
#include "include/lighting.glsl"

layout(location = 0) in highp vec3 in_position;
layout(location = 1) in mediump vec3 in_normal;
layout(location = 3) in mediump vec2 in_uv;

layout(push_constant) uniform Draw {
    highp mat3x4 to_world;
} draw;

layout(location = 0) out mediump vec2 uv;
layout(location = 1) out mediump vec4 light_and_fog;

void main() {
    highp vec3 world = vec4(in_position, 1.0) * draw.to_world;
#if QUALITY >= 1
    mediump float gust = sin(frame.eye.w * 1.7 + world.x * 0.6 + world.z * 0.4);
    world.xz += frame.wind.xz * (gust * in_position.y);
#endif
    gl_Position = frame.view_projection * vec4(world, 1.0);

    mediump mat3 turn = mat3(draw.to_world);
    mediump vec3 normal = normalize(in_normal * turn);
    mediump float through_leaf = abs(dot(normal, frame.sun_direction.xyz)) * 0.7 + 0.3;
    uv = in_uv;
    light_and_fog = vec4(ambient(normal) + frame.sun_color.rgb * through_leaf, fog_amount(distance(world, frame.eye.xyz)));
}
