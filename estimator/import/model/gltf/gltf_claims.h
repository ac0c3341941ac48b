#pragma once

// What a glTF file says that it holds, from its JSON alone, so that a limit is met before any of the work is done.

#include <cstdint>
#include <span>
#include <string_view>

#include "base/json/json_document.h"
#include "estimator/import/model/model_limits.h"

namespace drawcost::inline importers {

/// Throws InputError at `json` when `total` is past `limit`. `what` is the plural that is counted.
void hold_to(std::uint64_t limit, std::string_view what, double total, const JsonValue& json);
void hold_to(Bytes limit, std::string_view what, double total, const JsonValue& json);

/// Its indices or, with none, its vertices.
[[nodiscard]] std::uint64_t claimed_elements(const JsonValue& primitive, const JsonValue& root);

/// For buffers, images and meshes. Throws InputError.
void refuse_large_claims(const JsonValue& root, const ModelLimits& limits);

/// For all that is drawn from the nodes `roots`. `order` lists every node, each after its parent. Throws InputError.
void refuse_large_scene(const JsonValue& root, std::span<const std::uint32_t> order,
                        std::span<const std::uint32_t> roots, const ModelLimits& limits);

}  // namespace drawcost::inline importers
