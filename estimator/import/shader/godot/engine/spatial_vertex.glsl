// What Godot does around vertex(). Skinning and blend shapes come before it, in a pass of their own.
out vec3 drawcost_vertex;
out vec2 drawcost_uv;
out vec2 drawcost_uv2;
out DRAWCOST_HALF vec3 drawcost_normal;
out DRAWCOST_HALF vec3 drawcost_tangent;
out DRAWCOST_HALF vec3 drawcost_binormal;
out DRAWCOST_HALF vec4 drawcost_color;
#ifdef DRAWCOST_MODE_vertex_lighting
out DRAWCOST_HALF vec3 drawcost_vertex_diffuse;
out DRAWCOST_HALF vec3 drawcost_vertex_specular;
uniform vec3 drawcost_to_sun[1];
uniform vec3 drawcost_sun_color[1];
#endif

void main() {
#ifdef DRAWCOST_MODE_world_vertex_coords
    VERTEX = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
    NORMAL = MODEL_NORMAL_MATRIX * NORMAL;
    TANGENT = MODEL_NORMAL_MATRIX * TANGENT;
    BINORMAL = MODEL_NORMAL_MATRIX * BINORMAL;
    MODELVIEW_MATRIX = VIEW_MATRIX;
    MODELVIEW_NORMAL_MATRIX = mat3(VIEW_MATRIX);
#endif
#ifdef DRAWCOST_HAS_vertex
    vertex();
#endif
#ifndef DRAWCOST_MODE_skip_vertex_transform
    VERTEX = (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
    NORMAL = MODELVIEW_NORMAL_MATRIX * NORMAL;
    TANGENT = MODELVIEW_NORMAL_MATRIX * TANGENT;
    BINORMAL = MODELVIEW_NORMAL_MATRIX * BINORMAL;
#endif
#ifdef DRAWCOST_WRITES_POSITION
    gl_Position = POSITION;
#else
    gl_Position = PROJECTION_MATRIX * vec4(VERTEX, 1.0);
#endif
#ifdef DRAWCOST_WRITES_POINT_SIZE
    gl_PointSize = POINT_SIZE;
#endif
    drawcost_vertex = VERTEX;
    drawcost_uv = UV;
    drawcost_uv2 = UV2;
    drawcost_normal = normalize(NORMAL);
    drawcost_tangent = normalize(TANGENT);
    drawcost_binormal = normalize(BINORMAL);
    drawcost_color = COLOR;
#ifdef DRAWCOST_MODE_vertex_lighting
    vec3 drawcost_sun = mat3(VIEW_MATRIX) * drawcost_to_sun[0];
    vec3 drawcost_halfway = normalize(drawcost_sun - normalize(VERTEX));
    drawcost_vertex_diffuse = drawcost_sun_color[0] * max(dot(normalize(NORMAL), drawcost_sun), 0.0);
    drawcost_vertex_specular = drawcost_vertex_diffuse * pow(max(dot(NORMAL, drawcost_halfway), 0.0), 2.0 / ROUGHNESS);
#endif
}
