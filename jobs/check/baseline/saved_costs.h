#pragma once

// What a baseline and the JSON of a check have in common. Each throws InputError.

#include <optional>
#include <string>

#include "base/json/json_document.h"
#include "jobs/check/report.h"

namespace drawcost::inline jobs {

[[nodiscard]] std::string text_of(const JsonValue& value);
[[nodiscard]] std::optional<double> cost_if_any(const JsonValue& value);

/// An asset's provenance and costs.
[[nodiscard]] AssetReport read_costs(const JsonValue& json);
/// What tells a finding from others, and its value.
[[nodiscard]] Finding read_identity(const JsonValue& json);

}  // namespace drawcost::inline jobs
