#include "jobs/check/baseline/saved_costs.h"

#include <algorithm>

namespace drawcost::inline jobs {
namespace {

/// Some are printed as counts.
double cost_of(const JsonValue& value) {
    if (value.number() < 0 || value.number() > 1e19) value.fail("should be from 0 to 1e19");
    return value.number();
}

CostRow read_row(const JsonValue& json) {
    CostRow row{text_of(json["item"]), text_of(json["tier"]), text_of(json["device"]),
                std::string(json["note"].text())};
    for (const JsonValue& member : json.members()) {
        const auto* const found = std::ranges::find(measures, member.key(), &MeasureInfo::name);
        if (found != measures.end())
            row.figures.push_back({static_cast<Measure>(found - measures.begin()), cost_of(member),
                                   cost_if_any(json["budgets"][member.key()])});
    }
    return row;
}

}  // namespace

std::string text_of(const JsonValue& value) {
    if (!value) value.fail("is missing");
    return std::string(value.text());
}

std::optional<double> cost_if_any(const JsonValue& value) {
    return value ? std::optional(cost_of(value)) : std::nullopt;
}

AssetReport read_costs(const JsonValue& json) {
    AssetReport asset{.provenance = {text_of(json["content"]), text_of(json["settings"]), text_of(json["model"])}};
    for (const JsonValue& row : json["costs"].items()) asset.costs.push_back(read_row(row));
    return asset;
}

Finding read_identity(const JsonValue& json) {
    return {.rule = text_of(json["rule"]),
            .subject = text_of(json["subject"]),
            .tier = text_of(json["tier"]),
            .value = json["value"].number()};
}

}  // namespace drawcost::inline jobs
