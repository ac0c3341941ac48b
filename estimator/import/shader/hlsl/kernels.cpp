#include "estimator/import/shader/hlsl/kernels.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "estimator/import/shader/unity/editor.h"
#include "estimator/import/shader/unity/pragmas.h"

namespace drawcost::inline shader_import {
namespace {

void define(Program& program, const std::string& keyword) {
    if (keyword.empty()) return;
    program.defines.push_back(keyword);
    program.module.keywords.push_back(keyword);
}

}  // namespace

std::vector<Program> unity_kernels(const ShaderSource& source, const Program& whole) {
    std::vector<Program> programs;
    for (const TokenSpan line : source.survey.directives) {
        if (line.size() < 4 || line[1] != "pragma" || line[2] != "kernel") continue;
        const std::vector<std::string> words = unity::pragma_arguments(line);
        Program& program = programs.emplace_back(whole);
        program.module.stage = Stage::compute;
        program.module.entry_point = words.front();
        for (const std::string& macro : std::span(words).subspan(1)) define(program, macro);
    }
    if (programs.empty()) return programs;
    const auto editor = std::make_shared<unity::Editor>(source);
    for (Program& program : programs) {
        program.defines.emplace_back("SHADER_TARGET=45");
        editor->prepare(program);
    }
    for (const TokenSpan line : source.survey.directives) {
        const std::vector<unity::KeywordSet> sets = unity::keyword_sets(line, *source.options);
        if (sets.size() != 1) continue;
        const std::vector<std::string>& set = sets.front().keywords;
        if (programs.size() * set.size() > max_programs)
            throw error_at(
                line.front(),
                fmt::format("its kernels and keywords are past the limit of {} programs; fix some keywords with -D",
                            max_programs),
                ErrorKind::unsupported);
        for (const Program& program : std::exchange(programs, {}))
            for (const std::string& keyword : set) define(programs.emplace_back(program), keyword);
    }
    return programs;
}

}  // namespace drawcost::inline shader_import
