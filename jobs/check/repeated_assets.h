#pragma once

#include <vector>

#include "jobs/check/report.h"
#include "project/config/config.h"

namespace drawcost::inline jobs {

/// Gives a finding to each bundle that repeats an asset of an earlier one in its folder.
void add_repeated_assets(const Config& config, std::vector<AssetReport>& assets);

}  // namespace drawcost::inline jobs
