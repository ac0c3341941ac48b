#version 450
#include "include/lit_vertex.glsl"

layout(push_constant) uniform Draw {
    highp mat3x4 to_world;
} draw;

void main() {
    emit_vertex(draw.to_world);
}
