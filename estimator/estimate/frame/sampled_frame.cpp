#include "estimator/estimate/frame/sampled_frame.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <utility>

#include <glm/matrix.hpp>

#include "estimator/frame/compose/views.h"
#include "estimator/mesh/mesh_sample.h"

namespace drawcost::inline estimates {
namespace {

/// Large meshes are sampled down to about so many triangles in all, once they have three times as many.
constexpr double sampled_triangles = 350'000;

struct LargeMesh {
    double triangles = 0;         ///< Drawn by the pass that draws most.
    std::vector<glm::vec3> eyes;  ///< In its own space, those that are no further from it than it is wide.
};
/// By scene and mesh.
using LargeMeshes = std::map<std::pair<std::size_t, std::uint32_t>, LargeMesh>;

void add_eyes(const Box& bounds, const glm::mat4& world, std::span<const Camera> views, std::vector<glm::vec3>& eyes) {
    for (const Camera& view : views) {
        const glm::vec3 eye(glm::inverse(world) * view.world[3]);
        if (glm::distance(glm::clamp(eye, bounds.min, bounds.max), eye) < glm::distance(bounds.min, bounds.max) &&
            std::ranges::count(eyes, eye) == 0)
            eyes.push_back(eye);
    }
}

LargeMeshes large_meshes(const FramePlan& plan, Resolution resolution) {
    const std::vector<Camera> views = frame_views(plan, aspect_of(resolution));
    LargeMeshes meshes;
    for (const std::vector<Batch>& batches : plan.passes) {
        std::map<LargeMesh*, double> drawn;
        for (const Batch& batch : batches) {
            if (!batch.placement) continue;
            const MeshBuffers& buffers = (*plan.meshes)[batch.mesh];
            if (buffers.primitive->triangle_count() < least_sampled_triangles) continue;
            LargeMesh& mesh = meshes[{batch.draw->scene().scene, batch.placement->mesh}];
            for (const glm::mat4& copy : plan.layouts.at(batch.draw).copies) {
                for (std::size_t instance = 0; instance < batch.placement->copies(); ++instance) {
                    mesh.triangles = std::max(mesh.triangles, drawn[&mesh] += buffers.primitive->triangle_count());
                    add_eyes(buffers.bounds, copy * batch.placement->transform(instance), views, mesh.eyes);
                }
            }
        }
    }
    return meshes;
}

std::optional<Frame> with_samples(const FramePlan& plan, Resolution resolution) {
    const LargeMeshes meshes = large_meshes(plan, resolution);
    double triangles = 0;
    for (const auto& [place, mesh] : meshes) triangles += mesh.triangles;
    if (triangles < 3 * sampled_triangles) return std::nullopt;
    Frame frame = *plan.frame;
    for (const auto& [place, mesh] : meshes) {
        Scene& scene = frame.scenes[place.first].scene;
        scene.storage.push_back(sample_mesh(scene.meshes[place.second], triangles / sampled_triangles, mesh.eyes));
    }
    return frame;
}

}  // namespace

SampledFrame::SampledFrame(const FramePlan& plan, const FrameTarget& target, Resolution resolution)
    : whole_(plan), target_(target), frame_(target.exact ? std::nullopt : with_samples(plan, resolution)) {
    if (!frame_) return;
    plan_ = plan_frame(*frame_, &plan);
    std::ignore =
        estimate(*plan.frame, resolution, [&](std::size_t /*view*/, const DrawList& list, FrameCounts& counts) {
            views_.emplace_back().set_whole(list, counts);
        });
    std::ignore = estimate(*frame_, resolution, [&](std::size_t view, const DrawList& list, FrameCounts& counts) {
        views_.at(view).set_sampled(list, counts);
    });
}

FrameCost SampledFrame::estimate(const Frame& changed, Resolution resolution) const {
    return estimate(changed, resolution, [&](std::size_t view, const DrawList& list, FrameCounts& counts) {
        views_.at(view).extrapolate(list, counts);
    });
}

FrameCost SampledFrame::estimate(const Frame& frame, Resolution resolution, const CountsEdit& edit) const {
    FrameTarget resized = target_;
    resized.resolution = resolution;
    return std::move(estimate_frame(frame, {&resized, 1}, {.earlier = &whole_, .edit = edit}).front());
}

}  // namespace drawcost::inline estimates
