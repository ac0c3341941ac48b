#include "estimator/import/shader/other_languages.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/files/path.h"
#include "base/text/names.h"

namespace drawcost::inline shader_import {
namespace {

constexpr std::string_view shaderlab =
    "is a piece of Unity ShaderLab that only Unity can complete; price the bundle or Library/ShaderCache that a build "
    "makes";
constexpr std::string_view wgsl = "is WGSL; price the SPIR-V that naga or Tint makes of it";
constexpr std::string_view metal = "is Metal, which is not read; price the GLSL, HLSL or SPIR-V that it was made from";
constexpr std::string_view assembly = "is SPIR-V assembly; assemble it with spirv-as";
constexpr std::string_view bytecode = "is compiled for Direct3D; price the HLSL that it was made from";

struct Language {
    std::string_view extensions;
    std::string_view advice;
};

constexpr std::array<Language, 11> languages{{
    {".shadergraph",
     "is a Unity Shader Graph, whose code only Unity can generate; price the bundle or Library/ShaderCache that a "
     "build makes, or the .shader that 'View Generated Shader' opens"},
    {".surfshader", shaderlab},
    {".raytrace", "is a Unity ray-tracing shader, and those are not priced"},
    {".wgsl .wesl", wgsl},
    {".metal .metallib .msl", metal},
    {".spvasm", assembly},
    {".cso .dxbc .dxil .fxo .mgfx .mgfxo", bytecode},
    {".osl", "is Open Shading Language, for offline renderers; price the GLSL or HLSL that the game uses in its place"},
    {".sksl .agsl", "is Skia's shading language; price the GLSL or SPIR-V that skslc makes of it"},
    {".azsl .azsli", "is O3DE's AZSL; price the SPIR-V that the Asset Processor makes of it"},
    {".sdsl .xksl .pssl .cfx .cfi",
     "is in an engine's or a console's own language; price the GLSL, HLSL or SPIR-V that it is compiled to"},
}};

std::string_view advice_for_extension(std::string_view extension) {
    for (const auto& [extensions, advice] : languages)
        if (std::ranges::count(split(extensions, ' '), extension) > 0) return advice;
    return {};
}

/// As in "ps_2_0", "vs.1.1" or "!!ARBfp1.0".
bool starts_as_assembly(const Token& first, const Token& second) {
    const bool is_profile = (first.text.starts_with("vs_") || first.text.starts_with("ps_")) &&
                            first.text.size() == 6 && first.text[4] == '_';
    return is_profile || (first.is_any({"vs", "ps"}) && second.kind == TokenKind::number) ||
           (first == "!" && second == "!");
}

constexpr std::string_view bgfx = "is a bgfx shader; price the GLSL that shaderc makes of it";

std::string_view advice_for_start(TokenSpan tokens) {
    const Token& first = token_at(tokens, 0);
    const Token& second = token_at(tokens, 1);
    if (first == "Shader" && second.kind == TokenKind::string) return shaderlab;
    if (first == "material" && second == "{")
        return "is a Filament material; price the SPIR-V that matinfo takes from its compiled package";
    if (first == "$" && second.is_any({"input", "output", "raw"})) return bgfx;
    return starts_as_assembly(first, second) ? "is shader assembly; price the HLSL or GLSL that it was made from" : "";
}

std::string_view advice_for(const ShaderSource& source) {
    const WordSet& words = source.survey.words;
    if (words.has_any({"CGPROGRAM", "HLSLPROGRAM", "GLSLPROGRAM", "SubShader"})) return shaderlab;
    if (extension_of(source.path()) == ".slang" && !source.declared_version() &&
        !words.has_any({"vec2", "vec3", "vec4"}))
        return "is Slang; price the SPIR-V that 'slangc -target spirv -g1' makes of it";
    if (words.has("fn") && words.has_any({"f32", "vec4f"})) return wgsl;
    if (words.has("metal_stdlib")) return metal;
    if (words.has_any({"bgfx_shader", "bgfx_compute"}) || extension_of(source.path()) == ".sc") return bgfx;
    if (words.has_any({"CCProgram", "CCEffect"}))
        return "is a Cocos effect; price the GLSL that the editor compiles from it";
    if (words.has("OpCapability")) return assembly;
    return advice_for_start(source.text->tokens);
}

[[noreturn]] void refuse(const std::string& path, std::string_view advice) {
    throw InputError({path}, std::string(advice), ErrorKind::unsupported);
}

/// By the start of a name that the compiler did not know, or of a line that it could not parse.
std::string_view engine_declaring(const InputError& error) {
    constexpr std::string_view before_line = ", in `";
    const std::size_t line = error.reason().find(before_line);
    const bool is_macro = error.reason().find("': Expected") < line && line != std::string::npos;
    if (!is_macro && !is_about_unknown_name(error)) return {};
    const std::string reason = is_macro ? '\'' + error.reason().substr(line + before_line.size()) : error.reason();
    constexpr std::array<std::pair<std::string_view, std::string_view>, 6> engines{{
        {"Unity",
         "'unity_ 'UNITY_ 'Unity '_Time' '_ScreenParams' '_ProjectionParams' '_WorldSpaceCameraPos' 'TEXTURE2D "
         "'SAMPLE_TEXTURE 'CBUFFER_START"},
        {"Unreal Engine", "'View' 'ResolvedView' 'MaterialFloat 'Texture2DSample"},
        {"Cocos", "'CC_ 'cc_"},
        {"GameMaker", "'gm_ 'MATRIX_WORLD"},
        {"Urho3D", "'iModelMatrix' 'cViewProj'"},
        {"Cesium", "'czm_"},
    }};
    for (const auto& [engine, starts] : engines)
        if (std::ranges::any_of(split(starts, ' '), [&](std::string_view start) { return reason.starts_with(start); }))
            return engine;
    return {};
}

/// Languages so close to HLSL that many of their files compile as it.
std::string_view relative_of_hlsl(const ShaderSource& source) {
    const WordSet& words = source.survey.words;
    if (words.has_any({"vertex_shader", "pixel_shader"}) && words.has("technique")) return "an OBS effect";
    if (words.has("technique") && words.has_any({"ui_type", "ui_label", "BUFFER_WIDTH", "ReShade"}))
        return "a ReShade effect";
    return extension_of(source.path()).starts_with(".cg") && extension_of(source.path()) != ".cginc" ? "Cg" : "";
}

}  // namespace

bool is_other_language_extension(std::string_view extension) { return !advice_for_extension(extension).empty(); }

void refuse_other_formats(const FileData& file) {
    if (file.text().starts_with("DXBC") || file.text().starts_with("MGFX")) refuse(file.path, bytecode);
    if (const std::string_view advice = advice_for_extension(extension_of(file.path)); !advice.empty())
        refuse(file.path, advice);
}

bool starts_as_other_language(TokenSpan tokens) { return !advice_for_start(tokens).empty(); }

void refuse_other_languages(const ShaderSource& source) {
    if (const std::string_view advice = advice_for(source); !advice.empty()) refuse(source.path(), advice);
}

bool is_about_unknown_name(const InputError& error) {
    return std::ranges::any_of(
        std::array{"undeclared identifier", "no matching overloaded function", "unknown variable"},
        [&](const char* words) { return error.reason().find(words) != std::string::npos; });
}

InputError with_known_cause(const InputError& error, const ShaderSource& source) {
    if (error.kind() != ErrorKind::fault) return error;
    std::string cause;
    if (const std::string_view engine = engine_declaring(error); !engine.empty())
        cause = fmt::format("{} declares this name, so give its declarations with --prelude", engine);
    else if (const std::string_view language = relative_of_hlsl(source); !language.empty())
        cause = fmt::format("the file is {}, which is read only where it is also HLSL", language);
    if (cause.empty()) return error;
    return {error.where(), fmt::format("{}; {}", error.reason(), cause), ErrorKind::unsupported};
}

}  // namespace drawcost::inline shader_import
