// The part that static and skinned meshes share.
#include "frame.glsl"

layout(location = 0) in highp vec3 in_position;
layout(location = 1) in mediump vec3 in_normal;
layout(location = 2) in mediump vec4 in_tangent;
layout(location = 3) in highp vec2 in_uv;

#define VARYING out
#include "lit_varyings.glsl"

// `to_world` holds the three rows of a transform with uniform scale.
void emit_vertex(highp mat3x4 to_world) {
    highp vec4 world = vec4(vec4(in_position, 1.0) * to_world, 1.0);
    mediump mat3 turn = mat3(to_world);
    gl_Position = frame.view_projection * world;
    uv = in_uv;
    normal_and_fog = vec4(normalize(in_normal * turn), fog_amount(distance(world.xyz, frame.eye.xyz)));
#if QUALITY >= 1
    world_position = world.xyz;
#endif
#if NORMAL_MAPS
    tangent = vec4(normalize(in_tangent.xyz * turn), in_tangent.w);
#endif
#if SHADOWS
    shadow_position = (frame.shadow_projection * world).xyz;
#endif
}
