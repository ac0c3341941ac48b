#pragma once

#include <string>
#include <string_view>

namespace drawcost::inline base {

/// With "%XX" in place of each byte that is not plain.
[[nodiscard]] std::string percent_escaped(std::string_view text, bool (*is_plain)(char));
/// A "%" without two hexadecimal digits stays as it is, and so does "+".
[[nodiscard]] std::string percent_unescaped(std::string_view text);

}  // namespace drawcost::inline base
