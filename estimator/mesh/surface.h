#pragma once

// What needs a primitive's positions and triangles together.

#include <glm/mat3x3.hpp>
#include <vector>

#include "estimator/asset/model/geometry.h"

namespace drawcost::inline mesh_counts {

struct Surface {
    std::uint64_t degenerate_triangles = 0;
    std::uint64_t duplicate_triangles = 0;
    double area = 0;
};

[[nodiscard]] Surface measure_surface(const Primitive& primitive);

/// How much each of many transforms multiplies a primitive's area.
class AreaScale {
public:
    AreaScale(const Primitive& primitive, std::uint64_t copies);

    /// Call it once for each copy. Under uneven scaling the answer is from an even sample of the triangles.
    [[nodiscard]] double under(const glm::mat3& transform);

private:
    void take_samples();
    [[nodiscard]] double ratio_under(const glm::mat3& transform);

    const Primitive* primitive_;
    std::size_t samples_;
    std::uint64_t copies_left_;
    std::vector<glm::dvec3> normals_;  ///< As long as their triangles are large.
};

}  // namespace drawcost::inline mesh_counts
