#include "rules/rule.h"

#include <cmath>

#include "base/text/names.h"

namespace drawcost::inline rules {

const Rule& find_rule(std::string_view name, const SourceLocation& where) {
    std::vector<std::string_view> names;
    for (const Rule* rule : all_rules()) names.push_back(rule->name);
    return *all_rules()[index_of_name("rule", name, names, where)];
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

}  // namespace drawcost::inline rules
