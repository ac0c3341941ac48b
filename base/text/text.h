#pragma once

#include <algorithm>
#include <charconv>
#include <memory>
#include <optional>
#include <string_view>

namespace drawcost::inline base {

/// `text` without any of `blanks` at either end.
[[nodiscard]] constexpr std::string_view trimmed(std::string_view text, std::string_view blanks = " \t") {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

[[nodiscard]] constexpr std::string_view without_byte_order_mark(std::string_view text) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

/// The number that all of `text` spells, in any locale. Empty for anything else, and for one that does not fit.
template <class Number>
[[nodiscard]] std::optional<Number> to_number(std::string_view text) {
    Number value{};
    const char* const end = std::to_address(text.end());
    const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value);
    return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

}  // namespace drawcost::inline base
