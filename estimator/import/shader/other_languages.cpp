#include "estimator/import/shader/other_languages.h"

#include "estimator/platform/find_files.h"

namespace drawcost::inline shader_import {
namespace {

std::string_view advice_for(const ShaderSource& source) {
    const std::string extension = extension_of(source.path());
    const WordSet& words = source.survey.words;
    const Token& first = token_at(source.text->tokens, 0);
    if (words.has_any({"CGPROGRAM", "HLSLPROGRAM", "GLSLPROGRAM", "SubShader"}) || extension == ".shadergraph")
        return "is Unity ShaderLab source; select it in Unity, choose GLES3 under 'Compile and show code', and price "
               "the "
               "file that opens";
    if (extension == ".slang" && !source.declared_version() && !words.has_any({"vec2", "vec3", "vec4"}))
        return "is Slang; price the SPIR-V that 'slangc -target spirv -g1' makes of it";
    if (extension == ".wgsl" || (words.has("fn") && words.has_any({"f32", "vec4f"})))
        return "is WGSL; price the SPIR-V that naga or Tint makes of it";
    if (extension == ".metal" || words.has("metal_stdlib"))
        return "is Metal, which is not read; price the GLSL, HLSL or SPIR-V that it was made from";
    if (first == "material" && token_at(source.text->tokens, 1) == "{")
        return "is a Filament material; price the SPIR-V that matinfo takes from its compiled package";
    if (first == "$" || words.has("bgfx_shader")) return "is a bgfx shader; price the GLSL that shaderc makes of it";
    if (words.has("CCProgram")) return "is a Cocos effect; price the GLSL that the editor compiles from it";
    if (extension == ".spvasm" || words.has("OpCapability")) return "is SPIR-V assembly; assemble it with spirv-as";
    return {};
}

}  // namespace

void refuse_other_languages(const ShaderSource& source) {
    if (const std::string_view advice = advice_for(source); !advice.empty())
        throw InputError({source.path()}, std::string(advice));
}

}  // namespace drawcost::inline shader_import
