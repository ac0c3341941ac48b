#pragma once

// Every file that a check meets is priced, or part of something priced, or plainly no GPU asset, or listed as unpriced.

#include <optional>
#include <string>

#include "jobs/check/project_check.h"

namespace drawcost::inline jobs {

/// By the name alone, so its content may yet show that it is no asset. Empty for one that plainly is none.
[[nodiscard]] std::optional<AssetKind> kind_met_in_folder(const std::string& path);

/// Empty for a file that is no GPU asset.
[[nodiscard]] std::optional<AssetKind> kind_by_content(const std::string& path, const Snapshot& files);

/// Prices a file that was met in a folder, or says why it has no cost. Empty when it is no GPU asset.
[[nodiscard]] std::optional<CheckedAsset> check_if_asset(const std::string& file, AssetKind kind,
                                                         const ProjectCheck& checker, const Snapshot& files);

/// Adds the findings for a cost that is missing, or that lacks a part.
void add_coverage_findings(const Config& config, AssetReport& asset);

}  // namespace drawcost::inline jobs
