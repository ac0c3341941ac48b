#pragma once

// Tiers, entry points and variants get new names. These give an earlier result today's, so that the two compare.

#include <span>

#include "jobs/check/report.h"
#include "rules/facts/tier.h"

namespace drawcost::inline jobs {

/// Gives each tier of `before` that is gone the name of the new one among `tiers` that is most like it.
void align_tiers(std::span<const Tier> tiers, AssetReport& before);

/// Gives the items of `before` that are gone the names of the new ones of the same stage in `now`.
void align_items(const AssetReport& now, AssetReport& before);

}  // namespace drawcost::inline jobs
