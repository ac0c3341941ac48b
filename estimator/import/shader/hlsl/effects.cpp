#include "estimator/import/shader/hlsl/effects.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "base/text/names.h"
#include "estimator/import/shader/stages.h"
#include "estimator/import/shader/text/declarations.h"

namespace drawcost::inline shader_import {
namespace {

/// The effect compiler takes its own keywords in any letter case.
bool is_keyword(const Token& token, std::initializer_list<std::string_view> keywords) {
    return token.is_word() && Token{lower_case(token.text)}.is_any(keywords);
}

/// Of "ps_4_0_level_9_1", or of Cg's "arbvp1" and "fp40".
std::optional<Stage> stage_of_profile(std::string_view profile) {
    if (profile.starts_with("arb") || profile.starts_with("gp4")) profile.remove_prefix(3);
    return stage_by_word(profile.substr(0, profile.find_first_of("_0123456789")));
}

/// The index after the annotations that open at `open`, as in `< string Name = "Tint"; >`, or else `open`.
std::size_t after_annotations(TokenSpan tokens, std::size_t open) {
    if (tokens[open] != "<") return open;
    if (token_at(tokens, open + 1) == ">") return open + 2;
    if (!token_at(tokens, open + 1).is_word() || !token_at(tokens, open + 2).is_word() ||
        !token_at(tokens, open + 3).is_any({"=", "["}))
        return open;
    for (std::size_t i = open + 3; i < tokens.size(); ++i)
        if (tokens[i - 1] == ";" && tokens[i].is_any({">", ">="})) return i + 1;
    throw error_at(tokens[open], "these annotations are never closed");
}

void drop_annotations(Code& code) {
    const Tokens tokens = std::exchange(code.tokens, {});
    code.tokens.reserve(tokens.size());
    for (std::size_t i = 0; i < tokens.size();) {
        const std::size_t end = after_annotations(tokens, i);
        if (end == i)
            code.tokens.push_back(tokens[i]);
        else if (tokens[end - 1] == ">=")
            append(code.tokens, code.write("=", tokens[end - 1]));
        i = std::max(end, i + 1);
    }
}

/// Whether a statement at global scope that starts with `tokens` is for the effect's runtime alone.
bool is_for_runtime(TokenSpan tokens) {
    while (token_at(tokens, 0).is_any({"shared", "static", "const", "uniform", "extern"})) tokens = tokens.subspan(1);
    // A user's type may have such a name, and start a function.
    return token_at(tokens, 2) != "(" &&
           is_keyword(token_at(tokens, 0),
                      {"blendstate", "depthstencilstate", "rasterizerstate", "stateblock", "string", "vertexshader",
                       "pixelshader", "geometryshader", "hullshader", "domainshader", "computeshader"});
}

/// Without `= sampler_state { ... }`, or Direct3D 10's `{ ... }`.
void append_without_state(Tokens& to, TokenSpan tokens) {
    const auto open = std::ranges::find_if(tokens, [](const Token& token) { return token.is_any({"=", "{"}); });
    const bool is_sampler = std::any_of(tokens.begin(), open, [](const Token& token) {
        return is_keyword(token, {"sampler", "sampler1d", "sampler2d", "sampler3d", "samplercube", "samplerstate",
                                  "samplercomparisonstate"});
    });
    const bool has_state = is_sampler && !tokens.front().is_any({"struct", "static", "cbuffer"});
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (has_state && tokens[i] == "=" && is_keyword(token_at(tokens, i + 1), {"sampler_state"}))
            i += 2;
        else if (has_state && tokens[i] == "=" && token_at(tokens, i + 1) == "{")
            ++i;
        if (has_state && token_at(tokens, i) == "{")
            i = closing_bracket(tokens, i);
        else if (i < tokens.size())
            to.push_back(tokens[i]);
    }
}

void drop_techniques(Code& code) {
    const Tokens tokens = std::exchange(code.tokens, {});
    code.tokens.reserve(tokens.size());
    for (std::size_t i = 0; i < tokens.size();) {
        const std::size_t open = token_at(tokens, i + 1).is_word() ? i + 2 : i + 1;
        const bool is_technique = token_at(tokens, open) == "{" && token_at(tokens, i - 1) != "struct" &&
                                  is_keyword(tokens[i], {"technique", "technique10", "technique11", "fxgroup"});
        if (is_technique)
            i = closing_bracket(tokens, open) + 1;
        else
            code.tokens.push_back(tokens[i++]);
    }
}

}  // namespace

