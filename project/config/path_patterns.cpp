#include "project/config/path_patterns.h"

#include <algorithm>

#include "base/text/names.h"

namespace drawcost::inline projects {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// Matches a sequence against a pattern in which a star stands for any run. `step` gives the place after the pattern's
/// element when it fits the item, or `none`. Going back to the last star alone is enough, so time is not exponential.
template <class IsStar, class Step>
bool fits_with_stars(std::size_t pattern_size, std::size_t item_count, const IsStar& is_star, const Step& step) {
    std::size_t at = 0;
    std::size_t after_star = none;
    std::size_t star_end = 0;
    for (std::size_t item = 0; item < item_count;) {
        if (at < pattern_size && is_star(at)) {
            after_star = ++at;
            star_end = item;
        } else if (const std::size_t next = at < pattern_size ? step(at, item) : none; next != none) {
            at = next;
            ++item;
        } else if (after_star != none) {
            at = after_star;
            item = ++star_end;
        } else {
            return false;
        }
    }
    while (at < pattern_size && is_star(at)) ++at;
    return at == pattern_size;
}

std::size_t after_class(std::string_view pattern, std::size_t at, char letter) {
    const bool negated = at < pattern.size() && (pattern[at] == '!' || pattern[at] == '^');
    if (negated) ++at;
    const std::size_t end = pattern.find(']', at + 1);
    if (end == none) return none;
    bool found = false;
    for (; at < end; ++at) {
        const char first = pattern[at];
        if (at + 2 < end && pattern[at + 1] == '-') at += 2;
        found = found || (letter >= first && letter <= pattern[at]);
    }
    return found != negated ? end + 1 : none;
}

bool name_fits(std::string_view pattern, std::string_view name) {
    const auto step = [&](std::size_t at, std::size_t item) {
        if (pattern[at] == '?') return at + 1;
        if (pattern[at] == '[') return after_class(pattern, at + 1, name[item]);
        if (pattern[at] == '\\') ++at;
        return at < pattern.size() && pattern[at] == name[item] ? at + 1 : none;
    };
    return fits_with_stars(pattern.size(), name.size(), [&](std::size_t at) { return pattern[at] == '*'; }, step);
}

}  // namespace

void PathPatterns::add(std::string_view line) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    while (line.ends_with(' ') && !line.ends_with("\\ ")) line.remove_suffix(1);
    if (line.empty() || line.starts_with('#')) return;
    Pattern pattern{.negated = line.starts_with('!'), .folders_only = line.ends_with('/')};
    if (pattern.negated) line.remove_prefix(1);
    if (pattern.folders_only) line.remove_suffix(1);
    if (line.find('/') == none) pattern.segments.emplace_back("**");
    for (const std::string_view segment : split(line, '/')) pattern.segments.emplace_back(segment);
    // "a/**" is all that lies in a, and not a itself.
    if (!pattern.segments.empty() && pattern.segments.back() == "**") pattern.segments.emplace_back("*");
    if (!line.empty()) patterns_.push_back(std::move(pattern));
}

std::optional<bool> PathPatterns::verdict(std::string_view path, bool is_folder) const {
    if (patterns_.empty()) return std::nullopt;
    const std::vector<std::string_view> names = split(path, '/');
    const auto fits = [&](const Pattern& pattern) {
        const std::vector<std::string>& segments = pattern.segments;
        if (pattern.folders_only && !is_folder) return false;
        if (names.empty() || !name_fits(segments.back(), names.back())) return false;
        return fits_with_stars(
            segments.size(), names.size(), [&](std::size_t at) { return segments[at] == "**"; },
            [&](std::size_t at, std::size_t item) { return name_fits(segments[at], names[item]) ? at + 1 : none; });
    };
    for (std::size_t i = patterns_.size(); i > 0; --i)
        if (fits(patterns_[i - 1])) return !patterns_[i - 1].negated;
    return std::nullopt;
}

bool PathPatterns::covers(std::string_view file) const {
    for (std::size_t end = file.size(); end != none && end > 0; end = file.rfind('/', end - 1))
        if (const std::optional<bool> said = verdict(file.substr(0, end), end < file.size())) return *said;
    return false;
}

}  // namespace drawcost::inline projects
