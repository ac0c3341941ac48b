#pragma once

#include <map>
#include <span>
#include <string>

#include "jobs/check/report.h"
#include "project/config/config.h"
#include "project/files/snapshot.h"

namespace drawcost::inline jobs {

/// Earlier costs and findings.
struct Baseline {
    using Entry = std::pair<const std::string, AssetReport>;

    std::map<std::string, AssetReport> assets;  ///< By `baseline_key`.
};

/// The asset's project path, which is marked for a scene that is checked as a frame too.
[[nodiscard]] std::string baseline_key(const AssetReport& asset, const Config& config);
/// The file that an entry is of, as seen from the working folder, and its kind.
[[nodiscard]] AssetReport asset_of_key(const std::string& key, const Config& config);

/// Whether the project no longer has the file. What this checkout merely leaves out is not gone.
[[nodiscard]] bool is_gone(const std::string& file, const Snapshot& files);

/// Drops the entries, at or below the absolute `paths`, of files that are gone or excluded. Returns their number.
std::size_t forget_absent_assets(std::span<const std::string> paths, const Config& config, const Snapshot& files,
                                 Baseline& baseline);
/// Records the assets of `report` that were read, in place of their earlier entries. Returns how many entries it
/// dropped, of files that have become headers.
std::size_t record_assets(const Report& report, const Config& config, const Snapshot& files, Baseline& baseline);

/// Takes each entry from the side that changed it. False, with `ours` unchanged, when both changed one differently.
[[nodiscard]] bool merge_baselines(const Baseline& base, const Baseline& theirs, Baseline& ours);

}  // namespace drawcost::inline jobs
