#include "estimator/import/shader/unity/rewrites.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include "estimator/import/shader/text/declarations.h"

namespace drawcost::unity {
namespace {

bool is_resource_type(const Token& token) {
    return std::ranges::any_of(std::array{"Texture", "RWTexture", "Sampler", "sampler", "StructuredBuffer",
                                          "RWStructuredBuffer", "ByteAddressBuffer"},
                               [&](std::string_view start) { return token.text.starts_with(start); });
}

void respell_types(Code& code) {
    for (Token& token : code.tokens) {
        if (!token.is_word()) continue;
        // The suffix sets the precision of the texels.
        for (const std::string_view suffix : {"_half", "_float"})
            if (token.text.ends_with(suffix) && is_resource_type(token)) token.text.remove_suffix(suffix.size());
        for (const std::string_view scalar : {"min16float", "half", "fixed"})
            if (token.text.starts_with(scalar) && token.text.size() == scalar.size() + 3 &&
                token.text[scalar.size() + 1] == 'x')
                token.text = code.keep("float" + std::string(token.text.substr(scalar.size())));
    }
}

/// Unity's macros leave lone semicolons and textures in a cbuffer.
void tidy_constant_buffers(Code& code) {
    const Tokens original = std::exchange(code.tokens, {});
    for (std::size_t i = 0; i < original.size(); ++i) {
        std::size_t open = i;
        while (original[i] == "cbuffer" && open < original.size() && original[open] != "{") ++open;
        if (open == i || open == original.size()) {
            code.tokens.push_back(original[i]);
            continue;
        }
        const std::size_t close = closing_bracket(original, open);
        Tokens members;
        for (const Declaration& member : declarations_of(TokenSpan(original).subspan(open + 1, close - open - 1))) {
            const bool is_outside = member.is_function() || member.has("static") || member.has("struct") ||
                                    is_resource_type(member.tokens[0]) ||
                                    (member.tokens[0] == "uniform" && is_resource_type(token_at(member.tokens, 1)));
            if (member.tokens.size() > 1) append(is_outside ? code.tokens : members, member.tokens);
        }
        if (!members.empty()) {
            append(code.tokens, TokenSpan(original).subspan(i, open + 1 - i));
            append(code.tokens, members);
            code.tokens.push_back(token_at(original, close));
        }
        i = close;
    }
}

/// The names that a statement assigns to, whole or in part.
WordSet assigned_names(TokenSpan tokens) {
    WordSet names;
    for (std::size_t i = 1; i < tokens.size(); ++i) {
        if (!tokens[i].is_word() || !tokens[i - 1].is_any({";", "{", "}", ")", "else"})) continue;
        const std::size_t next = token_at(tokens, i + 1) == "." ? i + 3 : i + 1;
        if (token_at(tokens, next).is_any({"=", "+=", "-=", "*=", "/="})) names.add(tokens[i].text);
    }
    return names;
}

/// Unity lets a shader write to a uniform, so each such gets a variable that starts with its value.
void copy_written_uniforms(Code& code) {
    const WordSet assigned = assigned_names(code.tokens);
    const Tokens original = std::exchange(code.tokens, {});
    for (const Declaration& declaration : declarations_of(original)) {
        const TokenSpan tokens = declaration.tokens;
        const std::size_t start = code.tokens.size();
        append(code.tokens, tokens);
        const bool is_buffer = tokens[0] == "cbuffer";
        if (declaration.is_function() || declaration.has("static") || (declaration.has("{") && !is_buffer)) continue;
        for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
            if (!tokens[i - 1].is_word() || tokens[i + 1] != ";" || !assigned.has(tokens[i].text) ||
                is_resource_type(tokens[i - 1]))
                continue;
            code.tokens[start + i].text = code.keep(fmt::format("drawcost_{}", tokens[i].text));
            append(code.tokens,
                   code.write(fmt::format("static {0} {1} = drawcost_{1};", tokens[i - 1].text, tokens[i].text),
                              tokens[i]));
        }
    }
}

}  // namespace

void respell_for_glslang(Code& code) {
    respell_types(code);
    tidy_constant_buffers(code);
    copy_written_uniforms(code);
}

}  // namespace drawcost::unity
