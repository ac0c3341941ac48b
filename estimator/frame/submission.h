#pragma once

// What an engine submits for one camera: which copies, at which level of detail, in which order.

#include <cstdint>
#include <span>
#include <vector>

#include "estimator/frame/plan.h"
#include "estimator/frame/raster/surface.h"

namespace drawcost {

struct Submission {
    std::vector<raster::Item> items;  ///< Item::draw is a batch, and Item::style its shading.
    /// For each batch, the copies submitted, and those of them that are wholly outside the view and so have no item.
    std::vector<std::uint64_t> copies;
    std::vector<std::uint64_t> outside;
};

/// Levels of detail and draw distances go by `view`, even in a shadow pass.
[[nodiscard]] Submission submit(const FramePlan& plan, std::span<const Batch> batches,
                                const glm::dmat4& clip_from_world, const Camera& view, double view_aspect);

}  // namespace drawcost
