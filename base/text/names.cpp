#include "base/text/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace drawcost::inline base {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
        }
    }
    return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string lowered(text);
    for (char& c : lowered)
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    return lowered;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        if (end > start) pieces.push_back(text.substr(start, end - start));
        start = end + 1;
    }
    return pieces;
}

bool matches_wildcards(std::string_view pattern, std::string_view name) {
    const std::string wanted = lower_case(pattern);
    const std::string text = lower_case(name);
    std::size_t at = 0;
    std::size_t star = std::string::npos;
    std::size_t resume = 0;
    for (std::size_t i = 0; i < text.size();) {
        if (at < wanted.size() && wanted[at] == '*') {
            star = at++;
            resume = i;
        } else if (at < wanted.size() && (wanted[at] == '?' || wanted[at] == text[i])) {
            ++at;
            ++i;
        } else if (star != std::string::npos) {
            at = star + 1;
            i = ++resume;
        } else {
            return false;
        }
    }
    return wanted.find_first_not_of('*', at) == std::string::npos;
}

std::string unknown_name(std::string_view kind, std::string_view name, const std::vector<std::string>& known) {
    const std::string wanted = lower_case(name);
    const auto distance = [&](const std::string& candidate) {
        // People drop prefixes: "g78" for "mali-g78".
        if (wanted.size() > 2 && candidate.ends_with(wanted)) return std::size_t{0};
        return edit_distance(wanted, lower_case(candidate));
    };
    const auto nearest = std::ranges::min_element(known, {}, [&](const std::string& candidate) {
        return std::pair(distance(candidate), !candidate.starts_with(wanted));
    });
    if (nearest == known.end()) return fmt::format("unknown {} '{}'", kind, name);
    if (distance(*nearest) <= std::max<std::size_t>(2, name.size() / 3))
        return fmt::format("unknown {} '{}'; did you mean '{}'?", kind, name, *nearest);
    constexpr std::size_t most_choices = 150;
    if (known.size() > most_choices) return fmt::format("unknown {} '{}'", kind, name);
    return fmt::format("unknown {} '{}'; choose from {}", kind, name, fmt::join(known, ", "));
}

std::size_t index_of_name(std::string_view kind, std::string_view name, std::span<const std::string_view> names,
                          const SourceLocation& where) {
    auto found = std::ranges::find(names, name);
    if (found == names.end()) found = std::ranges::find(names, lower_case(name), lower_case);
    if (found == names.end()) throw InputError(where, unknown_name(kind, name, {names.begin(), names.end()}));
    return static_cast<std::size_t>(found - names.begin());
}

}  // namespace drawcost::inline base
