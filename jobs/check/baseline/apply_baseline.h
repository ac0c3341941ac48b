#pragma once

#include <span>
#include <string>

#include "jobs/check/baseline/baseline.h"
#include "jobs/check/baseline/history.h"
#include "jobs/check/check.h"

namespace drawcost::inline jobs {

/// The subject of a finding on a new file that may be one that is gone.
inline constexpr std::string_view may_be_renamed = "renamed";

/// Leaves only the findings that are new or worse, adds one for each cost that regressed, and lists every change.
/// An entry follows its asset through moves, renames, changed tiers and a new model, or a finding says that it could
/// not. `tree` and `cache` are those that gave `part`.
void apply_baseline(const Baseline& baseline, History& history, ProjectTree& tree, ResultCache& cache,
                    ProjectReport& part);

/// After that: lists the assets at or below the absolute `paths` that the baseline has and the project no longer does.
void add_removed_assets(const Baseline& baseline, std::span<const std::string> paths, const Snapshot& files,
                        ProjectReport& part);

}  // namespace drawcost::inline jobs
