#include "estimator/import/shader/variant_matrix.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

#include "base/text/text.h"
#include "base/text/toml_value.h"

namespace drawcost::inline importers {
namespace {

/// Splits at the commas outside brackets, so that a value may be `vec2(1, 2)`.
std::vector<std::string> split_choices(std::string_view text) {
    std::vector<std::string> choices(1);
    int depth = 0;
    for (const char c : text) {
        if (c == '(') ++depth;
        if (c == ')') --depth;
        if (c == ',' && depth == 0)
            choices.emplace_back();
        else
            choices.back() += c;
    }
    for (std::string& choice : choices) choice = std::string(trimmed(choice));
    return choices;
}

bool is_valid(const std::string& keyword) {
    const std::string_view name = keyword_name(keyword);
    const bool is_identifier =
        !name.empty() && (name.front() < '0' || name.front() > '9') &&
        std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
    return keyword_constant(keyword) || (is_identifier && !keyword.ends_with('='));
}

}  // namespace

std::string_view keyword_name(std::string_view keyword) { return keyword.substr(0, keyword.find('=')); }

std::optional<double> constant_value(std::string_view text) {
    if (text == "true" || text == "false") return text == "true" ? 1 : 0;
    const std::optional<double> value = to_number<double>(text);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<std::pair<std::uint32_t, double>> keyword_constant(std::string_view keyword) {
    const std::string_view name = keyword_name(keyword);
    const std::string_view text = keyword.substr(std::min(name.size() + 1, keyword.size()));
    const std::optional<std::uint32_t> id = to_number<std::uint32_t>(name);
    const std::optional<double> value = constant_value(text);
    if (!id || !value) return std::nullopt;
    return std::pair(*id, *value);
}

void VariantMatrix::add(std::string_view axis, const SourceLocation& where) {
    const std::size_t equals = axis.find('=');
    const bool has_values = equals != std::string_view::npos;
    const std::string prefix = has_values ? std::string(trimmed(axis.substr(0, equals))) + '=' : "";
    const std::vector<std::string> choices = split_choices(has_values ? axis.substr(equals + 1) : axis);
    if (choices.size() > max_variants || axes.size() == max_variants)
        throw InputError(where, fmt::format("the variants, or their sets, are past the limit of {}", max_variants));
    VariantAxis added;
    for (const std::string& choice : choices) {
        const std::string keyword = choice == "_" ? "" : prefix + choice;
        if (choice != "_" && !is_valid(keyword))
            throw InputError(where, fmt::format("'{}' is not a set of variants; write NAME, NAME=1,2,3, one of several "
                                                "names as _,A,B, or a specialisation constant as ID=1,2,3",
                                                axis));
        if (std::ranges::find(added.keywords, keyword) == added.keywords.end()) added.keywords.push_back(keyword);
    }
    if (!has_values && added.keywords.size() == 1 && !added.keywords.front().empty())
        added.keywords.insert(added.keywords.begin(), "");

    for (const VariantAxis& other : axes)
        for (const std::string& keyword : added.keywords)
            if (!keyword.empty() &&
                std::ranges::find(other.keywords, keyword_name(keyword), keyword_name) != other.keywords.end())
                throw InputError(where, fmt::format("'{}' is in two sets of variants", keyword_name(keyword)));
    axes.push_back(std::move(added));
}

void VariantMatrix::add(const TomlValue& list) {
    if (list.is_string()) {
        add(list.string(), list.where());
        return;
    }
    for (const TomlValue& item : list.items()) add(item.string(), item.where());
}

std::vector<std::vector<std::string>> VariantMatrix::expand(const std::string& file) const {
    double count = 1;
    for (const VariantAxis& axis : axes) count *= static_cast<double>(axis.keywords.size());
    if (count > static_cast<double>(max_variants))
        throw InputError({file}, fmt::format("has {:.0f} variants, past the limit of {}; fix some keywords with -D, or "
                                             "list those that exclude each other as one set, as in --variant _,A,B",
                                             count, max_variants));
    std::vector<std::vector<std::string>> variants(1);
    for (const VariantAxis& axis : axes) {
        for (const std::vector<std::string>& start : std::exchange(variants, {})) {
            for (const std::string& keyword : axis.keywords) {
                variants.push_back(start);
                if (!keyword.empty()) variants.back().push_back(keyword);
            }
        }
    }
    return variants;
}

}  // namespace drawcost::inline importers
