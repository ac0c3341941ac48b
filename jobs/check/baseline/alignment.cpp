#include "jobs/check/baseline/alignment.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text/names.h"
#include "estimator/asset/shader/shader_module.h"
#include "models/catalog/device.h"

namespace drawcost::inline jobs {
namespace {

/// By stage, the items that `other` lacks, the most expensive first.
std::map<std::string_view, std::vector<std::string>> items_not_in(const AssetReport& other, const AssetReport& asset) {
    std::map<std::string, double> cycles;
    for (const CostRow& row : asset.costs)
        if (const Figure* figure = row.find(Measure::cycles))
            cycles[row.item] = std::max(cycles[row.item], figure->value);
    for (const CostRow& row : other.costs) cycles.erase(row.item);
    std::multimap<double, std::string, std::greater<>> ranked;
    for (const auto& [item, value] : cycles) ranked.emplace(value, item);

    std::map<std::string_view, std::vector<std::string>> by_stage;
    for (const auto& [value, item] : ranked) {
        const std::vector<std::string_view> words = split(item, ' ');
        const auto* const stage = std::ranges::find_first_of(stage_names, words);
        if (stage != stage_names.end()) by_stage[*stage].push_back(item);
    }
    return by_stage;
}

}  // namespace

void align_tiers(std::span<const Tier> tiers, AssetReport& before) {
    std::map<std::string, std::set<std::string>> gone;  // With their devices.
    for (const CostRow& row : before.costs) gone[row.tier].insert(row.device);
    std::vector<const Tier*> added;
    for (const Tier& tier : tiers)
        if (gone.erase(tier.name) == 0) added.push_back(&tier);

    // By how many devices and how many first letters the two share.
    using Likeness = std::pair<std::ptrdiff_t, std::ptrdiff_t>;
    std::multimap<Likeness, std::pair<std::string, const Tier*>, std::greater<>> pairs;
    for (const auto& entry : gone) {
        const auto had = [&](const Device* device) { return entry.second.contains(device->name); };
        for (const Tier* tier : added) {
            const std::ptrdiff_t letters = std::ranges::mismatch(entry.first, tier->name).in1 - entry.first.begin();
            pairs.insert({{std::ranges::count_if(tier->devices, had), letters}, {entry.first, tier}});
        }
    }
    for (const auto& [likeness, pair] : pairs) {
        const auto& [name, tier] = pair;
        // Tiers with no device in common are compared only for want of any other.
        const bool has_other = added.size() < tiers.size();
        if ((likeness.first == 0 && has_other) || !gone.contains(name) || std::erase(added, tier) == 0) continue;
        gone.erase(name);
        for (CostRow& row : before.costs)
            if (row.tier == name) row.tier = tier->name;
        for (Finding& finding : before.findings)
            if (finding.tier == name) finding.tier = tier->name;
    }
}

void align_items(const AssetReport& now, AssetReport& before) {
    auto gone = items_not_in(now, before);
    const std::vector<CostRow> old_rows = before.costs;
    for (const auto& [stage, added] : items_not_in(before, now)) {
        const std::vector<std::string>& old_items = gone[stage];
        for (std::size_t i = 0; i < added.size() && !old_items.empty(); ++i) {
            const std::string& old_item = old_items[i < old_items.size() ? i : 0];
            std::erase_if(before.costs, [&](const CostRow& row) { return row.item == old_item; });
            for (const CostRow& row : old_rows)
                if (row.item == old_item) before.costs.emplace_back(row).item = added[i];
        }
    }
}

}  // namespace drawcost::inline jobs
