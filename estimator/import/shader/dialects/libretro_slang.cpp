// libretro's .slang files: Vulkan GLSL with both stages, each after a `#pragma stage` line. They are not Slang.

#include "estimator/import/shader/dialect.h"

namespace drawcost::inline importers {
namespace {

bool recognises(const ShaderSource& source) {
    // Ports to libretro's other form keep the lines.
    return !source.survey.find_directive({"pragma", "stage"}).empty() && !source.survey.tested.has("FRAGMENT");
}

std::vector<Program> programs(const ShaderSource& source) {
    if (!source.has_main()) return {};
    std::vector<Program> found;
    for (const Stage stage : {Stage::vertex, Stage::fragment}) {
        if (source.survey.find_directive({"pragma", "stage", name_of(stage)}).empty()) continue;
        Program& program = found.emplace_back(source.program(stage));
        program.versions = {source.stated_version().value_or(glsl_450)};
        program.api = Api::vulkan;
        program.defines = {"_HAS_ORIGINALASPECT_UNIFORMS", "_HAS_FRAMETIME_UNIFORMS", "_HAS_SENSOR_UNIFORMS"};
        program.hooks.starts_part = [stage](TokenSpan line) {
            const bool starts = line[1] == "pragma" && token_at(line, 2) == "stage";
            return starts ? std::optional(token_at(line, 3) == name_of(stage)) : std::nullopt;
        };
    }
    return found;
}

}  // namespace

extern const Dialect libretro_slang_dialect{
    .name = "libretro-slang", .precedence = Precedence::container, .recognises = recognises, .programs = programs};

}  // namespace drawcost::inline importers
