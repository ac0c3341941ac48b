#pragma once

// Results that are read again: a check's JSON, for merging, and baselines.

#include <string>

#include "estimator/platform/file_source.h"
#include "rules/check/baseline.h"
#include "rules/report.h"

namespace drawcost {

inline constexpr int baseline_format = 1;

/// Reads what `write_check_json` wrote. Throws InputError.
[[nodiscard]] Report read_saved_report(const FileData& file);

/// JSON with one line for each cost and each finding, sorted, so that it diffs and merges well.
[[nodiscard]] std::string baseline_text(const Baseline& baseline);
/// Throws InputError, for a later format too.
[[nodiscard]] Baseline read_baseline(const FileData& file);

}  // namespace drawcost
