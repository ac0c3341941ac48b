#include "base/text/percent_text.h"

#include <fmt/core.h>

namespace drawcost::inline base {

std::string percent_text(double share) { return fmt::format("{:.0f}%", 100 * share); }

}  // namespace drawcost::inline base
