// HLSL, with one entry point or several.

#include "base/files/path.h"
#include "base/text/names.h"
#include "estimator/import/shader/dialect.h"
#include "estimator/import/shader/file_kinds.h"
#include "estimator/import/shader/hlsl/compile_hlsl.h"
#include "estimator/import/shader/hlsl/effects.h"
#include "estimator/import/shader/hlsl/entry_points.h"
#include "estimator/import/shader/hlsl/kernels.h"
#include "estimator/import/shader/stages.h"

namespace drawcost::inline importers {
namespace {

bool has_semantic(TokenSpan tokens) {
    for (std::size_t i = 1; i < tokens.size(); ++i) {
        if (tokens[i - 1] != ":") continue;
        const std::string word = lower_case(tokens[i].text);
        if (word.starts_with("sv_") || word == "register" || tokens[i].text.starts_with("TEXCOORD")) return true;
    }
    return false;
}

bool recognises(const ShaderSource& source) {
    if (source.declared_version()) return false;
    const std::string extension = extension_of(source.path());
    // Babylon.js keeps GLSL in .fx files.
    const bool is_glsl = source.survey.words.has_any({"gl_Position", "gl_FragColor", "vec4"});
    return Token{extension}.is_any({".hlsl", ".hlsli", ".hlslinc", ".fxh", ".usf", ".ush", ".cg", ".cgfx", ".cginc"}) ||
           (extension == ".fx" && (!is_glsl || source.survey.words.has("float4"))) ||
           source.survey.words.has_any({"numthreads", "cbuffer"}) ||
           (source.survey.expects_any({"float2", "float3", "float4", "half4", "fixed4", "min16float4"}) && !is_glsl) ||
           has_semantic(source.text->tokens);
}

/// One for each function and set of arguments that an effect compiles.
std::vector<Program> effect_programs(const Program& whole, TokenSpan tokens) {
    std::vector<Program> found;
    for (const CompiledFunction& function : compiled_functions(tokens)) {
        Program& program = found.emplace_back(whole);
        program.module.entry_point = function.name;
        program.module.stage = function.stage;
        program.arguments = function.arguments;
        std::string list;
        for (const std::string& argument : function.arguments) list += (list.empty() ? "" : ",") + argument;
        if (!list.empty()) program.module.keywords = {"arguments=" + list};
    }
    return found;
}

std::vector<Program> programs(const ShaderSource& source) {
    if (is_header(source.path())) return {};
    Program whole = source.program(source.stated_stage().value_or(Stage::fragment));
    whole.is_hlsl = true;
    whole.defines = hlsl_macros();
    if (std::vector<Program> kernels = unity_kernels(source, whole); !kernels.empty()) return kernels;
    Preprocessed text = source.preprocess(whole, source.first_defines);
    std::vector<Program> found = effect_programs(whole, text.code.tokens);
    const std::size_t compiled = found.size();
    drop_effect_syntax(text.code);
    const std::vector<HlslEntryPoint> entries = hlsl_entry_points(text.code.tokens, source.options->entry_point);

    std::vector<UnpricedEntryPoint> unpriced;
    for (const HlslEntryPoint& entry : entries) {
        if (std::ranges::any_of(std::span(found).first(compiled),
                                [&](const Program& program) { return program.module.entry_point == entry.name; }))
            continue;
        if (!entry.unpriced_kind.empty()) {
            unpriced.push_back({entry.name, entry.unpriced_kind});
            continue;
        }
        std::optional<Stage> stage = entries.size() == 1 && source.options->stage ? source.options->stage : entry.stage;
        if (!stage) stage = source.stated_stage();
        if (!stage) stage = stage_by_word(entry.name);
        if (!stage) stage = stage_by_stem(source.path());
        ShaderModule& module = found.emplace_back(whole).module;
        module.entry_point = entry.name;
        module.stage = stage.value_or(Stage::fragment);
        if (!stage) module.assumptions.push_back(guessed_stage_note(source.path()));
    }
    if (found.empty() && !unpriced.empty()) throw unpriced_stage_error(source.path(), unpriced.front().kind);
    for (Program& program : found)
        for (const Assumption& note : unpriced_stage_notes(source.path(), unpriced))
            program.module.assumptions.push_back(note);
    return found;
}

}  // namespace

extern const Dialect hlsl_dialect{
    .name = "hlsl", .precedence = Precedence::language, .recognises = recognises, .programs = programs};

}  // namespace drawcost::inline importers
