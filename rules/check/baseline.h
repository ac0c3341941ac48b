#pragma once

#include <map>
#include <span>
#include <string>

#include "rules/config.h"
#include "rules/report.h"

namespace drawcost {

/// Earlier costs and findings, by project path.
struct Baseline {
    std::map<std::string, AssetReport> assets;
};

/// Drops the entries of files that are gone or excluded.
void forget_absent_assets(const Config& config, Baseline& baseline);
/// Records the assets of `report` that were read, in place of their earlier entries.
void record_assets(const Report& report, const Config& config, Baseline& baseline);

/// Leaves only the findings that are new or worse, adds one for each cost that regressed, and lists every change.
/// A file that was only moved keeps its entry. `config` gives the project paths, the tolerance and the severities.
void apply_baseline(const Baseline& baseline, const Config& config, Report& report);

/// Lists the assets at or below the absolute `paths` that the baseline has and the project no longer does.
void add_removed_assets(const Baseline& baseline, const Config& config, std::span<const std::string> paths,
                        Report& report);

}  // namespace drawcost
