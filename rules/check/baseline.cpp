#include "rules/check/baseline.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "rules/check/project_tree.h"
#include "rules/rule.h"

namespace drawcost {
namespace {

/// A scene may be checked both as a model and as a frame.
constexpr std::string_view frame_suffix = "//frame";

std::string key_of(const AssetReport& asset, const Config& config) {
    const bool is_scene = asset.kind == AssetKind::frame && !asset.file.ends_with(".toml");
    return config.project_path(asset.file).append(is_scene ? frame_suffix : "");
}

std::string path_in(const std::string& key) { return key.substr(0, key.find(frame_suffix)); }

using FigureKey = std::tuple<std::string, std::string, std::string, Measure>;

std::map<FigureKey, double> recorded_figures(const AssetReport& asset) {
    std::map<FigureKey, double> figures;
    for (const CostRow& row : asset.costs)
        for (const Figure& figure : row.figures)
            if (info_of(figure.measure).least_rise)
                figures[{row.item, row.tier, row.device, figure.measure}] = figure.value;
    return figures;
}

Origin origin_of(const Provenance& before, const Provenance& after) {
    const bool new_model = before.model != after.model;
    if (before.content != after.content) return new_model ? Origin::asset_and_model : Origin::asset;
    if (before.settings != after.settings) return Origin::settings;
    return new_model ? Origin::model : Origin::asset;
}

std::string_view remark_on(Origin origin) {
    switch (origin) {
        case Origin::asset: return "";
        case Origin::settings: return "; the file is unchanged, and its settings are not";
        case Origin::model: return "; the file is unchanged, and drawcost's model is new";
        case Origin::asset_and_model:
            return "; drawcost's model changed too, and 'drawcost diff REVISION' shows the file's part";
    }
    return "";
}

bool has_tier(const Report& report, const std::string& tier) {
    return std::ranges::count(report.targets, tier, &TargetSummary::tier) > 0;
}

/// Only on the tiers of `report`: the others were not asked for.
std::vector<CostChange> changes_between(const AssetReport& before, const AssetReport& after, Origin origin,
                                        const Report& report) {
    std::map<FigureKey, std::pair<std::optional<double>, std::optional<double>>> pairs;
    for (const auto& [key, value] : recorded_figures(before)) pairs[key].first = value;
    for (const auto& [key, value] : recorded_figures(after)) pairs[key].second = value;
    std::vector<CostChange> changes;
    for (const auto& [key, values] : pairs) {
        const auto& [item, tier, device, measure] = key;
        if (values.first != values.second && has_tier(report, tier))
            changes.push_back({item, tier, device, measure, values.first, values.second, origin});
    }
    return changes;
}

void sift_findings(const AssetReport& before, Origin origin, double tolerance, AssetReport& asset) {
    std::vector<Finding> kept;
    for (Finding& finding : asset.findings) {
        const auto old = std::ranges::find_if(before.findings, [&](const Finding& f) {
            return f.rule == finding.rule && f.subject == finding.subject && f.tier == finding.tier;
        });
        const bool known = old != before.findings.end();
        if (known) --asset.fixed_findings;
        if (known && (origin == Origin::model || finding.value <= old->value * (1 + tolerance))) {
            ++asset.accepted_findings;
            continue;
        }
        if (known) finding.message += "; worse than in the baseline";
        finding.message += remark_on(origin);
        if (origin == Origin::model) finding.severity = Severity::warning;
        kept.push_back(std::move(finding));
    }
    asset.findings = std::move(kept);
}

Severity regression_severity(const Config& config, const std::string& file, const std::string& tier) {
    const auto found = std::ranges::find(config.tiers, tier, &Tier::name);
    if (found == config.tiers.end()) return cost_regression_rule.severity;
    const Settings settings = config.settings(file, *found);
    const auto set = settings.severities.find(cost_regression_rule.name);
    return set == settings.severities.end() ? cost_regression_rule.severity : set->second;
}

void add_regressions(const Config& config, AssetReport& asset) {
    std::map<std::pair<Measure, std::string>, Finding> worst;
    for (const CostChange& change : asset.changes) {
        if (!change.before || !change.after || change.origin == Origin::model) continue;
        const double before = *change.before;
        const double after = *change.after;
        const std::string_view name = info_of(change.measure).name;
        if (after <= before * (1 + config.tolerance) || after - before < *info_of(change.measure).least_rise) continue;
        const Severity severity = regression_severity(config, asset.file, change.tier);
        if (severity == Severity::off) continue;
        Finding& finding = worst[{change.measure, change.tier}];
        if (badness(after, before) <= badness(finding.value, finding.limit)) continue;
        std::string what(name);
        std::ranges::replace(what, '_', ' ');
        finding = {.rule = std::string(cost_regression_rule.name),
                   .severity = severity,
                   .where = {asset.file},
                   .subject = std::string(name),
                   .tier = change.tier,
                   .device = change.device,
                   .value = after,
                   .limit = before,
                   .message = fmt::format("{}{}{} rose from {} to {}; the baseline allows {} more{}", change.item,
                                          change.item.empty() ? "" : ": ", what, to_text(change.measure, before),
                                          to_text(change.measure, after), percent_text(config.tolerance),
                                          remark_on(change.origin)),
                   .fix = std::string(cost_regression_rule.fix)};
    }
    for (auto& [key, finding] : worst) asset.findings.push_back(std::move(finding));
}

}  // namespace

void forget_absent_assets(const Config& config, Baseline& baseline) {
    std::erase_if(baseline.assets, [&](const auto& entry) {
        return config.exclude.covers(path_in(entry.first)) ||
               !FileSource().exists(config.file.resolve(path_in(entry.first)));
    });
}

void record_assets(const Report& report, const Config& config, Baseline& baseline) {
    for (const AssetReport& asset : report.assets)
        if (asset.faults.empty() && asset.kind != AssetKind::include) baseline.assets[key_of(asset, config)] = asset;
}

void apply_baseline(const Baseline& baseline, const Config& config, Report& report) {
    std::multimap<std::string_view, const std::string*> by_content;
    for (const auto& [key, asset] : baseline.assets) by_content.emplace(asset.provenance.content, &key);
    const auto checked = [&](const std::string& tier) { return has_tier(report, tier); };

    for (AssetReport& asset : report.assets) {
        if (!asset.faults.empty() || asset.kind == AssetKind::include) continue;
        const std::string key = key_of(asset, config);
        const auto same_path = baseline.assets.find(key);
        const AssetReport* before = same_path == baseline.assets.end() ? nullptr : &same_path->second;
        // A copy is new content for the game, so the old file must be gone.
        for (auto [old, end] = by_content.equal_range(asset.provenance.content); !before && old != end; ++old)
            if (old->second->ends_with(frame_suffix) == key.ends_with(frame_suffix) &&
                !FileSource().exists(config.file.resolve(path_in(*old->second))))
                before = &baseline.assets.at(*old->second);
        if (!before) {
            asset.changes = changes_between({}, asset, Origin::asset, report);
            continue;
        }
        const Origin origin = origin_of(before->provenance, asset.provenance);
        asset.changes = changes_between(*before, asset, origin, report);
        asset.fixed_findings = static_cast<int>(std::ranges::count_if(before->findings, checked, &Finding::tier));
        sift_findings(*before, origin, config.tolerance, asset);
        add_regressions(config, asset);
    }
}

void add_removed_assets(const Baseline& baseline, const Config& config, std::span<const std::string> paths,
                        Report& report) {
    std::set<std::string> moved;
    for (const AssetReport& asset : report.assets)
        if (!baseline.assets.contains(key_of(asset, config))) moved.insert(asset.provenance.content);
    for (const auto& [path, before] : baseline.assets) {
        const std::string file = config.file.resolve(path_in(path));
        const auto holds = [&](const std::string& folder) { return lies_in(absolute_path(file), folder); };
        if (FileSource().exists(file) || moved.contains(before.provenance.content) ||
            std::ranges::none_of(paths, holds))
            continue;
        report.assets.push_back(
            {.file = file, .kind = AssetKind::removed, .changes = changes_between(before, {}, Origin::asset, report)});
    }
}

}  // namespace drawcost
