#pragma once

#include "jobs/check/baseline/baseline.h"
#include "jobs/check/check.h"

namespace drawcost::inline jobs {

/// Keeps in `now` only the assets that differ from `revision`, and prices those as they were, with those deleted
/// since. Both sides get today's settings and model, so that what differs is the files' own doing.
[[nodiscard]] Baseline baseline_at(const Snapshot& revision, const std::vector<std::string>& tiers, ProjectTree& tree,
                                   ResultCache& cache, ProjectReport& now);

}  // namespace drawcost::inline jobs
