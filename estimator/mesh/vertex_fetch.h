#pragma once

#include <span>

#include "base/units.h"
#include "estimator/asset/model/geometry.h"

namespace drawcost::inline mesh_counts {

/// What one draw reads from streams of these strides, in 64-byte lines through a cache of 128 KiB for each.
/// That is meshoptimizer's model of a typical GPU.
[[nodiscard]] Bytes fetched_bytes(const Primitive& primitive, std::span<const Stream> streams);

}  // namespace drawcost::inline mesh_counts
