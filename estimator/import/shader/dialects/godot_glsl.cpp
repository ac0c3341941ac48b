// The Vulkan GLSL that Godot's RenderingDevice imports, where a line such as `#[compute]` starts each stage.

#include <array>

#include "estimator/import/shader/dialect.h"

namespace drawcost::inline importers {
namespace {

/// In the order of Stage, and in Godot's spelling. It has no geometry stage.
constexpr std::array<std::string_view, 6> headings{
    "vertex", "tesselation_control", "tesselation_evaluation", "", "fragment", "compute"};

std::vector<Program> programs(const ShaderSource& source) {
    std::vector<Program> found;
    for (std::size_t i = 0; i < headings.size(); ++i) {
        const std::string_view heading = headings.at(i);
        if (source.survey.find_directive({"[", heading}).empty()) continue;
        Program& program = found.emplace_back(source.program(static_cast<Stage>(i)));
        program.api = Api::vulkan;
        program.hooks.starts_part = [heading](TokenSpan line) {
            return line[1] == "[" ? std::optional(token_at(line, 2) == heading) : std::nullopt;
        };
    }
    return found;
}

}  // namespace

extern const Dialect godot_glsl_dialect{
    .name = "godot-glsl",
    .precedence = Precedence::container,
    .recognises = [](const ShaderSource& source) { return !programs(source).empty(); },
    .programs = programs};

}  // namespace drawcost::inline importers
