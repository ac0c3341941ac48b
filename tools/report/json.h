#pragma once

#include <iosfwd>
#include <nlohmann/json.hpp>
#include <span>

#include "estimator/asset/assumption.h"

namespace drawcost {

using Json = nlohmann::ordered_json;

/// Prints the members of `body` after `"schema": 1`.
void write_json(std::ostream& stream, const Json& body);

[[nodiscard]] Json assumptions_json(std::span<const Assumption> assumptions);
/// The entry of an input that could not be read.
[[nodiscard]] Json error_json(const std::string& file, const InputError& error);

}  // namespace drawcost
