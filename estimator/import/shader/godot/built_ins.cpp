#include "estimator/import/shader/godot/built_ins.h"

// Names and types follow Godot's servers/rendering/shader_types.cpp, with those of Godot 3 that differ.

namespace drawcost::inline shader_import {
namespace {

constexpr std::string_view spatial = R"(
    uniform mat4 MODEL_MATRIX, VIEW_MATRIX, INV_VIEW_MATRIX, MAIN_CAM_INV_VIEW_MATRIX, PROJECTION_MATRIX,
                 INV_PROJECTION_MATRIX, MODELVIEW_MATRIX, WORLD_MATRIX, CAMERA_MATRIX, INV_CAMERA_MATRIX;
    uniform mat3 MODEL_NORMAL_MATRIX, MODELVIEW_NORMAL_MATRIX;
    uniform vec3 NODE_POSITION_WORLD, NODE_POSITION_VIEW, CAMERA_POSITION_WORLD, CAMERA_DIRECTION_WORLD, EYE_OFFSET;
    uniform vec2 VIEWPORT_SIZE;
    uniform float EXPOSURE;
    uniform uint CAMERA_VISIBLE_LAYERS;
    uniform int VIEW_INDEX;
    const int VIEW_MONO_LEFT = 0;
    const int VIEW_RIGHT = 1;
    const float CLIP_SPACE_FAR = 0.0;
    const bool OUTPUT_IS_SRGB = false;
    const bool IN_SHADOW_PASS = false;
)";

constexpr std::string_view spatial_vertex = R"(
    inout vec3 VERTEX, NORMAL, TANGENT, BINORMAL;
    inout vec2 UV, UV2;
    inout vec4 COLOR;
    in vec4 INSTANCE_CUSTOM, BONE_WEIGHTS, CUSTOM0, CUSTOM1, CUSTOM2, CUSTOM3;
    in uvec4 BONE_INDICES;
    out float ROUGHNESS = 1.0;
    out float Z_CLIP_SCALE = 1.0;
    vec4 POSITION = vec4(0.0);
    float POINT_SIZE = 1.0;
    int INSTANCE_ID = gl_InstanceID;
    int VERTEX_ID = gl_VertexID;
)";

constexpr std::string_view spatial_fragment = R"(
    in vec3 VERTEX;
    in vec2 UV, UV2;
    in vec4 COLOR;
    inout vec3 NORMAL, TANGENT, BINORMAL;
    uniform vec2 drawcost_pixel_size;
    uniform sampler2D SCREEN_TEXTURE, DEPTH_TEXTURE, NORMAL_ROUGHNESS_TEXTURE;
    vec4 FRAGCOORD = gl_FragCoord;
    bool FRONT_FACING = gl_FrontFacing;
    vec2 POINT_COORD = gl_PointCoord;
    vec2 SCREEN_UV = gl_FragCoord.xy * drawcost_pixel_size;
    vec3 VIEW = -normalize(VERTEX);
    float DEPTH = gl_FragCoord.z;
    out vec3 LIGHT_VERTEX = VERTEX;
    out vec3 ALBEDO = vec3(1.0);
    out float ALPHA = 1.0;
    out float ROUGHNESS = 1.0;
    out float SPECULAR = 0.5;
    out float AO = 1.0;
    out vec4 FOG, RADIANCE, IRRADIANCE, SSS_TRANSMITTANCE_COLOR;
    out vec3 EMISSION, NORMAL_MAP, BENT_NORMAL_MAP, BACKLIGHT, DIFFUSE_LIGHT, SPECULAR_LIGHT, NORMALMAP, TRANSMISSION;
    out vec2 ANISOTROPY_FLOW, ALPHA_TEXTURE_COORDINATE;
    out float METALLIC, NORMAL_MAP_DEPTH, PREMUL_ALPHA_FACTOR, RIM, RIM_TINT, CLEARCOAT, CLEARCOAT_ROUGHNESS, ANISOTROPY,
              SSS_STRENGTH, SSS_TRANSMITTANCE_DEPTH, SSS_TRANSMITTANCE_BOOST, AO_LIGHT_AFFECT, ALPHA_HASH_SCALE,
              ALPHA_ANTIALIASING_EDGE, NORMALMAP_DEPTH, CLEARCOAT_GLOSS;
    float ALPHA_SCISSOR_THRESHOLD = 0.0;
    float ALPHA_SCISSOR = 0.0;
    in vec3 LIGHT;
    in float ATTENUATION;
    uniform vec3 LIGHT_COLOR;
    uniform float SPECULAR_AMOUNT;
    uniform bool LIGHT_IS_DIRECTIONAL;
)";

constexpr std::string_view canvas = R"(
    uniform mat4 MODEL_MATRIX, CANVAS_MATRIX, SCREEN_MATRIX, WORLD_MATRIX, EXTRA_MATRIX, PROJECTION_MATRIX;
    uniform vec4 REGION_RECT, MODULATE;
    uniform vec2 TEXTURE_PIXEL_SIZE, SCREEN_PIXEL_SIZE;
    const bool AT_LIGHT_PASS = false;
)";

constexpr std::string_view canvas_vertex = R"(
    inout vec2 VERTEX, UV;
    inout vec4 COLOR;
    in vec4 INSTANCE_CUSTOM, CUSTOM0, CUSTOM1;
    float POINT_SIZE = 1.0;
    int INSTANCE_ID = gl_InstanceID;
    int VERTEX_ID = gl_VertexID;
)";

