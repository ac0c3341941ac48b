// Flutter's runtime effects, which include a header that comes with its compiler.

#include <algorithm>

#include "estimator/import/shader/dialect.h"

namespace drawcost::inline importers {
namespace {

constexpr std::string_view header = "flutter/runtime_effect.glsl";

bool recognises(const ShaderSource& source) {
    return std::ranges::any_of(source.survey.directives, [](TokenSpan line) {
        return token_at(line, 1) == "include" && include_name(line.subspan(2)).value_or(IncludeName()).name == header;
    });
}

std::vector<Program> programs(const ShaderSource& source) {
    if (!source.has_main()) return {};
    Program program = source.program(source.stated_stage().value_or(Stage::fragment));
    program.versions = {source.stated_version().value_or(glsl_460)};
    program.defines = {"IMPELLER_GRAPHICS_BACKEND"};
    program.hooks.supply_include = [](const std::string& name, const Token&, std::vector<Assumption>&) {
        return name == header ? std::optional(TokenSpan()) : std::nullopt;
    };
    // Impeller passes the position in the shape being painted as a varying.
    program.declarations = "in highp vec2 _fragCoord; highp vec2 FlutterFragCoord() { return _fragCoord; }";
    return {program};
}

}  // namespace

extern const Dialect flutter_dialect{.name = "flutter", .recognises = recognises, .programs = programs};

}  // namespace drawcost::inline importers
