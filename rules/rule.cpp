#include "rules/rule.h"

#include <cmath>

#include "models/base/names.h"

namespace drawcost {

extern const Rule cost_regression_rule{
    .name = "cost-regression",
    .group = "baseline",
    .severity = Severity::error,
    .summary = "An asset costs more than its baseline records",
    .why = "Costs creep up a little at a time, and each step looks harmless.",
    .when =
        "Cycles, triangles, draws, bytes or clocks rose by more than `tolerance` under `[baseline]`. A rise that "
        "comes from a new drawcost model, in an asset that did not change, does not count.",
    .fix = "Win the cost back, or accept it with `drawcost check --update-baseline`.",
    .source = "Our own"};

const Rule& find_rule(std::string_view name, const SourceLocation& where) {
    std::vector<std::string_view> names;
    for (const Rule* rule : all_rules()) names.push_back(rule->name);
    names.push_back(cost_regression_rule.name);
    const std::size_t index = index_of_name("rule", name, names, where);
    return index < all_rules().size() ? *all_rules()[index] : cost_regression_rule;
}

std::vector<std::string> threshold_names() {
    std::vector<std::string> names;
    for (const Threshold* limit : shared_thresholds()) names.emplace_back(limit->name);
    for (const Rule* rule : all_rules())
        for (const Threshold* limit : rule->thresholds)
            if (limit) names.emplace_back(limit->name);
    return names;
}

std::string count_text(double count) { return with_commas(static_cast<std::uint64_t>(std::round(count))); }

}  // namespace drawcost
