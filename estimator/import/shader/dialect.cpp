#include "estimator/import/shader/dialect.h"

#include "estimator/import/shader/stages.h"
#include "estimator/import/shader/text/declarations.h"

namespace drawcost::inline shader_import {
namespace {

std::optional<Stage> stage_by_content(const WordSet& words) {
    if (words.has_any({"EmitVertex", "EmitStreamVertex"})) return Stage::geometry;
    if (words.has("gl_TessCoord")) return Stage::tess_evaluation;
    if (words.has_any({"gl_TessLevelOuter", "gl_out"})) return Stage::tess_control;
    if (words.has_any({"local_size_x", "local_size_x_id", "gl_GlobalInvocationID"})) return Stage::compute;
    const bool vertex = words.has_any({"gl_Position", "attribute", "gl_VertexID", "gl_VertexIndex"});
    const bool fragment = words.has_any({"gl_FragColor", "gl_FragData", "gl_FragCoord", "gl_FragDepth", "discard",
                                         "gl_PointCoord", "gl_FrontFacing", "dFdx", "dFdy", "fwidth", "subpassLoad"});
    if (vertex == fragment) return std::nullopt;
    return vertex ? Stage::vertex : Stage::fragment;
}

}  // namespace

std::optional<GlslVersion> ShaderSource::declared_version(TokenSpan part) const {
    const std::optional<GlslVersion> own = GlslVersion::declared_in(part);
    return own ? own : GlslVersion::declared_in(survey.find_directive({"version"}));
}

std::optional<GlslVersion> ShaderSource::stated_version(TokenSpan part) const {
    const std::optional<GlslVersion> declared = declared_version(part);
    return declared || !options->glsl_version ? declared : GlslVersion::checked(*options->glsl_version);
}

std::optional<Stage> ShaderSource::stated_stage() const {
    return options->stage ? options->stage : stage_by_extension(path());
}

Program ShaderSource::program(Stage stage) const {
    return {.module = {.file = path(), .stage = stage}, .text = text->tokens};
}

Program ShaderSource::glsl_program() const {
    std::optional<Stage> stage = stated_stage();
    if (!stage) stage = stage_by_content(WordSet(text->tokens));
    if (!stage) stage = stage_by_stem(path());
    if (!stage) stage = stage_by_content(survey.words);
    Program whole = program(stage.value_or(Stage::fragment));
    if (!stage) whole.module.assumptions.push_back(guessed_stage_note(path()));
    return whole;
}

Preprocessed ShaderSource::preprocess(const Program& program, const std::vector<std::string>& defines) const {
    std::vector<std::string> all = program.defines;
    all.insert(all.end(), defines.begin(), defines.end());
    const Tokens before = tokenize(program.prelude);
    const Tokens after = tokenize(program.epilogue);
    std::vector<TokenSpan> parts{before, prelude ? prelude->tokens : TokenSpan()};
    parts.insert(parts.end(), program.shared.begin(), program.shared.end());
    parts.insert(parts.end(), {program.text, after});
    Preprocessed result = drawcost::preprocess(parts, all, *sources, program.hooks);
    check_brackets(result.code.tokens);
    return result;
}

}  // namespace drawcost::inline shader_import
