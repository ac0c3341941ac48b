#pragma once

#include <array>
#include <string_view>

namespace drawcost::inline rules {

enum class Severity { off, warning, error };
inline constexpr std::array<std::string_view, 3> severity_names{"off", "warning", "error"};
[[nodiscard]] constexpr std::string_view name_of(Severity severity) {
    return severity_names.at(static_cast<std::size_t>(severity));
}

}  // namespace drawcost::inline rules
