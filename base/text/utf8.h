#pragma once

#include <cstddef>
#include <string_view>

namespace drawcost::inline base {

struct Utf8Character {
    char32_t code = 0;     ///< U+FFFD where the bytes are not valid.
    std::size_t size = 0;  ///< In bytes.
    bool is_valid = true;
};

/// `text` must not be empty. Invalid bytes are taken as Unicode advises: as many as begin a valid character, or one.
[[nodiscard]] Utf8Character first_character(std::string_view text);

/// Whether it is one of the characters beyond ASCII that steer a terminal or reorder text.
[[nodiscard]] bool is_hidden_control(char32_t code);

}  // namespace drawcost::inline base
