#pragma once

// One asset against one earlier result whose tiers and items have today's names.

#include <map>
#include <string>
#include <vector>

#include "jobs/check/report.h"
#include "project/config/config.h"
#include "rules/rule.h"

namespace drawcost::inline jobs {

/// By tier and measure: the factor by which fixes that findings asked for may have raised a cost.
using Allowances = std::map<std::pair<std::string, Measure>, double>;

/// The findings of `before` that `now` no longer has.
[[nodiscard]] std::vector<const Finding*> findings_gone(const AssetReport& before, const AssetReport& now);
/// The side effects of their fixes, each with its tier.
[[nodiscard]] std::vector<std::pair<std::string, SideEffect>> side_effects_of_fixes(const AssetReport& before,
                                                                                    const AssetReport& now);

/// Only on the tiers of `targets`: the others were not asked for.
[[nodiscard]] std::vector<CostChange> changes_between(const AssetReport& before, const AssetReport& after,
                                                      Origin origin, std::span<const TargetSummary> targets);
[[nodiscard]] bool is_regression(const CostChange& change, double tolerance);

/// Takes out of `findings` those that `before` has too, and no better, and returns them.
std::vector<Finding> take_accepted(const AssetReport& before, Origin origin, double tolerance,
                                   const Allowances& allowances, std::vector<Finding>& findings);

/// Marks the rises of `asset` that `allowances` cover, and adds a finding for the worst of the others.
void add_regressions(const Config& config, const Allowances& allowances, AssetReport& asset);

}  // namespace drawcost::inline jobs
