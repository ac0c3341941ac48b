#version 450
// One triangle that covers the screen, drawn with no vertex buffer.

layout(location = 0) out highp vec2 uv;

void main() {
    uv = vec2((gl_VertexIndex << 1) & 2, gl_VertexIndex & 2);
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
