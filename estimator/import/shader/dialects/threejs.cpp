// The shaders of a three.js ShaderMaterial, which use uniforms, attributes and chunks that the library adds.

#include <fmt/core.h>

#include <algorithm>

#include "estimator/import/shader/dialect.h"

namespace drawcost::inline importers {
namespace {

constexpr std::string_view in_both_stages = R"(
    uniform mat4 viewMatrix; uniform vec3 cameraPosition; uniform bool isOrthographic;
)";
constexpr std::string_view in_vertex_stage = R"(
    uniform mat4 modelMatrix; uniform mat4 modelViewMatrix; uniform mat4 projectionMatrix; uniform mat3 normalMatrix;
    in vec3 position; in vec3 normal; in vec4 tangent; in vec2 uv; in vec2 uv1; in vec2 uv2; in vec2 uv3; in vec3 color;
    in mat4 instanceMatrix; in vec3 instanceColor; in vec4 skinIndex; in vec4 skinWeight;
)";
/// The renderer's output is sRGB unless the page sets another colour space.
constexpr std::string_view in_fragment_stage = R"(
    vec4 sRGBTransferOETF(vec4 c) {
        vec3 curve = 1.055 * pow(c.rgb, vec3(1.0 / 2.4)) - 0.055;
        return vec4(mix(curve, 12.92 * c.rgb, vec3(lessThanEqual(c.rgb, vec3(0.0031308)))), c.a);
    }
    vec4 sRGBTransferEOTF(vec4 c) {
        vec3 curve = pow(c.rgb / 1.055 + 0.055 / 1.055, vec3(2.4));
        return vec4(mix(curve, c.rgb / 12.92, vec3(lessThanEqual(c.rgb, vec3(0.04045)))), c.a);
    }
    vec4 linearToOutputTexel(vec4 c) { return sRGBTransferOETF(c); }
    float luminance(vec3 c) { return dot(c, vec3(0.2126, 0.7152, 0.0722)); }
)";
/// What users' shaders most often take from the chunk `common`.
constexpr std::string_view common_chunk = R"(
    #define PI 3.14159265358979
    #define PI2 (2.0 * PI)
    #define PI_HALF (0.5 * PI)
    #define RECIPROCAL_PI (1.0 / PI)
    #define RECIPROCAL_PI2 (0.5 / PI)
    #define EPSILON 1e-6
    #define saturate(x) clamp(x, 0.0, 1.0)
)";

bool is_chunk_name(std::string_view name) { return name.find_first_of("./\\") == std::string_view::npos; }

bool includes_chunk(TokenSpan directive) {
    const auto include = token_at(directive, 1) == "include" ? include_name(directive.subspan(2)) : std::nullopt;
    return include && include->angled && is_chunk_name(include->name);
}

/// The library keeps each chunk in a JavaScript file, between backticks.
std::optional<TokenSpan> find_chunk(Sources& sources, const std::string& name, const std::string& from) {
    if (const auto plain = sources.find_include(name + ".glsl", true, from)) return sources.open(plain->path).tokens;
    auto found = sources.find_include(name + ".glsl.js", true, from);
    if (!found)
        found = sources.find_above(fmt::format("node_modules/three/src/renderers/shaders/ShaderChunk/{}.glsl.js", name),
                                   from);
    if (!found) return std::nullopt;
    const TokenSpan tokens = sources.open(found->path).tokens;
    const auto open = std::ranges::find(tokens, "`", &Token::text);
    if (open == tokens.end()) return std::nullopt;
    return TokenSpan(open + 1, std::ranges::find(open + 1, tokens.end(), "`", &Token::text));
}

bool recognises(const ShaderSource& source) {
    const Survey& survey = source.survey;
    if (!source.has_main() || source.declared_version() || survey.words.has("float4")) return false;
    return survey.expects_any({"projectionMatrix", "modelViewMatrix", "modelMatrix", "viewMatrix", "normalMatrix",
                               "cameraPosition", "linearToOutputTexel"}) ||
           (survey.words.has("gl_Position") && survey.expects_any({"position"})) ||
           std::ranges::any_of(survey.directives, includes_chunk);
}

std::vector<Program> programs(const ShaderSource& source) {
    if (!source.has_main()) return {};
    Program program = source.glsl_program();
    if (!source.stated_version()) program.versions = {glsl_es_300, glsl_460};
    program.prelude = "precision highp float; precision highp int;";
    program.declarations = fmt::format("{}{}", in_both_stages,
                                       program.module.stage == Stage::vertex ? in_vertex_stage : in_fragment_stage);
    program.hooks.supply_include = [sources = source.sources](const std::string& name, const Token& at,
                                                              std::vector<Assumption>& assumptions) {
        static const Tokens common = tokenize(common_chunk);
        if (!is_chunk_name(name)) return std::optional<TokenSpan>();
        if (const auto chunk = find_chunk(*sources, name, at.where().file)) return chunk;
        if (name == "common") return std::optional<TokenSpan>(common);
        note_once(
            assumptions,
            {"missing-chunk",
             fmt::format("the chunk <{}> is left out; install three in node_modules, or give its folder with -I", name),
             at.where(), true});
        return std::optional(TokenSpan());
    };
    return {program};
}

}  // namespace

extern const Dialect threejs_dialect{.name = "threejs", .recognises = recognises, .programs = programs};

}  // namespace drawcost::inline importers
