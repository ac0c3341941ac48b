#include "jobs/check/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>

#include "base/text/text.h"
#include "rules/rule.h"

namespace drawcost::inline jobs {
namespace {

constexpr int max_shards = 4096;

struct Group {
    Remark remark;
    std::vector<std::string_view> tiers;
    std::set<const AssetReport*> assets;
};

std::string describe(const Group& group) {
    const Finding& worst = *group.remark.worst;
    std::string scope = worst.tier.empty() ? "" : fmt::format("tier {} on {}", worst.tier, worst.device);
    std::string_view lead = "; also ";
    for (const std::string_view tier : group.tiers) {
        if (tier == worst.tier) continue;
        scope += fmt::format("{}{}", lead, tier);
        lead = ", ";
    }
    if (worst.where.file != group.remark.asset->file)
        scope += (scope.empty() ? "through " : "; through ") + group.remark.asset->file;
    if (group.assets.size() > 1) scope += fmt::format(" and {} more", group.assets.size() - 1);
    return scope.empty() ? worst.message : fmt::format("{} ({})", worst.message, scope);
}

}  // namespace

const Figure* CostRow::find(Measure measure) const {
    const auto found = std::ranges::find(figures, measure, &Figure::measure);
    return found == figures.end() ? nullptr : &*found;
}

Shard Shard::parse(std::string_view text) {
    const auto whole = [](std::string_view digits) { return to_number<int>(digits).value_or(0); };
    const std::size_t slash = text.find('/');
    const Shard shard{whole(text.substr(0, slash)),
                      slash == std::string_view::npos ? 0 : whole(text.substr(slash + 1))};
    if (shard.index < 1 || shard.index > shard.count || shard.count > max_shards)
        throw InputError({}, fmt::format("'{}' is not a shard; write K/N, with 1 <= K <= N <= {}", text, max_shards));
    return shard;
}

std::vector<Remark> remarks_of(const Report& report) {
    std::map<std::tuple<std::string_view, int, std::string_view, std::string_view>, Group> groups;
    for (const AssetReport& asset : report.assets) {
        for (const Finding& finding : asset.findings) {
            Group& group = groups[{finding.where.file, finding.where.line, finding.rule, finding.subject}];
            const Finding* worst = group.remark.worst;
            const auto rank = [](const Finding& f) { return std::pair(f.severity, badness(f.value, f.limit)); };
            if (worst == nullptr || rank(finding) > rank(*worst)) group.remark = {&finding, &asset};
            if (std::ranges::count(group.tiers, finding.tier) == 0) group.tiers.emplace_back(finding.tier);
            group.assets.insert(&asset);
        }
    }
    std::vector<Remark> remarks;
    remarks.reserve(groups.size());
    for (const auto& [place, group] : groups)
        remarks.push_back({group.remark.worst, group.remark.asset, describe(group)});
    return remarks;
}

std::vector<const AssetReport*> unpriced_assets(const Report& report) {
    std::vector<const AssetReport*> assets;
    for (const AssetReport& asset : report.assets)
        if (asset.faults.empty() && !asset.unpriced.empty()) assets.push_back(&asset);
    return assets;
}

Totals totals_of(const Report& report) {
    Totals totals;
    for (const AssetReport& asset : report.assets) {
        if (!asset.faults.empty())
            ++totals.unread;
        else if (!asset.unpriced.empty())
            ++totals.unpriced;
        else if (asset.kind == AssetKind::unused)
            ++totals.unused;
        else if (asset.kind != AssetKind::removed && asset.kind != AssetKind::include)
            ++totals.checked;
        if (asset.is_priced() && std::ranges::any_of(asset.assumptions, &Assumption::is_omission))
            ++totals.partly_priced;
        if (std::ranges::count(asset.assumptions, "header-only", &Assumption::kind) > 0) ++totals.header_only;
        if (std::ranges::count(asset.assumptions, nothing_drawn, &Assumption::kind) > 0) ++totals.not_drawn;
        if (!asset.changes.empty() &&
            std::ranges::none_of(asset.changes, [](const CostChange& change) { return change.before.has_value(); }))
            ++totals.not_in_baseline;
        totals.accepted += static_cast<std::size_t>(asset.accepted_findings);
        totals.fixed += static_cast<std::size_t>(asset.fixed_findings);
        if (std::ranges::count(asset.changes, Origin::model, &CostChange::origin) > 0) ++totals.moved_by_model;
        if (std::ranges::count(asset.changes, Origin::advice, &CostChange::origin) > 0) ++totals.raised_by_advice;
    }
    for (const Remark& remark : remarks_of(report))
        ++(remark.worst->severity == Severity::error ? totals.errors : totals.warnings);
    return totals;
}

void append_report(Report& whole, Report part) {
    for (const TargetSummary& target : part.targets)
        if (std::ranges::count(whole.targets, target) == 0) whole.targets.push_back(target);
    std::ranges::move(part.assets, std::back_inserter(whole.assets));
}

void sort_assets(Report& report) {
    const auto key = [](const AssetReport& asset) { return std::tie(asset.file, asset.kind); };
    if (!std::ranges::is_sorted(report.assets, {}, key)) std::ranges::sort(report.assets, {}, key);
    const auto repeats = std::ranges::unique(report.assets);
    report.assets.erase(repeats.begin(), repeats.end());
}

Report merge_reports(std::vector<Report> parts) {
    Report whole{.version = parts.at(0).version, .model = parts.at(0).model};
    const int count = parts.front().shard.count;
    const std::string run = parts.front().shard.run;
    std::set<int> shards;
    for (Report& part : parts) {
        if (part.version != whole.version || part.model != whole.model)
            throw InputError({}, "these results come from different builds of drawcost");
        if (part.shard.count != count)
            throw InputError({}, fmt::format("these results mix runs of {} and of {} shards", count, part.shard.count));
        const int index = part.shard.index;
        if (index < 1 || index > count) throw InputError({}, fmt::format("there is no shard {}/{}", index, count));
        if (part.shard.run != run)
            throw InputError({}, fmt::format("shards {} and {} come from different runs: their commits, files, tiers, "
                                             "settings or baseline options differ",
                                             parts.front().shard.index, index));
        if (!shards.insert(index).second && count > 1)
            throw InputError({}, fmt::format("shard {}/{} is given twice", index, count));
        append_report(whole, std::move(part));
    }
    for (int index = 1; index <= count; ++index)
        if (!shards.contains(index)) throw InputError({}, fmt::format("shard {}/{} is missing", index, count));
    sort_assets(whole);
    const auto twice = std::ranges::adjacent_find(whole.assets, [](const AssetReport& a, const AssetReport& b) {
        return a.file == b.file && a.kind == b.kind && a.kind != AssetKind::include;
    });
    if (twice != whole.assets.end())
        throw InputError({twice->file}, "has two different results, which come from different runs");
    return whole;
}

}  // namespace drawcost::inline jobs
