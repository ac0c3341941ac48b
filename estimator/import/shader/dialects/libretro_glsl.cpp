// libretro's .glsl files, and others that hold both stages and choose one by a macro such as VERTEX.

#include <algorithm>
#include <array>

#include "estimator/import/shader/dialect.h"
#include "estimator/import/shader/stages.h"

namespace drawcost::inline importers {
namespace {

struct StageMacros {
    std::string_view vertex;
    std::string_view fragment;
};
constexpr std::array<StageMacros, 5> stage_macros{{{"VERTEX", "FRAGMENT"},
                                                   {"VERTEX_SHADER", "FRAGMENT_SHADER"},
                                                   {"VERTEX", "PIXEL"},
                                                   {"COMPILING_VS", "COMPILING_FS"},
                                                   {"COMPILEVS", "COMPILEPS"}}};

const StageMacros* macros_of(const Survey& survey) {
    const auto* found = std::ranges::find_if(stage_macros, [&](const StageMacros& macros) {
        return survey.tested.has(macros.vertex) && survey.tested.has(macros.fragment);
    });
    return found == stage_macros.end() ? nullptr : found;
}

bool recognises(const ShaderSource& source) {
    // A file of one stage may include a header that serves both.
    const bool has_two_mains = std::ranges::count(source.text->tokens, "main", &Token::text) > 1;
    return macros_of(source.survey) != nullptr && source.survey.words.has("gl_Position") &&
           (has_two_mains || !stage_by_extension(source.path()));
}

/// On a phone, RetroArch puts a version of GLSL ES in place of a desktop one.
std::vector<GlslVersion> retroarch_versions(std::optional<GlslVersion> stated) {
    if (!stated) return {glsl_es_100, glsl_es_300, glsl_120, glsl_460};
    if (stated->is_es()) return {*stated};
    if (!stated->is_modern()) return {glsl_es_100, *stated};
    return {stated->number < 330 ? glsl_es_300 : glsl_es_320, *stated};
}

std::vector<Program> programs(const ShaderSource& source) {
    if (!source.has_main()) return {};
    const StageMacros* tested = macros_of(source.survey);
    const StageMacros& macros = tested ? *tested : stage_macros.front();
    const auto is_given = [&](std::string_view macro) {
        return std::ranges::count(source.options->defines, macro, keyword_name) > 0;
    };
    std::vector<Program> found;
    for (const Stage stage : {Stage::vertex, Stage::fragment}) {
        const std::string_view own = stage == Stage::vertex ? macros.vertex : macros.fragment;
        if (is_given(stage == Stage::vertex ? macros.fragment : macros.vertex) && !is_given(own)) continue;
        Program& program = found.emplace_back(source.program(stage));
        program.defines = {std::string(own)};
        if (!source.survey.words.has_any({"MVPMatrix", "PARAMETER_UNIFORM", "VertexCoord"})) continue;
        program.defines.insert(program.defines.end(),
                               {"PARAMETER_UNIFORM", "_HAS_ORIGINALASPECT_UNIFORMS", "_HAS_FRAMETIME_UNIFORMS"});
        program.versions = retroarch_versions(source.stated_version());
        program.api = Api::gles;
    }
    return found;
}

}  // namespace

extern const Dialect libretro_glsl_dialect{
    .name = "libretro-glsl", .precedence = Precedence::two_stages, .recognises = recognises, .programs = programs};

}  // namespace drawcost::inline importers
