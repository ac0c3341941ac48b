// The GLSL ES that Unreal Engine writes to Saved/ShaderDebugInfo. The engine adds some macros when it loads one.

#include "estimator/import/shader/dialect.h"

namespace drawcost::inline importers {
namespace {

bool recognises(const ShaderSource& source) {
    const std::string_view text = source.text->text;
    return source.survey.words.has_any({"HLSLCC_DX11ClipSpace", "UE_EXT_shader_framebuffer_fetch"}) ||
           text.find("// Compiled by HLSLCC") != std::string_view::npos ||
           text.find("// @PackedGlobals:") != std::string_view::npos;
}

std::vector<Program> programs(const ShaderSource& source) {
    if (!source.has_main()) return {};
    const bool writes_target = source.survey.words.has_any({"out_Target0", "out_var_SV_Target0"});
    Program program = writes_target && !source.stated_stage() ? source.program(Stage::fragment) : source.glsl_program();
    program.api = Api::gles;
    program.defines = {"UE_EXT_shader_framebuffer_fetch", "HLSLCC_DX11ClipSpace", "INTERFACE_LOCATION(at)=",
                       "INTERFACE_BLOCK(at, interpolation, storage, name, type, member)="
                       "interpolation storage struct { type member; }"};
    return {program};
}

}  // namespace

extern const Dialect unreal_dialect{.name = "unreal", .recognises = recognises, .programs = programs};

}  // namespace drawcost::inline importers
