// Video transitions in the form of gl-transitions: one function, `vec4 transition(vec2 uv)`.

#include "estimator/import/shader/dialect.h"

namespace drawcost::inline importers {
namespace {

bool recognises(const ShaderSource& source) {
    return !source.has_main() && source.survey.declared.has("transition") &&
           source.survey.expects_any({"getFromColor", "getToColor"});
}

std::vector<Program> programs(const ShaderSource& source) {
    Program program = source.program(Stage::fragment);
    program.prelude = "precision highp float;";
    program.declarations = R"(
        uniform float progress; uniform float ratio; uniform sampler2D drawcost_from; uniform sampler2D drawcost_to;
        vec4 getFromColor(vec2 uv) { return texture2D(drawcost_from, uv); }
        vec4 getToColor(vec2 uv) { return texture2D(drawcost_to, uv); }
    )";
    program.epilogue = "varying vec2 drawcost_uv; void main() { gl_FragColor = transition(drawcost_uv); }";
    return {program};
}

}  // namespace

extern const Dialect gl_transitions_dialect{.name = "gl-transitions", .recognises = recognises, .programs = programs};

}  // namespace drawcost::inline importers
