// GLSL with several stages in one file, each after a line such as `#shader vertex` or `#type fragment`.

#include "estimator/import/shader/dialect.h"
#include "estimator/import/shader/stages.h"

namespace drawcost::inline importers {
namespace {

std::optional<Stage> stage_marked_by(TokenSpan directive) {
    const bool is_mark = directive.size() == 3 && directive[1].is_any({"shader", "type", "stage"});
    return is_mark ? stage_by_word(directive[2].text) : std::nullopt;
}

bool recognises(const ShaderSource& source) {
    return std::ranges::any_of(source.survey.directives,
                               [](TokenSpan line) { return stage_marked_by(line).has_value(); });
}

std::vector<Program> programs(const ShaderSource& source) {
    if (!source.has_main()) return {};
    std::vector<Program> found;
    for (const TokenSpan mark : source.survey.directives) {
        const std::optional<Stage> stage = stage_marked_by(mark);
        if (!stage || std::ranges::any_of(found, [&](const Program& p) { return p.module.stage == stage; })) continue;
        found.emplace_back(source.program(*stage)).hooks.starts_part = [stage](TokenSpan line) {
            const std::optional<Stage> marked = stage_marked_by(line);
            return marked ? std::optional(marked == stage) : std::nullopt;
        };
    }
    return found;
}

}  // namespace

extern const Dialect marked_stages_dialect{
    .name = "marked-stages", .precedence = Precedence::two_stages, .recognises = recognises, .programs = programs};

}  // namespace drawcost::inline importers
