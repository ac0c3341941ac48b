#version 450
#include "include/lit_vertex.glsl"

layout(location = 4) in mediump uvec4 in_joints;
layout(location = 5) in mediump vec4 in_weights;  // Heaviest first.

layout(set = 2, binding = 0, std140) uniform Skeleton {
    highp mat3x4 bones[64];
} skeleton;

void main() {
#if QUALITY == 0
    mediump float first = in_weights.x / (in_weights.x + in_weights.y);
    emit_vertex(skeleton.bones[in_joints.x] * first + skeleton.bones[in_joints.y] * (1.0 - first));
#else
    emit_vertex(skeleton.bones[in_joints.x] * in_weights.x + skeleton.bones[in_joints.y] * in_weights.y +
                skeleton.bones[in_joints.z] * in_weights.z + skeleton.bones[in_joints.w] * in_weights.w);
#endif
}
