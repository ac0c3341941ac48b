#include "estimator/frame/count/raster/clip.h"

#include <cmath>

namespace drawcost::raster {
namespace {

double distance(const glm::dvec4& plane, const ClipVertex& vertex) {
    const glm::dvec4 terms = plane * vertex.position;
    return terms.x + terms.y + terms.z + terms.w;
}

ClipVertex crossing(const glm::dvec4& plane, const ClipVertex& inside, const ClipVertex& outside) {
    const double t = distance(plane, inside) / (distance(plane, inside) - distance(plane, outside));
    return {inside.position + t * (outside.position - inside.position),
            inside.weights + t * (outside.weights - inside.weights)};
}

}  // namespace

std::vector<ClipVertex> clip_triangle(const std::array<glm::dvec4, 3>& corners, glm::dvec2 guard) {
    std::vector<ClipVertex> polygon{{corners[0], {1, 0, 0}}, {corners[1], {0, 1, 0}}, {corners[2], {0, 0, 1}}};
    for (const ClipVertex& vertex : polygon)
        if (!std::isfinite(distance(glm::dvec4(1), vertex))) return {};

    const std::array<glm::dvec4, 6> planes{{{0, 0, 1, 0},
                                            {0, 0, -1, 1},
                                            {1, 0, 0, guard.x},
                                            {-1, 0, 0, guard.x},
                                            {0, 1, 0, guard.y},
                                            {0, -1, 0, guard.y}}};
    std::vector<ClipVertex> kept;
    for (const glm::dvec4& plane : planes) {
        kept.clear();
        for (std::size_t i = 0; i < polygon.size(); ++i) {
            const ClipVertex& from = polygon[i];
            const ClipVertex& to = polygon[(i + 1) % polygon.size()];
            const bool from_inside = distance(plane, from) >= 0;
            if (from_inside) kept.push_back(from);
            if (from_inside != (distance(plane, to) >= 0))
                kept.push_back(from_inside ? crossing(plane, from, to) : crossing(plane, to, from));
        }
        polygon.swap(kept);
    }
    return polygon;
}

}  // namespace drawcost::raster
