#include "estimator/import/shader/godot/built_ins.h"

// Names and types follow Godot's servers/rendering/shader_types.cpp, with those of Godot 3 that differ.

namespace drawcost::inline shader_import {
namespace {

constexpr std::string_view spatial = R"(
    uniform mat4 drawcost_model, drawcost_view, drawcost_projection, INV_VIEW_MATRIX, INV_PROJECTION_MATRIX;
    uniform vec2 VIEWPORT_SIZE;
    uniform uint CAMERA_VISIBLE_LAYERS;
    mat4 MODEL_MATRIX = drawcost_model;
    mat4 VIEW_MATRIX = drawcost_view;
    mat4 PROJECTION_MATRIX = drawcost_projection;
    mat4 MODELVIEW_MATRIX = drawcost_view * drawcost_model;
    mat4 MAIN_CAM_INV_VIEW_MATRIX = INV_VIEW_MATRIX;
    mat4 WORLD_MATRIX = drawcost_model;
    mat4 CAMERA_MATRIX = INV_VIEW_MATRIX;
    mat4 INV_CAMERA_MATRIX = drawcost_view;
    mat3 MODEL_NORMAL_MATRIX = mat3(drawcost_model);
    mat3 MODELVIEW_NORMAL_MATRIX = mat3(MODELVIEW_MATRIX);
    vec3 NODE_POSITION_WORLD = drawcost_model[3].xyz;
    vec3 NODE_POSITION_VIEW = MODELVIEW_MATRIX[3].xyz;
    vec3 CAMERA_POSITION_WORLD = INV_VIEW_MATRIX[3].xyz;
    vec3 CAMERA_DIRECTION_WORLD = INV_VIEW_MATRIX[2].xyz;
    const vec3 EYE_OFFSET = vec3(0.0);
    const float EXPOSURE = 1.0;
    const int VIEW_INDEX = 0;
    const int VIEW_MONO_LEFT = 0;
    const int VIEW_RIGHT = 1;
    const float CLIP_SPACE_FAR = 0.0;
    const bool OUTPUT_IS_SRGB = false;
    const bool IN_SHADOW_PASS = false;
)";

constexpr std::string_view spatial_vertex = R"(
    in vec3 drawcost_in_position, drawcost_in_normal;
    in vec2 drawcost_in_uv0, drawcost_in_uv1;
    in vec4 drawcost_in_tangent, drawcost_in_color, BONE_WEIGHTS, CUSTOM0, CUSTOM1, CUSTOM2, CUSTOM3;
    in uvec4 BONE_INDICES;
    uniform vec4 INSTANCE_CUSTOM;
    vec3 VERTEX = drawcost_in_position;
    vec3 NORMAL = normalize(drawcost_in_normal);
    vec3 TANGENT = normalize(drawcost_in_tangent.xyz);
    vec3 BINORMAL = normalize(cross(NORMAL, TANGENT) * drawcost_in_tangent.w);
    vec2 UV = drawcost_in_uv0;
    vec2 UV2 = drawcost_in_uv1;
    vec4 COLOR = drawcost_in_color;
    float ROUGHNESS = 1.0;
    float Z_CLIP_SCALE = 1.0;
    vec4 POSITION = vec4(0.0);
    float POINT_SIZE = 1.0;
    int INSTANCE_ID = gl_InstanceID;
    int VERTEX_ID = gl_VertexID;
)";

