#pragma once

#include <string>

namespace drawcost::inline base {

/// A share for people: "45%".
[[nodiscard]] std::string percent_text(double share);

}  // namespace drawcost::inline base
