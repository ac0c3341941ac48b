#include "estimator/import/shader/hlsl/entry_points.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text/names.h"
#include "estimator/import/shader/text/declarations.h"

namespace drawcost::inline shader_import {
namespace {

/// In lower case and without their index: "sv_target" for `SV_Target1`.
using Semantics = std::set<std::string>;

class Finder {
public:
    explicit Finder(TokenSpan tokens) : declarations_(declarations_of(tokens)) {
        for (const Declaration& declaration : declarations_) {
            const TokenSpan all = declaration.tokens;
            if (all.front() == "struct") structs_[token_at(all, 1).text] = semantics_in(all);
            for (std::size_t i = declaration.body; declaration.is_function() && i + 1 < all.size(); ++i)
                if (all[i + 1] == "(") called_.insert(all[i].text);
        }
        for (const std::string_view name : patch_functions(tokens)) called_.insert(name);
    }

    /// With `needs_semantics`, only functions that the pipeline could give all their parameters.
    [[nodiscard]] std::vector<HlslEntryPoint> find(std::string_view only, bool needs_semantics = false) const {
        std::vector<HlslEntryPoint> found;
        for (const Declaration& function : declarations_) {
            const std::string_view name = function.function_name();
            if (!function.is_function() || (only.empty() ? called_.contains(name) : name != only)) continue;
            const HlslEntryPoint entry = describe(function);
            const bool is_entry = entry.stage || !entry.unpriced_kind.empty() || has_own_semantics(function);
            if (!only.empty() || (is_entry && (!needs_semantics || takes_only_stage_inputs(function))))
                found.push_back(entry);
        }
        return found;
    }

private:
    /// With those of the structs that the tokens name.
    [[nodiscard]] Semantics semantics_in(TokenSpan tokens) const {
        Semantics semantics;
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            if (const auto type = structs_.find(tokens[i].text); type != structs_.end())
                semantics.insert(type->second.begin(), type->second.end());
            const std::string_view word = tokens[i].text;
            if (token_at(tokens, i - 1) == ":" && tokens[i].is_word())
                semantics.insert(lower_case(word.substr(0, word.find_last_not_of("0123456789") + 1)));
        }
        return semantics;
    }

    [[nodiscard]] bool takes_only_stage_inputs(const Declaration& function) const {
        return std::ranges::all_of(items_in_brackets(function.tokens, function.parameters), [&](TokenSpan parameter) {
            return mentions(parameter, "uniform") || token_at(parameter, 0) == "void" ||
                   !semantics_in(parameter).empty();
        });
    }

    /// A helper may take a stage's struct, but has no reason to name a semantic.
    [[nodiscard]] bool has_own_semantics(const Declaration& function) const {
        return mentions(function.tokens.first(function.body).subspan(function.parameters), ":") &&
               takes_only_stage_inputs(function);
    }

    [[nodiscard]] Semantics results_of(const Declaration& function) const {
        const TokenSpan tokens = function.tokens;
        const std::size_t close = closing_bracket(tokens, function.parameters);
        Tokens results(tokens.begin(), tokens.begin() + static_cast<std::ptrdiff_t>(function.parameters) - 1);
        bool is_output = false;
        for (std::size_t i = function.parameters; i < function.body; ++i) {
            is_output = i >= close || tokens[i].is_any({"out", "inout"}) || (is_output && tokens[i] != ",");
            if (is_output) results.push_back(tokens[i]);
        }
        return semantics_in(results);
    }

    static std::string_view unpriced_kind(const Declaration& function) {
        const TokenSpan signature = function.tokens.first(function.body);
        if (std::ranges::any_of(signature, [](const Token& token) {
                return token.is_any({R"("raygeneration")", R"("closesthit")", R"("anyhit")", R"("miss")",
                                     R"("intersection")", R"("callable")"});
            }))
            return "ray-tracing";
        if (mentions(function.tokens, "DispatchMesh")) return "task";
        return mentions(function.tokens, "SetMeshOutputCounts") ? "mesh" : "";
    }

    [[nodiscard]] std::optional<Stage> stage_of(const Declaration& function) const {
        for (const Token& token : function.tokens.first(function.parameters - 1)) {
            const std::string attribute = lower_case(token.text);
            if (attribute == "numthreads") return Stage::compute;
            if (attribute == "maxvertexcount") return Stage::geometry;
            if (attribute == "earlydepthstencil" || attribute == R"("pixel")") return Stage::fragment;
            if (attribute == R"("vertex")") return Stage::vertex;
        }
        const TokenSpan signature = function.tokens.first(function.body);
        if (!patch_functions(signature).empty()) return Stage::tess_control;
        const Semantics all = semantics_in(signature);
        if (all.contains("sv_domainlocation")) return Stage::tess_evaluation;
        const Semantics results = results_of(function);
        if (results.contains("sv_target") || results.contains("sv_depth") || results.contains("sv_depthgreaterequal") ||
            results.contains("sv_depthlessequal") || results.contains("sv_coverage"))
            return Stage::fragment;
        if (results.contains("sv_position") || results.contains("position")) return Stage::vertex;
        if (token_at(signature, closing_bracket(signature, function.parameters) + 1) == ":" &&
            results.contains("color"))
            return Stage::fragment;
        if (all.empty() || !takes_only_stage_inputs(function)) return std::nullopt;
        // Direct3D 9's pixel shaders write only these. One for a depth pass writes nothing, and may discard.
        const bool writes_pixel = std::ranges::all_of(
            results, [](const std::string& result) { return result == "color" || result == "depth"; });
        const bool discards =
            signature.front() == "void" && (mentions(function.tokens, "clip") || mentions(function.tokens, "discard"));
        if (writes_pixel && (!results.empty() || discards)) return Stage::fragment;
        return std::nullopt;
    }

    [[nodiscard]] HlslEntryPoint describe(const Declaration& function) const {
        return {std::string(function.function_name()), stage_of(function), unpriced_kind(function),
                function.tokens[function.parameters].file};
    }

    std::vector<Declaration> declarations_;
    std::map<std::string_view, Semantics> structs_;
    std::set<std::string_view> called_;
};

}  // namespace

std::vector<HlslEntryPoint> hlsl_entry_points(TokenSpan tokens, std::string_view asked) {
    const Finder finder(tokens);
    std::vector<HlslEntryPoint> found = finder.find(asked.empty() ? "main" : asked);
    if (found.empty()) return finder.find({});
    if (!asked.empty()) return found;
    for (const HlslEntryPoint& other : finder.find({}, true))
        if (other.name != "main" && other.file == found.front().file) found.push_back(other);
    return found;
}

std::vector<std::string_view> patch_functions(TokenSpan tokens) {
    std::vector<std::string_view> names;
    for (std::size_t i = 2; i < tokens.size(); ++i)
        if (tokens[i].kind == TokenKind::string && lower_case(tokens[i - 2].text) == "patchconstantfunc")
            names.push_back(tokens[i].unquoted());
    return names;
}

}  // namespace drawcost::inline shader_import
