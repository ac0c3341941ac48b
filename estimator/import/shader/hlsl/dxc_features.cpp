#include "estimator/import/shader/hlsl/dxc_features.h"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "estimator/import/shader/spirv/debug_info.h"
#include "estimator/import/shader/text/declarations.h"
#include "estimator/import/shader/text/macros.h"

namespace drawcost::inline shader_import {
namespace {

constexpr std::array<std::string_view, 5> missing_intrinsics{
    "NonUniformResourceIndex(index) (index)",
    "select(test, first, second) ((test) ? (first) : (second))",
    "and(first, second) ((first) && (second))",
    "or(first, second) ((first) || (second))",
    "CheckAccessFullyMapped(status) drawcost_tile_is_resident",
};

void expand_intrinsics(Code& code) {
    Macros macros(code);
    std::vector<Tokens> definitions;
    for (const std::string_view intrinsic : missing_intrinsics) {
        Tokens definition = tokenize(intrinsic);
        const std::string_view name = definition.front().text;
        if (mentions(code.tokens, name) && !defines_function(code.tokens, name))
            macros.define(definitions.emplace_back(std::move(definition)));
    }
    if (definitions.empty()) return;
    code.tokens = macros.expand(code.tokens);
    supply_declarations(code, "uniform bool drawcost_tile_is_resident;");
}

/// The arguments that glslang knows of a texture method; after them come a level clamp and a residency status.
std::size_t known_arguments(const Token& method) {
    if (method.is_any({"Sample", "Load"})) return 3;
    if (method.is_any({"SampleBias", "SampleLevel", "SampleCmp", "SampleCmpLevelZero"})) return 4;
    return method == "SampleGrad" ? 5 : 0;
}

void drop_tiled_resource_arguments(Code& code, std::vector<Assumption>& assumptions) {
    const Tokens tokens = std::exchange(code.tokens, {});
    std::vector<std::pair<std::size_t, std::size_t>> dropped;  // Those still ahead, the nearest last.
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (!dropped.empty() && dropped.back().first == i) {
            i = dropped.back().second;
            dropped.pop_back();
        }
        code.tokens.push_back(tokens[i]);
        std::size_t left =
            token_at(tokens, i - 1) == "." && token_at(tokens, i + 1) == "(" ? known_arguments(tokens[i]) : 0;
        if (left == 0) continue;
        const std::size_t close = closing_bracket(tokens, i + 1);
        std::size_t at = i + 2;
        for (; at < close && (tokens[at] != "," || --left > 0); ++at)
            if (tokens[at].is_any({"(", "[", "{"})) at = closing_bracket(tokens, at);
        if (at >= close || close == tokens.size()) continue;
        note_once(assumptions,
                  {"tiled-resource", "a texture read's level clamp and residency status are taken to be free",
                   tokens[i].where()});
        dropped.emplace_back(at, close);
    }
}

/// `0.xxx` is a swizzle of a number, and `1.0h` would make glslang use a type that it is not set to allow.
void respell_numbers(Code& code) {
    const Tokens original = std::exchange(code.tokens, {});
    for (Token token : original) {
        if (token.kind != TokenKind::number) {
            code.tokens.push_back(token);
            continue;
        }
        const std::size_t dot = token.text.rfind('.');
        const std::string_view last = dot == std::string_view::npos ? "" : token.text.substr(dot + 1);
        if (!last.empty() && last.find_first_not_of("xr") == std::string_view::npos) {
            append(code.tokens, code.write(fmt::format("({}).{}", token.text.substr(0, dot), last), token));
            continue;
        }
        if (token.text.ends_with('h') || token.text.ends_with('H')) token.text.remove_suffix(1);
        code.tokens.push_back(token);
    }
}

void avoid_keywords(Code& code) {
    for (std::size_t i = 1; i < code.tokens.size(); ++i) {
        const Token& type = code.tokens[i - 1];
        if (code.tokens[i] == "texture" &&
            (type == ">" || type.text.starts_with("Texture") || type.text.starts_with("sampler")))
            code.rename("texture", fmt::format("{}texture", renamed_prefix));
    }
}

/// C's `struct Light light`, where the type is not being defined, and its `unsigned int`.
void respell_c_types(Code& code) {
    const Tokens original = std::exchange(code.tokens, {});
    for (std::size_t i = 0; i < original.size(); ++i) {
        const Token& next = token_at(original, i + 1);
        if (original[i] == "struct" && next.is_word() && token_at(original, i + 2).is_word()) continue;
        Token& token = code.tokens.emplace_back(original[i]);
        if (token != "unsigned") continue;
        const bool has_int = next.is_any({"int", "int1", "int2", "int3", "int4"});
        token.text = has_int ? code.keep(fmt::format("u{}", original[++i].text)) : "uint";
    }
}

}  // namespace

std::string_view feature_beyond_glslang(TokenSpan tokens) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if (token.is_any({"template",
                          "operator",
                          "enum",
                          "interface",
                          "using",
                          "sizeof",
                          "RayQuery",
                          "RaytracingAccelerationStructure",
                          "ResourceDescriptorHeap",
                          "SamplerDescriptorHeap",
                          "FeedbackTexture2D",
                          "WaveMatch",
                          "WaveMultiPrefixSum",
                          "IsHelperLane",
                          "QuadAny",
                          "QuadAll",
                          "GetAttributeAtVertex",
                          "dot2add",
                          "dot4add_u8packed",
                          "dot4add_i8packed",
                          "int64_t",
                          "uint64_t",
                          "RawBufferLoad",
                          "RawBufferStore",
                          "asm"}) ||
            token.text.starts_with("RasterizerOrdered") ||
            (token.is_any({"Load", "Store"}) && token_at(tokens, i + 1) == "<"))
            return token.text;
        const bool is_array_cast = token == "(" && token_at(tokens, i + 2) == "[" && token_at(tokens, i + 4) == "]" &&
                                   token_at(tokens, i + 5) == ")" && token_at(tokens, i - 1) == "=" &&
                                   token_at(tokens, i + 6).is_word();
        if (is_array_cast) return "(type[size])";
    }
    return {};
}

void replace_dxc_features(Code& code, std::vector<Assumption>& assumptions) {
    respell_c_types(code);
    expand_intrinsics(code);
    drop_tiled_resource_arguments(code, assumptions);
    respell_numbers(code);
    avoid_keywords(code);
}

}  // namespace drawcost::inline shader_import
