#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <vector>

namespace drawcost::raster {

struct ClipVertex {
    glm::dvec4 position;
    glm::dvec3 weights;  ///< Of the triangle's corners.
};

/// The part of a triangle between the near and far planes, and within `guard` times the view in x and y. Triangles
/// that share an edge cut it at the same point. Empty when nothing is left, or when a corner is not finite.
[[nodiscard]] std::vector<ClipVertex> clip_triangle(const std::array<glm::dvec4, 3>& corners, glm::dvec2 guard);

}  // namespace drawcost::raster
