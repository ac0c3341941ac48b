#version 300 es
precision mediump float;
uniform sampler2D image;
in vec2 uv;
out vec4 color;
void main() {
    color = vec4(uv, 0.0, 1.0);
    for (int i = 0; i < 200; ++i) color = texture(image, color.xy);
}
