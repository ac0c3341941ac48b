#include "models/base/percent_text.h"

#include <fmt/core.h>

namespace drawcost {

std::string percent_text(double share) { return fmt::format("{:.0f}%", 100 * share); }

}  // namespace drawcost
