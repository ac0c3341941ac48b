#version 320 es
#extension GL_GOOGLE_include_directive : require
// Every built-in material's vertex shader. The outputs that a fragment shader does not read are dropped.
#include "features.glsl"

layout(set = 0, binding = 0) uniform Object {
    mat4 clip_from_world;
    mat4 world_from_mesh;
    mat4 shadow_from_world;
    vec4 uv_axes;
    vec2 uv_offset;
    int vertex_count;
    vec4 morph_weights[16];
} object;
layout(set = 0, binding = 1) uniform Skin { mat3x4 joints[256]; } skin;
layout(set = 0, binding = 2) readonly buffer Morphs { vec4 offsets[]; } morphs;

layout(location = 0) in vec3 position;
layout(location = 1) in mediump vec3 normal;
layout(location = 2) in mediump vec4 tangent;
layout(location = 3) in vec2 uv0;
layout(location = 4) in vec2 uv1;
layout(location = 5) in mediump vec4 color;
layout(location = 6) in uvec4 joints;
layout(location = 7) in vec4 weights;
layout(location = 8) in vec4 instance_x;
layout(location = 9) in vec4 instance_y;
layout(location = 10) in vec4 instance_z;

layout(location = 0) out vec3 v_position;
layout(location = 1) out mediump vec3 v_normal;
layout(location = 2) out mediump vec4 v_tangent;
layout(location = 3) out vec2 v_uv0;
layout(location = 4) out vec2 v_uv1;
layout(location = 5) out mediump vec4 v_color;
layout(location = 6) out vec3 v_shadow;

struct Vertex {
    vec3 position;
    mediump vec3 normal;
    mediump vec3 tangent;
};

Vertex moved(Vertex v, mat3x4 rows) {
    mediump mat3 turn = mat3(rows);
    return Vertex(vec4(v.position, 1.0) * rows, v.normal * turn, v.tangent * turn);
}

void main() {
    Vertex v = Vertex(position, normal, tangent.xyz);
    for (int i = 0; i < MORPH_TARGETS; ++i) {
        int at = 2 * (i * object.vertex_count + gl_VertexIndex);
        float weight = object.morph_weights[i / 4][i % 4];
        v.position += weight * morphs.offsets[at].xyz;
        v.normal += weight * morphs.offsets[at + 1].xyz;
    }
    if (SKINNED)
        v = moved(v, weights.x * skin.joints[joints.x] + weights.y * skin.joints[joints.y] +
                         weights.z * skin.joints[joints.z] + weights.w * skin.joints[joints.w]);
    else if (INSTANCED)
        v = moved(v, mat3x4(instance_x, instance_y, instance_z));
    else
        v = moved(v, mat3x4(transpose(object.world_from_mesh)));

    gl_Position = object.clip_from_world * vec4(v.position, 1.0);
    v_position = v.position;
    v_normal = v.normal;
    if (NORMAL_MAP) v_tangent = vec4(v.tangent, tangent.w);
    if (UV_TRANSFORM)
        v_uv0 = mat2(object.uv_axes) * uv0 + object.uv_offset;
    else
        v_uv0 = uv0;
    if (SECOND_UV) v_uv1 = uv1;
    if (VERTEX_COLOR) v_color = color;
    if (SHADOWS) v_shadow = (object.shadow_from_world * vec4(v.position, 1.0)).xyz;
}
