#pragma once

#include <string_view>

namespace drawcost::inline engines {

/// The library that a package.json draws with, such as "three.js". Empty for none.
[[nodiscard]] std::string_view web_library_in(std::string_view manifest);

}  // namespace drawcost::inline engines
