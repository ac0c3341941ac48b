#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "estimator/asset/model/geometry.h"

namespace drawcost::inline assets {

/// Calls `found(vertex, first)`, in order, for each vertex whose bytes in all `views` equal those of an earlier one.
/// The views have the same count.
void find_equal_vertices(std::span<const AttributeView> views,
                         const std::function<void(std::uint32_t, std::uint32_t)>& found);

}  // namespace drawcost::inline assets
