#version 450
// Four bones for each vertex, with its normal and tangent.
layout(local_size_x = 64) in;

struct Vertex {
    vec4 position;
    uvec2 directions;
};
layout(std430, binding = 0) readonly buffer Rest { Vertex rest[]; };
layout(std430, binding = 1) readonly buffer Weights { uvec4 weights[]; };
layout(std430, binding = 2) readonly buffer Bones { mat3x4 bones[]; };
layout(std430, binding = 3) writeonly buffer Posed { Vertex posed[]; };

void main() {
    Vertex vertex = rest[gl_GlobalInvocationID.x];
    uvec4 own = weights[gl_GlobalInvocationID.x];
    vec4 shares = vec4(unpackUnorm2x16(own.z), unpackUnorm2x16(own.w));
    mat3x4 rows = shares.x * bones[own.x & 0xFFFFu] + shares.y * bones[own.x >> 16] +
                  shares.z * bones[own.y & 0xFFFFu] + shares.w * bones[own.y >> 16];
    vertex.position.xyz = vertex.position * rows;
    for (int i = 0; i < 2; ++i)
        vertex.directions[i] = packSnorm4x8(vec4(normalize(unpackSnorm4x8(vertex.directions[i]).xyz * mat3(rows)), 0.0));
    posed[gl_GlobalInvocationID.x] = vertex;
}