std::vector<CompiledFunction> compiled_functions(TokenSpan tokens) {
    std::vector<CompiledFunction> found;
    std::set<std::tuple<std::string, Stage, std::vector<std::string>>> seen;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (!tokens[i].is_any({"compile", "CompileShader"})) continue;
        const std::size_t profile = tokens[i] == "compile" ? i + 1 : i + 2;
        const std::size_t name = tokens[i] == "compile" ? i + 2 : i + 4;
        const std::optional<Stage> stage = stage_of_profile(token_at(tokens, profile).text);
        if (!stage || token_at(tokens, name + 1) != "(") continue;
        CompiledFunction function{std::string(tokens[name].text), *stage};
        for (const TokenSpan argument : items_in_brackets(tokens, name + 1))
            function.arguments.push_back(spelling(argument));
        if (seen.emplace(function.name, function.stage, function.arguments).second)
            found.push_back(std::move(function));
    }
    return found;
}

void drop_effect_syntax(Code& code) {
    drop_annotations(code);
    drop_techniques(code);
    const Tokens original = std::exchange(code.tokens, {});
    for (const Declaration& declaration : declarations_of(original)) {
        if (declaration.is_function())
            append(code.tokens, declaration.tokens);
        else if (!is_for_runtime(declaration.tokens))
            append_without_state(code.tokens, declaration.tokens);
    }
}

void bind_uniform_parameters(Code& code, std::string_view function, const std::vector<std::string>& arguments) {
    if (arguments.empty()) return;
    const Tokens original = std::exchange(code.tokens, {});
    for (const Declaration& declaration : declarations_of(original)) {
        const TokenSpan tokens = declaration.tokens;
        if (declaration.function_name() != function) {
            append(code.tokens, tokens);
            continue;
        }
        append(code.tokens, tokens.first(declaration.parameters + 1));
        Tokens locals;
        Tokens body(tokens.begin() + static_cast<std::ptrdiff_t>(declaration.body) + 1, tokens.end());
        auto argument = arguments.begin();
        for (const TokenSpan parameter : items_in_brackets(tokens, declaration.parameters)) {
            if (!mentions(parameter, "uniform") || argument == arguments.end()) {
                if (code.tokens.back() != "(") append(code.tokens, code.write(",", token_at(parameter, 0)));
                append(code.tokens, parameter);
                continue;
            }
            Tokens declared;
            std::copy_if(
                parameter.begin(), std::ranges::find_if(parameter, [](const Token& t) { return t.is_any({":", "="}); }),
                std::back_inserter(declared), [](const Token& t) { return !t.is_any({"uniform", "in", "const"}); });
            const std::string type = lower_case(token_at(declared, 0).text);
            if (type.starts_with("sampler") || type.starts_with("texture")) {
                // A local cannot stand for a resource.
                const std::string_view resource = code.keep(*argument);
                for (Token& token : body)
                    if (token == declared.back().text) token.text = resource;
            } else {
                append(locals, code.write(fmt::format("{} = {};", spelling(declared), *argument), parameter.front()));
            }
            ++argument;
        }
        const std::size_t close = closing_bracket(tokens, declaration.parameters);
        append(code.tokens, tokens.subspan(close, declaration.body + 1 - close));
        append(code.tokens, locals);
        append(code.tokens, body);
    }
}

}  // namespace drawcost::inline shader_import