constexpr std::string_view spatial_fragment = R"(
    in vec3 drawcost_vertex;
    in vec2 drawcost_uv, drawcost_uv2;
    in vec4 drawcost_color;
    mediump in vec3 drawcost_normal;
    mediump in vec3 drawcost_tangent;
    mediump in vec3 drawcost_binormal;
    mediump in vec3 drawcost_vertex_diffuse;
    mediump in vec3 drawcost_vertex_specular;
    uniform sampler2D SCREEN_TEXTURE, DEPTH_TEXTURE, NORMAL_ROUGHNESS_TEXTURE;
    vec3 VERTEX = drawcost_vertex;
    vec2 UV = drawcost_uv;
    vec2 UV2 = drawcost_uv2;
    vec4 COLOR = drawcost_color;
    vec3 NORMAL = normalize(drawcost_normal);
    vec3 TANGENT = normalize(drawcost_tangent);
    vec3 BINORMAL = normalize(drawcost_binormal);
    vec4 FRAGCOORD = gl_FragCoord;
    bool FRONT_FACING = gl_FrontFacing;
    vec2 POINT_COORD = gl_PointCoord;
    vec2 SCREEN_UV = gl_FragCoord.xy / VIEWPORT_SIZE;
    vec3 VIEW = -normalize(VERTEX);
    float DEPTH = gl_FragCoord.z;
    vec3 LIGHT_VERTEX = VERTEX;
    vec3 ALBEDO = vec3(1.0);
    float ALPHA = 1.0;
    float ROUGHNESS = 1.0;
    float SPECULAR = 0.5;
    float AO = 1.0;
    float NORMAL_MAP_DEPTH = 1.0;
    float SPECULAR_AMOUNT = 1.0;
    local vec4 FOG, RADIANCE, IRRADIANCE, SSS_TRANSMITTANCE_COLOR;
    local vec3 EMISSION, NORMAL_MAP, BENT_NORMAL_MAP, BACKLIGHT, DIFFUSE_LIGHT, SPECULAR_LIGHT, NORMALMAP, TRANSMISSION,
        LIGHT, LIGHT_COLOR;
    local vec2 ANISOTROPY_FLOW, ALPHA_TEXTURE_COORDINATE;
    local float METALLIC, PREMUL_ALPHA_FACTOR, RIM, RIM_TINT, CLEARCOAT, CLEARCOAT_ROUGHNESS, ANISOTROPY, SSS_STRENGTH,
        SSS_TRANSMITTANCE_DEPTH, SSS_TRANSMITTANCE_BOOST, AO_LIGHT_AFFECT, ALPHA_HASH_SCALE, ALPHA_ANTIALIASING_EDGE,
        NORMALMAP_DEPTH, CLEARCOAT_GLOSS, ALPHA_SCISSOR_THRESHOLD, ALPHA_SCISSOR, ATTENUATION;
    local bool LIGHT_IS_DIRECTIONAL;
)";

constexpr std::string_view canvas = R"(
    uniform mat4 drawcost_clip_from_item;
    uniform mat4 MODEL_MATRIX, CANVAS_MATRIX, SCREEN_MATRIX, WORLD_MATRIX, EXTRA_MATRIX, PROJECTION_MATRIX;
    uniform vec4 REGION_RECT, MODULATE;
    uniform vec2 TEXTURE_PIXEL_SIZE, SCREEN_PIXEL_SIZE;
    const bool AT_LIGHT_PASS = false;
)";

constexpr std::string_view canvas_vertex = R"(
    in vec2 drawcost_in_position, drawcost_in_uv0;
    in vec4 drawcost_in_color, CUSTOM0, CUSTOM1;
    uniform vec4 INSTANCE_CUSTOM;
    vec2 VERTEX = drawcost_in_position;
    vec2 UV = drawcost_in_uv0;
    vec4 COLOR = drawcost_in_color;
    float POINT_SIZE = 1.0;
    int INSTANCE_ID = gl_InstanceID;
    int VERTEX_ID = gl_VertexID;
)";

