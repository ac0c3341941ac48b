#pragma once

#include <string>

namespace drawcost {

/// A share for people: "45%".
[[nodiscard]] std::string percent_text(double share);

}  // namespace drawcost
