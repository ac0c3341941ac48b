#include "estimator/frame/raster/raster_mesh.h"

#include <cmath>

namespace drawcost::raster {

RasterMesh::RasterMesh(const Scene& scene, const Placement& placement, const Primitive& source)
    : primitive(&source),
      positions(is_posed(placement, source) ? FloatView(posed_positions(scene, placement, source))
                                            : FloatView<glm::vec3>(source.position().view, source)) {
    for (const Attribute& attribute : source.attributes) {
        if (attribute.semantic != Semantic::texcoord || attribute.set >= max_uv_sets) continue;
        const auto set = static_cast<std::size_t>(attribute.set);
        uv_sets.resize(std::max(uv_sets.size(), set + 1));
        uv_sets[set] = FloatView<glm::vec2>(attribute.view, source);
    }
    Box box;
    for (std::size_t vertex = source.first_vertex(); vertex < source.end_vertex(); ++vertex) {
        const glm::vec3 position = positions[vertex];
        if (std::isfinite(position.x + position.y + position.z)) box.add(position);
    }
    bounds = box;
}

}  // namespace drawcost::raster