constexpr std::string_view canvas_fragment = R"(
    in vec2 drawcost_uv, drawcost_vertex;
    vec2 UV = drawcost_uv;
    vec2 VERTEX = drawcost_vertex;
    in vec4 drawcost_color;
    uniform sampler2D TEXTURE, NORMAL_TEXTURE, SPECULAR_SHININESS_TEXTURE, SCREEN_TEXTURE, drawcost_distance_field;
    uniform vec4 SPECULAR_SHININESS, drawcost_to_field, drawcost_from_field;
    vec4 FRAGCOORD = gl_FragCoord;
    vec2 POINT_COORD = gl_PointCoord;
    vec2 SCREEN_UV = gl_FragCoord.xy * SCREEN_PIXEL_SIZE;
    vec4 COLOR = drawcost_color * texture(TEXTURE, UV);
    vec3 NORMAL = vec3(0.0, 0.0, 1.0);
    vec3 LIGHT_VERTEX = vec3(VERTEX, 0.0);
    vec2 SHADOW_VERTEX = VERTEX;
    local vec4 LIGHT, LIGHT_COLOR, SHADOW_MODULATE, SHADOW_COLOR;
    local vec3 NORMAL_MAP, NORMALMAP;
    local float NORMAL_MAP_DEPTH, NORMALMAP_DEPTH;
    local vec3 LIGHT_DIRECTION;
    local vec2 LIGHT_VEC, SHADOW_VEC, LIGHT_UV;
    uniform vec3 LIGHT_POSITION;
    uniform float LIGHT_ENERGY, LIGHT_HEIGHT;
    uniform bool LIGHT_IS_DIRECTIONAL;
    vec2 screen_uv_to_sdf(vec2 at) { return at * drawcost_to_field.xy; }
    vec2 sdf_to_screen_uv(vec2 at) { return at * drawcost_from_field.xy; }
    float texture_sdf(vec2 at) {
        return texture(drawcost_distance_field, at * drawcost_from_field.xy + drawcost_from_field.zw).r *
               drawcost_to_field.z;
    }
    vec2 texture_sdf_normal(vec2 at) {
        const vec2 step = vec2(0.001, 0.0);
        return normalize(vec2(texture_sdf(at + step.xy) - texture_sdf(at - step.xy),
                              texture_sdf(at + step.yx) - texture_sdf(at - step.yx)));
    }
)";

constexpr std::string_view particles = R"(
    inout mat4 TRANSFORM;
    inout vec4 COLOR, CUSTOM, USERDATA1, USERDATA2, USERDATA3, USERDATA4, USERDATA5, USERDATA6;
    inout vec3 VELOCITY;
    inout bool ACTIVE;
    in bool RESTART, RESTART_POSITION, RESTART_ROT_SCALE, RESTART_VELOCITY, RESTART_COLOR, RESTART_CUSTOM, COLLIDED;
    in vec3 COLLISION_NORMAL, ATTRACTOR_FORCE;
    in float COLLISION_DEPTH;
    uniform mat4 EMISSION_TRANSFORM;
    uniform vec3 EMITTER_VELOCITY;
    uniform float LIFETIME, DELTA, INTERPOLATE_TO_END, AMOUNT_RATIO;
    uniform uint RANDOM_SEED;
    float MASS = 1.0;
    uint INDEX = gl_GlobalInvocationID.x;
    uint NUMBER = gl_GlobalInvocationID.x;
    const uint FLAG_EMIT_POSITION = 1u;
    const uint FLAG_EMIT_ROT_SCALE = 2u;
    const uint FLAG_EMIT_VELOCITY = 4u;
    const uint FLAG_EMIT_COLOR = 8u;
    const uint FLAG_EMIT_CUSTOM = 16u;
    struct DrawcostEmission { mat4 transform; vec3 velocity; uint flags; vec4 color; vec4 custom; };
    layout(std430) buffer DrawcostEmissions { int count; DrawcostEmission items[]; } drawcost_emissions;
    bool emit_subparticle(mat4 transform, vec3 velocity, vec4 color, vec4 custom, uint flags) {
        drawcost_emissions.items[atomicAdd(drawcost_emissions.count, 1)] =
            DrawcostEmission(transform, velocity, flags, color, custom);
        return true;
    }
)";

