// HLSL, with one entry point or several.

#include "estimator/import/shader/dialect.h"
#include "estimator/import/shader/hlsl/compile_hlsl.h"
#include "estimator/import/shader/hlsl/entry_points.h"
#include "estimator/import/shader/stages.h"
#include "estimator/platform/find_files.h"
#include "models/base/names.h"

namespace drawcost {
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
    return Token{extension}.is_any({".hlsl", ".hlsli", ".fx", ".fxh"}) ||
           source.survey.words.has_any({"numthreads", "cbuffer"}) ||
           (source.survey.expects_any({"float2", "float3", "float4", "half4", "min16float4"}) &&
            !source.survey.words.has_any({"gl_Position", "gl_FragColor", "vec4"})) ||
           has_semantic(source.text->tokens);
}

std::vector<Program> programs(const ShaderSource& source) {
    if (const std::string extension = extension_of(source.path()); extension == ".hlsli" || extension == ".fxh")
        return {};
    Program whole = source.program(source.stated_stage().value_or(Stage::fragment));
    whole.is_hlsl = true;
    whole.defines = hlsl_macros();
    const Preprocessed text = source.preprocess(whole, source.first_defines);
    const std::vector<HlslEntryPoint> entries = hlsl_entry_points(text.code.tokens, source.options->entry_point);

    std::vector<Program> found;
    std::vector<UnpricedEntryPoint> unpriced;
    for (const HlslEntryPoint& entry : entries) {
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

}  // namespace drawcost
