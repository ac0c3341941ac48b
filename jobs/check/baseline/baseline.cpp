#include "jobs/check/baseline/baseline.h"

#include <algorithm>
#include <set>

#include "base/files/path.h"
#include "estimator/estimate/frame/frame_files.h"
#include "jobs/check/asset/check_asset.h"

namespace drawcost::inline jobs {
namespace {

constexpr std::string_view frame_suffix = "//frame";

std::string path_in(const std::string& key) { return key.substr(0, key.find(frame_suffix)); }

}  // namespace

std::string baseline_key(const AssetReport& asset, const Config& config) {
    const bool is_scene =
        asset.kind == AssetKind::frame && !asset.file.ends_with(".toml") && !is_frame_file(asset.file);
    return config.project_path(asset.file).append(is_scene ? frame_suffix : "");
}

AssetReport asset_of_key(const std::string& key, const Config& config) {
    const bool is_frame = key.ends_with(frame_suffix) || key.ends_with(".toml");
    return {.file = config.file.resolve(path_in(key)),
            .kind = is_frame ? AssetKind::frame : kind_of(key).value_or(AssetKind::other)};
}

bool is_gone(const std::string& file, const Snapshot& files) {
    return !files.exists(file) && !files.is_outside_checkout(file);
}

std::size_t forget_absent_assets(std::span<const std::string> paths, const Config& config, const Snapshot& files,
                                 Baseline& baseline) {
    return std::erase_if(baseline.assets, [&](const Baseline::Entry& entry) {
        const std::string file = asset_of_key(entry.first, config).file;
        return lies_in_any(absolute_path(file), paths) &&
               (config.exclude.covers(path_in(entry.first)) || is_gone(file, files));
    });
}

std::size_t record_assets(const Report& report, const Config& config, const Snapshot& files, Baseline& baseline) {
    std::size_t dropped = 0;
    for (const AssetReport& asset : report.assets) {
        if (!asset.faults.empty() || (!asset.unpriced.empty() && files.is_outside_checkout(asset.file))) continue;
        if (asset.kind == AssetKind::include || asset.kind == AssetKind::unused)
            dropped += baseline.assets.erase(baseline_key(asset, config));
        else
            baseline.assets[baseline_key(asset, config)] = asset;
    }
    return dropped;
}

bool merge_baselines(const Baseline& base, const Baseline& theirs, Baseline& ours) {
    const auto entry = [](const Baseline& baseline, const std::string& key) {
        const auto found = baseline.assets.find(key);
        return found == baseline.assets.end() ? std::nullopt : std::optional(found->second);
    };
    std::set<std::string> keys;
    for (const Baseline* side : {&base, &theirs})
        for (const auto& [key, asset] : side->assets) keys.insert(key);
    Baseline merged = ours;
    for (const std::string& key : keys) {
        const std::optional<AssetReport> old = entry(base, key);
        const std::optional<AssetReport> own = entry(ours, key);
        const std::optional<AssetReport> other = entry(theirs, key);
        // An upgrade or a new setting rewrites the entries of files that a branch did not touch.
        const auto is_untouched = [&](const std::optional<AssetReport>& side) {
            return side == old || (side && old && side->provenance.content == old->provenance.content);
        };
        if (other == own || other == old || (own != old && is_untouched(other))) continue;
        if (!is_untouched(own)) return false;
        if (other)
            merged.assets[key] = *other;
        else
            merged.assets.erase(key);
    }
    ours = std::move(merged);
    return true;
}

}  // namespace drawcost::inline jobs
