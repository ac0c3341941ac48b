#pragma once

// What drawing a model once costs a device before any pixel is shaded.

#include <memory>
#include <vector>

#include "estimator/mesh/mesh_figures.h"

namespace drawcost::inline models {
struct Device;
}  // namespace drawcost::inline models

namespace drawcost::inline estimates {

struct GeometryCost {
    std::uint64_t vertices_shaded = 0;
    Cycles vertex_cycles;  ///< Of vertex shading, summed over all cores.
    Cycles clocks;         ///< Of the whole GPU, with binning and the start of each draw.
    Bytes read;
    Bytes written;

    [[nodiscard]] Bytes bytes() const { return read + written; }
};

struct DeviceMeshCost {
    const Device* device = nullptr;
    GeometryCost total;
    Seconds time;                          ///< At the maximum clock.
    std::vector<GeometryCost> primitives;  ///< For each of MeshFigures::primitives, over all its draws.
};

/// Uses the frame model's built-in shaders and geometry formulas, on counts that need no camera. It prices each
/// shader once, so keep one for many models. Safe to share between threads.
class MeshPricer {
public:
    explicit MeshPricer(std::vector<const Device*> devices);
    ~MeshPricer();

    /// What `measure_mesh` must be given.
    [[nodiscard]] std::vector<VertexReuse> reuse() const;
    /// One cost for each device, in order.
    [[nodiscard]] std::vector<DeviceMeshCost> price(const Scene& scene, const MeshFigures& figures) const;
    [[nodiscard]] static Assumption assumption();

private:
    class Programs;

    std::vector<const Device*> devices_;
    std::unique_ptr<Programs> programs_;
};

}  // namespace drawcost::inline estimates
