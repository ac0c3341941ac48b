#include "estimator/import/shader/glsl/placements.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <utility>

#include "base/text/text.h"
#include "estimator/import/shader/text/declarations.h"

namespace drawcost::inline shader_import {
namespace {

/// The decoration and value of a qualifier such as `binding = 2`. One that is any less plain stays for the compiler.
std::optional<std::pair<std::uint32_t, std::uint32_t>> placement_in(TokenSpan qualifier) {
    if (qualifier.size() != 3 || !qualifier[0].is_any({"location", "binding", "set"})) return std::nullopt;
    const std::optional<std::uint32_t> value = to_number<std::uint32_t>(qualifier[2].text);
    if (!value) return std::nullopt;
    if (qualifier[0] == "set") return std::pair(SpvDecorationDescriptorSet, *value);
    return std::pair(qualifier[0] == "binding" ? SpvDecorationBinding : SpvDecorationLocation, *value);
}

}  // namespace

Placements take_placements(Code& code, Stage stage) {
    check_brackets(code.tokens);  // An earlier rewrite of faulty code may have cut a pair.
    Placements placements;
    const Tokens original = std::exchange(code.tokens, {});
    for (const Declaration& declaration : declarations_of(original)) {
        const TokenSpan tokens = declaration.tokens;
        const std::vector<std::size_t> names = declaration.names();
        const auto open =
            static_cast<std::size_t>(std::ranges::find(tokens, "layout", &Token::text) - tokens.begin()) + 1;
        if (!declaration.has("layout") || token_at(tokens, open) != "(" || names.empty() ||
            (names.size() > 1 && !declaration.has("{")) || declaration.has(stage == Stage::vertex ? "in" : "out")) {
            append(code.tokens, tokens);
            continue;
        }
        const std::size_t close = closing_bracket(tokens, open);
        Tokens kept;
        for (std::size_t start = open + 1, end = start; end <= close; ++end) {
            if (end != close && tokens[end] != ",") continue;
            if (const auto placement = placement_in(tokens.subspan(start, end - start)))
                placements[std::string(tokens[names.front()].text)].insert(*placement);
            else
                append(kept, tokens.subspan(start, end + 1 - start));
            start = end + 1;
        }
        append(code.tokens, tokens.first(kept.empty() ? open - 1 : open + 1));
        if (!kept.empty()) kept.back() = tokens[close];
        append(code.tokens, kept);
        append(code.tokens, tokens.subspan(close + 1));
    }
    return placements;
}

SpirvWords with_placements(const SpirvWords& module, const Placements& placements) {
    std::map<std::uint32_t, std::string> names;
    SpirvWords decorations;
    std::set<std::pair<std::uint32_t, std::uint32_t>> replaced;
    for (const SpirvInstruction& instruction : instructions_of(module)) {
        const std::uint32_t op = instruction.op();
        if (op == SpvOpName) names[instruction[1]] = instruction.string_at(2);
        if (op == SpvOpTypeArray) names[instruction[1]] = names[instruction[2]];
        if (op == SpvOpTypePointer) names[instruction[1]] = names[instruction[3]];
        if (op != SpvOpVariable || instruction[3] == SpvStorageClassFunction) continue;
        const auto found = placements.find(names[instruction[instruction[3] == SpvStorageClassUniform ? 1 : 2]]);
        if (found == placements.end()) continue;
        for (const auto& [decoration, value] : found->second) {
            add_instruction(decorations, SpvOpDecorate, std::array{instruction[2], decoration, value});
            replaced.emplace(instruction[2], decoration);
        }
    }
    // glslang gives set 0 and binding 0 to what has none.
    const SpirvWords rest = without(module, [&](const SpirvInstruction& instruction) {
        return instruction.op() == SpvOpDecorate && replaced.contains({instruction[1], instruction[2]});
    });
    return with_decorations(rest, decorations);
}

}  // namespace drawcost::inline shader_import
