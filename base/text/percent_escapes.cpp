#include "base/text/percent_escapes.h"

#include <fmt/core.h>

#include "base/text/integer_text.h"

namespace drawcost::inline base {

std::string percent_escaped(std::string_view text, bool (*is_plain)(char)) {
    std::string safe;
    for (const char letter : text)
        safe += is_plain(letter) ? std::string(1, letter) : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
    return safe;
}

std::string percent_unescaped(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        const auto byte = text.starts_with('%') && text.size() >= 3 ? to_integer(text.substr(1, 2), 16) : std::nullopt;
        plain += byte ? static_cast<char>(*byte) : text.front();
        text.remove_prefix(byte ? 3 : 1);
    }
    return plain;
}

}  // namespace drawcost::inline base
