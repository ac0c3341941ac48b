#pragma once

#include "rules/baseline/baseline.h"
#include "rules/check.h"

namespace drawcost {

/// Keeps in `now` only the assets that differ from `revision`, and prices those as they were, with those deleted
/// since. Both sides get today's settings and model, so that what differs is the files' own doing.
[[nodiscard]] Baseline baseline_at(const Snapshot& revision, const std::vector<std::string>& tiers, ProjectTree& tree,
                                   ResultCache& cache, ProjectReport& now);

}  // namespace drawcost