constexpr std::string_view sky = R"(
    uniform mat4 drawcost_world_from_screen;
    uniform vec2 SCREEN_PIXEL_SIZE;
    uniform vec3 POSITION;
    vec2 SCREEN_UV = gl_FragCoord.xy * SCREEN_PIXEL_SIZE;
    vec4 drawcost_ahead = drawcost_world_from_screen * vec4(SCREEN_UV, 0.9, 1.0);
    vec3 EYEDIR = normalize(drawcost_ahead.xyz - POSITION * drawcost_ahead.w);
    uniform samplerCube RADIANCE;
    uniform sampler2D drawcost_half_pass, drawcost_quarter_pass;
    uniform vec3 LIGHT0_DIRECTION, LIGHT1_DIRECTION, LIGHT2_DIRECTION, LIGHT3_DIRECTION,
                 LIGHT0_COLOR, LIGHT1_COLOR, LIGHT2_COLOR, LIGHT3_COLOR;
    uniform float LIGHT0_ENERGY, LIGHT1_ENERGY, LIGHT2_ENERGY, LIGHT3_ENERGY,
                  LIGHT0_SIZE, LIGHT1_SIZE, LIGHT2_SIZE, LIGHT3_SIZE;
    uniform bool LIGHT0_ENABLED, LIGHT1_ENABLED, LIGHT2_ENABLED, LIGHT3_ENABLED,
                 AT_HALF_RES_PASS, AT_QUARTER_RES_PASS, AT_CUBEMAP_PASS;
    vec4 FRAGCOORD = gl_FragCoord;
    vec2 SKY_COORDS = vec2(fract(atan(EYEDIR.x, -EYEDIR.z) / TAU), acos(EYEDIR.y) / PI);
    vec4 HALF_RES_COLOR = textureLod(drawcost_half_pass, SCREEN_UV, 0.0);
    vec4 QUARTER_RES_COLOR = textureLod(drawcost_quarter_pass, SCREEN_UV, 0.0);
    local vec3 COLOR;
    float ALPHA = 1.0;
    local vec4 FOG;
)";

constexpr std::string_view fog = R"(
    in vec3 WORLD_POSITION, UVW;
    in float SDF;
    uniform vec3 OBJECT_POSITION, SIZE, EXTENTS;
    out vec3 ALBEDO, EMISSION;
    out float DENSITY;
)";

constexpr std::string_view usual_lighting =
    "is lit as by Godot's Mobile renderer, with one sun, its hard shadow and a sky; a scene's frame gives it the real "
    "lights";
constexpr std::string_view no_engine_code = "only this file's code is priced; what Godot puts around it is left out";

constexpr std::array<GodotStage, 7> stages{{
    {"spatial", Stage::vertex, {}, {spatial, spatial_vertex}, "spatial_vertex.glsl"},
    {"spatial",
     Stage::fragment,
     {},
     {spatial, spatial_fragment},
     "color.glsl lights.glsl spatial_fragment.glsl",
     usual_lighting},
    {"canvas_item", Stage::vertex, {}, {canvas, canvas_vertex}, "canvas_vertex.glsl"},
    {"canvas_item", Stage::fragment, {}, {canvas, canvas_fragment}, "canvas_fragment.glsl"},
    {"particles", Stage::compute, {"start", "process", "vertex"}, {particles}, {}, no_engine_code},
    {"sky", Stage::fragment, {}, {sky}, "color.glsl sky.glsl"},
    {"fog", Stage::compute, {"fog"}, {fog}, {}, no_engine_code},
}};

}  // namespace

const std::string_view godot_common_built_ins = R"(
    uniform float TIME;
    const float PI = 3.14159265358979;
    const float TAU = 6.28318530717959;
    const float E = 2.71828182845905;
)";

std::span<const GodotStage> godot_stages() { return stages; }

}  // namespace drawcost::inline shader_import
