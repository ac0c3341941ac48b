#pragma once

#include <iosfwd>
#include <nlohmann/json.hpp>
#include <span>

#include "estimator/asset/assumption.h"

namespace drawcost {

struct FrameEntry;
struct Report;

using Json = nlohmann::ordered_json;

/// Prints the members of `body` after `"schema": 1`.
void write_json(std::ostream& stream, Json body);

[[nodiscard]] Json assumptions_json(std::span<const Assumption> assumptions);
[[nodiscard]] Json check_json(const Report& report);
[[nodiscard]] Json frame_json(const FrameEntry& source);
/// The entry of an input that could not be read.
[[nodiscard]] Json error_json(const std::string& file, const InputError& error);

}  // namespace drawcost
