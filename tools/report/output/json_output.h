#pragma once

// What the JSON of every command has in common.

#include <iosfwd>
#include <span>

#include "base/json/json_writer.h"
#include "estimator/asset/assumption.h"

namespace drawcost::inline writers {

/// Prints `"schema": 1`, and then the members that `fill` writes.
void write_document(std::ostream& stream, const JsonWriter::Fill& fill, JsonStyle style = {});
/// Prints the members of `body` after `"schema": 1`.
void write_json(std::ostream& stream, const Json& body);

[[nodiscard]] Json assumptions_json(std::span<const Assumption> assumptions);
/// The entry of an input that could not be read.
[[nodiscard]] Json error_json(const std::string& file, const InputError& error);

}  // namespace drawcost::inline writers
