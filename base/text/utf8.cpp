#include "base/text/utf8.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace drawcost::inline base {
namespace {

using CodeRange = std::pair<char32_t, char32_t>;

bool holds(CodeRange range, char32_t code) { return code >= range.first && code <= range.second; }

constexpr CodeRange continuation{0x80, 0xBF};

/// The narrower ranges rule out overlong forms, surrogates and codes past U+10FFFF.
CodeRange second_byte_after(char32_t lead) {
    switch (lead) {
        case 0xE0: return {0xA0, 0xBF};
        case 0xED: return {0x80, 0x9F};
        case 0xF0: return {0x90, 0xBF};
        case 0xF4: return {0x80, 0x8F};
        default: return continuation;
    }
}

}  // namespace

Utf8Character first_character(std::string_view text) {
    constexpr char32_t replacement = 0xFFFD;
    const auto byte = [&](std::size_t i) -> char32_t {
        return i < text.size() ? static_cast<unsigned char>(text[i]) : 0;
    };
    const char32_t lead = byte(0);
    if (lead < 0x80) return {lead, 1};
    if (!holds({0xC2, 0xF4}, lead)) return {replacement, 1, false};
    const auto size = static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(lead)));
    char32_t code = lead & (0x7FU >> size);
    for (std::size_t i = 1; i < size; ++i) {
        if (!holds(i == 1 ? second_byte_after(lead) : continuation, byte(i))) return {replacement, i, false};
        code = code << 6 | (byte(i) & 0x3F);
    }
    return {code, size};
}

bool is_hidden_control(char32_t code) {
    // The C1 controls, the marks and overrides of Unicode's bidirectional algorithm, and its line separators.
    constexpr std::array<CodeRange, 5> ranges{
        {{0x80, 0x9F}, {0x61C, 0x61C}, {0x200E, 0x200F}, {0x2028, 0x202E}, {0x2066, 0x2069}}};
    return std::ranges::any_of(ranges, [&](CodeRange range) { return holds(range, code); });
}

}  // namespace drawcost::inline base
