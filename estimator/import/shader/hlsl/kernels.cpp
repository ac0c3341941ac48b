#include "estimator/import/shader/hlsl/kernels.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text/names.h"

namespace drawcost::inline shader_import {
namespace {

using Words = std::vector<std::string>;

/// What follows `#pragma NAME`, parted by spaces.
Words words_of(TokenSpan pragma) {
    const std::string text = spelling(pragma.subspan(3));
    const std::vector<std::string_view> words = split(text, ' ');
    return {words.begin(), words.end()};
}

/// The keywords to choose one from; an empty one stands for none. A set that the user's options name is theirs.
Words keyword_set(TokenSpan pragma, const ShaderSource& source) {
    const std::string_view name = token_at(pragma, 2).text;
    if (pragma[1] != "pragma" || !(name.starts_with("multi_compile") || name.starts_with("shader_feature"))) return {};
    Words set = words_of(pragma);
    const auto is_in_set = [&](const std::string& keyword) {
        return std::ranges::count(set, keyword_name(keyword)) > 0;
    };
    if (std::ranges::any_of(source.options->defines, is_in_set) ||
        std::ranges::any_of(source.options->variants.axes,
                            [&](const VariantAxis& axis) { return std::ranges::any_of(axis.keywords, is_in_set); }))
        return {};
    if (name.starts_with("shader_feature") && set.size() == 1) set.insert(set.begin(), "_");
    for (std::string& keyword : set)
        if (keyword.find_first_not_of('_') == std::string::npos) keyword.clear();
    return set;
}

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
        const Words words = words_of(line);
        Program& program = programs.emplace_back(whole);
        program.module.stage = Stage::compute;
        program.module.entry_point = words.front();
        for (const std::string& macro : std::span(words).subspan(1)) define(program, macro);
    }
    for (const TokenSpan line : source.survey.directives) {
        const Words set = programs.empty() ? Words() : keyword_set(line, source);
        if (set.empty()) continue;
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
