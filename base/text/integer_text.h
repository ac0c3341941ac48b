#pragma once

// Whole numbers in other bases than the ten of `to_number`.

#include <charconv>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string_view>

namespace drawcost::inline base {

/// The number that all of `digits` spell. One that does not fit becomes the largest that does.
[[nodiscard]] inline std::optional<std::uint64_t> to_integer(std::string_view digits, int base) {
    std::uint64_t value = std::numeric_limits<std::uint64_t>::max();
    const char* const end = std::to_address(digits.end());
    const auto [stop, error] = std::from_chars(std::to_address(digits.begin()), end, value, base);
    return error != std::errc::invalid_argument && stop == end ? std::optional(value) : std::nullopt;
}

/// As C and shaders write one: "10", "012", "0xAu".
[[nodiscard]] inline std::optional<std::uint64_t> to_integer_literal(std::string_view text) {
    text = text.substr(0, text.find_last_not_of("uUlL") + 1);
    if (text.starts_with("0x") || text.starts_with("0X")) return to_integer(text.substr(2), 16);
    return to_integer(text, text.starts_with('0') ? 8 : 10);
}

}  // namespace drawcost::inline base
