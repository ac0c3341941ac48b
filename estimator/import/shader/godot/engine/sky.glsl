layout(location = 0) out vec4 drawcost_result;

void main() {
#ifdef DRAWCOST_HAS_sky
    sky();
#endif
    drawcost_result = vec4(drawcost_scene_color(COLOR), ALPHA);
}
