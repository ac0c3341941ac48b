#include "estimator/import/shader/hlsl/direct3d_9.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "base/text/names.h"
#include "estimator/import/shader/text/declarations.h"

namespace drawcost::inline shader_import {
namespace {

/// The type of sampler that the call at `at` takes first, or nothing.
std::string_view sampler_read_by(TokenSpan tokens, std::size_t at) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 4> reads{
        {{"tex1D", "sampler1D"}, {"tex2D", "sampler2D"}, {"tex3D", "sampler3D"}, {"texCUBE", "samplerCUBE"}}};
    if (token_at(tokens, at + 1) != "(") return {};
    const std::string_view name = tokens[at].text;
    for (const auto& [read, sampler] : reads)
        if (name.starts_with(read) && Token{name.substr(read.size())}.is_any({"", "lod", "proj", "bias", "grad"}))
            return sampler;
    return {};
}

/// A plain `sampler` is of the kind that its reads need, and effects for two APIs mix the old kinds with the new.
std::map<std::string_view, std::set<std::string_view>> sampler_types_by_use(TokenSpan tokens) {
    std::map<std::string_view, std::set<std::string_view>> types;
    for (std::size_t i = 1; i + 2 < tokens.size(); ++i) {
        if (const std::string_view type = sampler_read_by(tokens, i); !type.empty())
            types[tokens[i + 2].text].insert(type);
        if (tokens[i - 1] == "." && tokens[i].is_any({"Sample", "SampleLevel", "SampleBias", "SampleGrad"}))
            types[tokens[i + 2].text].insert("SamplerState");
    }
    return types;
}

void respell_resources(Tokens& tokens) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 10> spellings{{
        {"texture", "Texture2D"},
        {"texture1d", "Texture1D"},
        {"texture2d", "Texture2D"},
        {"texture3d", "Texture3D"},
        {"texturecube", "TextureCube"},
        {"sampler", "sampler"},
        {"sampler1d", "sampler1D"},
        {"sampler2d", "sampler2D"},
        {"sampler3d", "sampler3D"},
        {"samplercube", "samplerCUBE"},
    }};
    const auto uses = sampler_types_by_use(tokens);
    WordSet own_types;
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        if (tokens[i] == "struct") own_types.add(tokens[i + 1].text);
        if (tokens[i].is_any({"(", "{"})) i = closing_bracket(tokens, i);
        if (!token_at(tokens, i + 1).is_word() || !tokens[i].is_word() || own_types.has(tokens[i].text)) continue;
        const auto* spelling = std::ranges::find(spellings, lower_case(tokens[i].text),
                                                 &std::pair<std::string_view, std::string_view>::first);
        if (spelling != spellings.end()) tokens[i].text = spelling->second;
        const auto use = uses.find(tokens[i + 1].text);
        if (tokens[i].is_any({"sampler", "sampler2D", "SamplerState"}) && use != uses.end() && use->second.size() == 1)
            tokens[i].text = *use->second.begin();
    }
}

/// Before Direct3D 10, a vertex shader wrote its position to POSITION.
void respell_position(Tokens& tokens) {
    // Later code may use POSITION as a plain varying, on the way to tessellation.
    if (std::ranges::any_of(tokens, [](const Token& token) {
            return token.is_any({"vk", "ConstantBuffer", "SV_Position", "SV_POSITION", "InputPatch", "cbuffer"});
        }))
        return;
    for (std::size_t i = 1; i < tokens.size(); ++i)
        if (tokens[i - 1] == ":" && Token{lower_case(tokens[i].text)}.is_any({"position", "position0"}) &&
            token_at(tokens, i + 1).is_any({";", ",", ")", "{"}) &&
            !token_at(tokens, i - 3).is_any({"?", "float3", "float2"}))
            tokens[i].text = "SV_Position";
}

}  // namespace

bool has_direct3d_9_reads(TokenSpan tokens) {
    for (std::size_t i = 0; i < tokens.size(); ++i)
        if (!sampler_read_by(tokens, i).empty()) return true;
    return false;
}

bool widen_loop_variable(Code& code, std::string_view name) {
    const Tokens original = std::exchange(code.tokens, {});
    bool found = false;
    for (const Declaration& declaration : declarations_of(original)) {
        const TokenSpan tokens = declaration.tokens;
        append(code.tokens, tokens.first(declaration.body + 1));
        Tokens declared;
        Tokens body;
        for (std::size_t i = declaration.body + 1; i < tokens.size(); ++i) {
            if (token_at(tokens, i - 2) == "for" && tokens[i].is_word() && token_at(tokens, i + 1) == name)
                declared = code.write(fmt::format("{} {};", tokens[i].text, name), tokens[i]);
            else
                body.push_back(tokens[i]);
        }
        found = found || !declared.empty();
        append(code.tokens, declared);
        append(code.tokens, body);
    }
    return found;
}

void modernize_direct3d_9(Code& code, Stage stage) {
    respell_resources(code.tokens);
    if (stage == Stage::vertex) respell_position(code.tokens);
}

}  // namespace drawcost::inline shader_import
