// Shadertoy's image, buffer, cube map and sound tabs.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/files/path.h"
#include "base/text/names.h"
#include "estimator/import/shader/dialect.h"

namespace drawcost::inline importers {
namespace {

constexpr unsigned channel_count = 4;

std::string declarations(unsigned cube_channels) {
    std::string text = R"(
        uniform highp vec3 iResolution; uniform highp vec3 iChannelResolution[4];
        uniform highp float iTime; uniform highp float iTimeDelta; uniform highp float iChannelTime[4];
        uniform highp int iFrame; uniform highp float iFrameRate; uniform highp float iSampleRate;
        uniform highp vec4 iMouse; uniform highp vec4 iDate;
        uniform highp float iGlobalTime; uniform highp float iGlobalDelta; uniform highp int iGlobalFrame;
    )";
    for (unsigned channel = 0; channel < channel_count; ++channel)
        text +=
            fmt::format("uniform sampler{} iChannel{};", (cube_channels >> channel & 1U) != 0 ? "Cube" : "2D", channel);
    return text;
}

/// The site's settings give each channel's kind, and the file does not.
void allow_cube_channels(const ShaderSource& source, Program& program) {
    for (unsigned cubes = 1; cubes < 1U << channel_count; ++cubes) {
        std::string names;
        bool all_used = true;
        for (unsigned channel = 0; channel < channel_count; ++channel) {
            if ((cubes >> channel & 1U) == 0) continue;
            const std::string name = fmt::format("iChannel{}", channel);
            all_used = all_used && source.survey.expects_any({name});
            names += (names.empty() ? "" : ", ") + name;
        }
        if (all_used)
            program.alternatives.push_back(
                {declarations(cubes), {"channel-type", "taken to be cube maps: " + names, {source.path()}}});
    }
}

/// The site puts the Common tab before each of the others. Exports keep the tabs side by side, under their names.
void add_common_tab(const ShaderSource& source, Program& program) {
    const std::string name = file_name(source.path());
    const auto is_tab = [&](std::string_view tab) { return name.starts_with(tab); };
    if (source.prelude != nullptr || !source.survey.find_directive({"include"}).empty() ||
        std::ranges::none_of(std::array{"image", "buffer", "sound", "cube"}, is_tab))
        return;
    const std::string folder = source.path().substr(0, source.path().size() - name.size());
    for (const std::string_view stem : {"Common", "common"}) {
        const std::string path = fmt::format("{}{}{}", folder, stem, extension_of(name));
        if (!source.sources->files().exists(path)) continue;
        program.shared = {source.sources->open(path).tokens};
        program.module.assumptions.push_back({"common-tab", path + " is taken to be its Common tab", {source.path()}});
        return;
    }
}

std::string_view call_for(const WordSet& words) {
    if (words.has("mainImage")) return "mainImage(drawcost_result, gl_FragCoord.xy);";
    if (words.has("mainCubemap"))
        return "mainCubemap(drawcost_result, gl_FragCoord.xy, vec3(0.0), normalize(gl_FragCoord.xyz));";
    if (words.has("mainSound")) return "drawcost_result.xy = mainSound(int(gl_FragCoord.x), gl_FragCoord.y);";
    return {};
}

bool recognises(const ShaderSource& source) {
    if (!source.has_main()) return !call_for(source.survey.words).empty();
    // The site's first shaders had a main() of their own.
    return source.survey.expects_any({"iResolution", "iGlobalTime", "iTime", "iMouse", "iChannel0"}) &&
           !source.survey.words.has("gl_Position") &&
           source.stated_stage().value_or(Stage::fragment) == Stage::fragment;
}

std::vector<Program> programs(const ShaderSource& source) {
    const std::string_view call = call_for(source.survey.words);
    if (!source.has_main() && call.empty()) return {};
    if (!source.has_main() && source.survey.words.has("inputColor") && source.survey.words.has("outputColor"))
        throw InputError(
            {source.path()},
            "is an effect of the postprocessing package, which merges it with others; price the merged shader",
            ErrorKind::unsupported);
    Program program = source.program(Stage::fragment);
    if (!source.stated_version()) program.versions = {glsl_es_300, glsl_460};
    program.defines = {"HW_PERFORMANCE=0"};
    program.prelude = "precision highp float; precision highp int;";
    program.declarations = declarations(0);
    allow_cube_channels(source, program);
    add_common_tab(source, program);
    if (!source.has_main()) {
        const bool is_modern = source.stated_version().value_or(glsl_es_300).is_modern();
        program.epilogue = fmt::format(
            "{} void main() {{ highp vec4 drawcost_result = vec4(0.0, 0.0, 0.0, 1.0); {} {} = drawcost_result; }}",
            is_modern ? "out highp vec4 drawcost_color;" : "", call, is_modern ? "drawcost_color" : "gl_FragColor");
    }
    return {program};
}

}  // namespace

extern const Dialect shadertoy_dialect{.name = "shadertoy", .recognises = recognises, .programs = programs};

}  // namespace drawcost::inline importers
