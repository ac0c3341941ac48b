out vec2 drawcost_vertex;
out vec2 drawcost_uv;
out vec4 drawcost_color;

void main() {
#ifdef DRAWCOST_HAS_vertex
    vertex();
#endif
#ifdef DRAWCOST_WRITES_POINT_SIZE
    gl_PointSize = POINT_SIZE;
#endif
    gl_Position = drawcost_clip_from_item * vec4(VERTEX, 0.0, 1.0);
    drawcost_vertex = VERTEX;
    drawcost_uv = UV;
    drawcost_color = COLOR;
}
