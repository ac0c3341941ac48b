#include "estimator/import/shader/unity/pragmas.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "base/text/names.h"

namespace drawcost::unity {
namespace {

/// What Unity's shortcuts stand for, as far as a frame's cost goes. A bar parts the sets.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> shortcuts{{
    {"multi_compile_fog", "_ FOG_LINEAR FOG_EXP FOG_EXP2"},
    {"multi_compile_instancing", "_ INSTANCING_ON"},
    {"multi_compile_particles", "_ SOFTPARTICLES_ON"},
    {"multi_compile_shadowcaster", "SHADOWS_DEPTH"},
    {"multi_compile_fwdbase", "DIRECTIONAL|_ LIGHTPROBE_SH LIGHTMAP_ON|_ SHADOWS_SCREEN|_ VERTEXLIGHT_ON"},
    {"multi_compile_fwdbasealpha", "DIRECTIONAL|_ LIGHTPROBE_SH LIGHTMAP_ON|_ VERTEXLIGHT_ON"},
    {"multi_compile_fwdadd", "POINT SPOT"},
    {"multi_compile_fwdadd_fullshadows", "POINT SPOT"},
    {"multi_compile_lightpass", "POINT SPOT"},
}};

bool is_settled(const KeywordSet& set, const ShaderImportOptions& options) {
    const auto is_in_set = [&](const std::string& keyword) {
        return !keyword.empty() && std::ranges::count(set.keywords, keyword_name(keyword)) > 0;
    };
    return std::ranges::any_of(options.defines, is_in_set) ||
           std::ranges::any_of(options.variants.axes,
                               [&](const VariantAxis& axis) { return std::ranges::any_of(axis.keywords, is_in_set); });
}

}  // namespace

const std::string& KeywordSet::choice(const std::set<std::string>& enabled) const {
    const std::string* chosen = &keywords.front();
    for (const std::string& keyword : keywords)
        if (enabled.contains(keyword)) chosen = &keyword;
    return *chosen;
}

std::vector<std::string> pragma_arguments(TokenSpan pragma) {
    const std::string text = spelling(pragma.subspan(std::min<std::size_t>(pragma.size(), 3)));
    const std::vector<std::string_view> words = split(text, ' ');
    return {words.begin(), words.end()};
}

std::vector<KeywordSet> keyword_sets(TokenSpan directive, const ShaderImportOptions& options) {
    const std::string_view name = token_at(directive, 2).text;
    const bool is_feature = name.starts_with("shader_feature") || name.starts_with("dynamic_branch");
    if (token_at(directive, 1) != "pragma" || !(is_feature || name.starts_with("multi_compile"))) return {};
    std::vector<KeywordSet> sets;
    if (const auto* shortcut = std::ranges::find(shortcuts, name, &decltype(shortcuts)::value_type::first);
        shortcut != shortcuts.end()) {
        for (const std::string_view list : split(shortcut->second, '|')) {
            const std::vector<std::string_view> words = split(list, ' ');
            sets.push_back({{words.begin(), words.end()}});
        }
    } else {
        KeywordSet& set =
            sets.emplace_back(KeywordSet{.keywords = pragma_arguments(directive), .is_feature = is_feature});
        if (name.ends_with("_vertex")) set.stage = Stage::vertex;
        if (name.ends_with("_fragment")) set.stage = Stage::fragment;
        if (is_feature && set.keywords.size() == 1) set.keywords.insert(set.keywords.begin(), "_");
    }
    for (KeywordSet& set : sets)
        for (std::string& keyword : set.keywords)
            if (keyword.find_first_not_of('_') == std::string::npos) keyword.clear();
    std::erase_if(sets, [&](const KeywordSet& set) { return set.keywords.empty() || is_settled(set, options); });
    return sets;
}

}  // namespace drawcost::unity