constexpr std::string_view canvas_fragment = R"(
    in vec2 UV, VERTEX;
    in vec4 drawcost_vertex_color;
    uniform sampler2D TEXTURE, NORMAL_TEXTURE, SPECULAR_SHININESS_TEXTURE, SCREEN_TEXTURE, drawcost_distance_field;
    uniform vec4 SPECULAR_SHININESS, LIGHT_COLOR, drawcost_to_field, drawcost_from_field;
    vec4 FRAGCOORD = gl_FragCoord;
    vec2 POINT_COORD = gl_PointCoord;
    vec2 SCREEN_UV = gl_FragCoord.xy * SCREEN_PIXEL_SIZE;
    out vec4 COLOR = drawcost_vertex_color * texture(TEXTURE, UV);
    out vec3 NORMAL = vec3(0.0, 0.0, 1.0);
    out vec3 LIGHT_VERTEX = vec3(VERTEX, 0.0);
    out vec2 SHADOW_VERTEX = VERTEX;
    out vec4 LIGHT, SHADOW_MODULATE, SHADOW_COLOR;
    out vec3 NORMAL_MAP, NORMALMAP;
    out float NORMAL_MAP_DEPTH, NORMALMAP_DEPTH;
    in vec3 LIGHT_DIRECTION;
    in vec2 LIGHT_VEC, SHADOW_VEC, LIGHT_UV;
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
    in vec3 EYEDIR;
    in vec2 SCREEN_UV;
    uniform samplerCube RADIANCE;
    uniform sampler2D drawcost_half_pass, drawcost_quarter_pass;
    uniform vec3 POSITION, LIGHT0_DIRECTION, LIGHT1_DIRECTION, LIGHT2_DIRECTION, LIGHT3_DIRECTION,
                 LIGHT0_COLOR, LIGHT1_COLOR, LIGHT2_COLOR, LIGHT3_COLOR;
    uniform float LIGHT0_ENERGY, LIGHT1_ENERGY, LIGHT2_ENERGY, LIGHT3_ENERGY,
                  LIGHT0_SIZE, LIGHT1_SIZE, LIGHT2_SIZE, LIGHT3_SIZE;
    uniform bool LIGHT0_ENABLED, LIGHT1_ENABLED, LIGHT2_ENABLED, LIGHT3_ENABLED,
                 AT_HALF_RES_PASS, AT_QUARTER_RES_PASS, AT_CUBEMAP_PASS;
    vec4 FRAGCOORD = gl_FragCoord;
    vec2 SKY_COORDS = vec2(atan(EYEDIR.x, -EYEDIR.z) / TAU, acos(EYEDIR.y) / PI);
    vec4 HALF_RES_COLOR = textureLod(drawcost_half_pass, SCREEN_UV, 0.0);
    vec4 QUARTER_RES_COLOR = textureLod(drawcost_quarter_pass, SCREEN_UV, 0.0);
    out vec3 COLOR;
    out float ALPHA = 1.0;
    out vec4 FOG;
)";

constexpr std::string_view fog = R"(
    in vec3 WORLD_POSITION, UVW;
    in float SDF;
    uniform vec3 OBJECT_POSITION, SIZE, EXTENTS;
    out vec3 ALBEDO, EMISSION;
    out float DENSITY;
)";

constexpr std::string_view no_lighting =
    "only this file's code is priced, with any light() run once; Godot's own lighting, shadows and fog are left out";
constexpr std::string_view no_skinning =
    "only this file's code and the position's transform are priced; the rest of Godot's vertex shader is left out";
constexpr std::string_view no_engine_code = "only this file's code is priced; what Godot puts around it is left out";
constexpr GodotStage::Ending point_size{"POINT_SIZE", "gl_PointSize = POINT_SIZE;"};

constexpr std::array<GodotStage, 7> stages{{
    {.shader_type = "spatial",
     .stage = Stage::vertex,
     .functions = {"vertex"},
     .built_ins = {spatial, spatial_vertex},
     .endings = {{{"POSITION", "gl_Position = POSITION;",
                   "gl_Position = PROJECTION_MATRIX * (MODELVIEW_MATRIX * vec4(VERTEX, 1.0));"},
                  point_size}},
     .left_out = no_skinning},
    {.shader_type = "spatial",
     .functions = {"fragment", "light"},
     .built_ins = {spatial, spatial_fragment},
     .endings = {{{"DEPTH", "gl_FragDepth = DEPTH;"},
                  {"ALPHA_SCISSOR_THRESHOLD", "if (ALPHA < ALPHA_SCISSOR_THRESHOLD) discard;"},
                  {"ALPHA_SCISSOR", "if (ALPHA < ALPHA_SCISSOR) discard;"}}},
     .left_out = no_lighting},
    {.shader_type = "canvas_item",
     .stage = Stage::vertex,
     .functions = {"vertex"},
     .built_ins = {canvas, canvas_vertex},
     .endings = {{{.otherwise = "gl_Position = SCREEN_MATRIX * vec4(VERTEX, 0.0, 1.0);"}, point_size}},
     .left_out = no_skinning},
    {.shader_type = "canvas_item",
     .functions = {"fragment", "light"},
     .built_ins = {canvas, canvas_fragment},
     .left_out = no_lighting},
    {.shader_type = "particles",
     .stage = Stage::compute,
     .functions = {"start", "process", "vertex"},
     .built_ins = {particles},
     .left_out = no_engine_code},
    {.shader_type = "sky", .functions = {"sky"}, .built_ins = {sky}, .left_out = no_engine_code},
    {.shader_type = "fog",
     .stage = Stage::compute,
     .functions = {"fog"},
     .built_ins = {fog},
     .left_out = no_engine_code},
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
