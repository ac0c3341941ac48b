#version 320 es
precision PRECISION float;
// 1,024 multiply-adds for each thread.

layout(local_size_x = 128) in;
layout(binding = 0) uniform Terms {
    vec4 scale;
    vec4 offset;
};
layout(binding = 1) writeonly buffer Results { vec4 results[]; };

void main() {
    vec4 value = vec4(gl_LocalInvocationID.x) + offset;
    for (int i = 0; i < 16; ++i) {
#define FOUR(x) ((((x) * scale + offset) * scale + offset) * scale + offset) * scale + offset
        value = FOUR(FOUR(FOUR(FOUR(value))));
    }
    results[gl_GlobalInvocationID.x] = value;
}
