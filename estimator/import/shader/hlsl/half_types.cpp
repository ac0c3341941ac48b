#include "estimator/import/shader/hlsl/half_types.h"

#include <array>
#include <optional>
#include <utility>

#include "estimator/import/shader/text/declarations.h"

namespace drawcost::inline shader_import {
namespace {

/// What follows `scalar` in the name of it or of one of its vectors or matrices: "", "3" or "3x4".
std::optional<std::string_view> shape_after(std::string_view scalar, const Token& token) {
    if (!token.text.starts_with(scalar)) return std::nullopt;
    const std::string_view shape = token.text.substr(scalar.size());
    const auto is_size = [&](std::size_t i) { return shape[i] >= '1' && shape[i] <= '4'; };
    const bool valid = shape.empty() || (shape.size() == 1 && is_size(0)) ||
                       (shape.size() == 3 && is_size(0) && shape[1] == 'x' && is_size(2));
    return valid ? std::optional(shape) : std::nullopt;
}

/// The names that the type at `type` declares, as in `float a = 1, b;`.
void add_declared_names(TokenSpan tokens, std::size_t type, std::set<std::string>& names) {
    if (!token_at(tokens, type + 1).is_word()) return;
    names.emplace(tokens[type + 1].text);
    for (std::size_t i = type + 2; i < tokens.size() && !tokens[i].is_any({";", ")"}); ++i) {
        if (tokens[i] == "{" && tokens[i - 1] != "=") return;
        if (tokens[i].is_any({"(", "[", "{"})) i = closing_bracket(tokens, i);
        if (token_at(tokens, i) != ",") continue;
        if (token_at(tokens, i + 2).is_word()) return;  // The next parameter, with its own type.
        names.emplace(token_at(tokens, i + 1).text);
    }
}

/// glslang takes `min16float` for `float` in a signature, so a pair of overloads would clash. The first one stays.
void drop_clashing_overloads(Code& code) {
    const Tokens original = std::exchange(code.tokens, {});
    std::set<std::string> signatures;
    for (const Declaration& declaration : declarations_of(original)) {
        const TokenSpan tokens = declaration.tokens;
        std::string signature(declaration.function_name());
        for (std::size_t i = declaration.parameters; i < declaration.body; ++i) {
            const std::optional<std::string_view> shape = shape_after("min16float", tokens[i]);
            if (shape)
                signature.append(" float").append(*shape);
            else if (!tokens[i].is_word() || !tokens[i + 1].is_any({",", ")"}))
                signature.append(" ").append(tokens[i].text);
        }
        if (!declaration.is_function() || signatures.insert(signature).second) append(code.tokens, tokens);
    }
}

/// Cg and Unity have `fixed`, which phones run as `half`. Elsewhere it is a name like any other.
bool has_fixed_types(TokenSpan tokens) {
    bool found = false;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (!shape_after("fixed", tokens[i])) continue;
        if (token_at(tokens, i + 1).is_any({";", "=", "{"})) return false;
        found = found || token_at(tokens, i + 1).is_word() || token_at(tokens, i + 1).is_any({"(", ">"});
    }
    return found;
}

}  // namespace

void unify_half_types(Code& code, bool half_is_float, std::vector<Assumption>& assumptions) {
    const std::array<std::pair<std::string_view, std::string_view>, 6> types{{
        {"half", half_is_float ? "float" : "min16float"},
        {has_fixed_types(code.tokens) ? "fixed" : "half", half_is_float ? "float" : "min16float"},
        {"float16_t", "min16float"},
        {"min10float", "min16float"},
        {"int16_t", "min16int"},
        {"uint16_t", "min16uint"},
    }};
    bool noted = false;
    for (Token& token : code.tokens) {
        for (const auto& [from, to] : types) {
            const std::optional<std::string_view> shape = shape_after(from, token);
            if (!shape) continue;
            if (from == "half" && !std::exchange(noted, true))
                assumptions.push_back({"hlsl-half",
                                       half_is_float
                                           ? "half is read as 32-bit float"
                                           : "half is read as 16-bit, as on phones (-D half=float for 32-bit)",
                                       token.where()});
            token.text = code.keep(std::string(to).append(*shape));
        }
    }
    drop_clashing_overloads(code);
}

FullPrecisionNames full_precision_names(TokenSpan tokens) {
    FullPrecisionNames full;
    FullPrecisionNames half;
    for (const Declaration& declaration : declarations_of(tokens)) {
        if (declaration.has("{") && !declaration.is_function() && !declaration.has("=")) continue;  // Members.
        const std::string scope(declaration.function_name());
        for (std::size_t i = declaration.parameters; i < declaration.tokens.size(); ++i) {
            if (shape_after("float", declaration.tokens[i])) add_declared_names(declaration.tokens, i, full[scope]);
            if (shape_after("min16float", declaration.tokens[i]))
                add_declared_names(declaration.tokens, i, half[scope]);
        }
    }
    for (const auto& [scope, names] : half)
        for (const std::string& name : names) full[scope].erase(name);
    return full;
}

}  // namespace drawcost::inline shader_import
