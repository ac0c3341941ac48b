#pragma once

// What needs a primitive's positions and triangles together.

#include <glm/mat3x3.hpp>
#include <vector>

#include "estimator/asset/geometry.h"

namespace drawcost {

struct Surface {
    std::uint64_t degenerate_triangles = 0;
    std::uint64_t duplicate_triangles = 0;
    double area = 0;
};

[[nodiscard]] Surface measure_surface(const Primitive& primitive);

/// How much each of many transforms multiplies a primitive's area.
class AreaScale {
public:
    /// Under uneven scaling the answer is exact up to `samples` triangles, and from an even sample of them beyond.
    AreaScale(const Primitive& primitive, std::size_t samples) : primitive_(&primitive), samples_(samples) {}

    [[nodiscard]] double under(const glm::mat3& transform);

private:
    void take_samples();

    const Primitive* primitive_;
    std::size_t samples_;
    std::vector<glm::dvec3> normals_;  ///< As long as their triangles are large.
};

}  // namespace drawcost
