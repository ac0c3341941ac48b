#include "estimator/frame/count_frame.h"

#include "estimator/frame/formula_counts.h"
#include "estimator/frame/load_store.h"
#include "estimator/frame/raster/rasterize.h"
#include "estimator/frame/styles.h"
#include "estimator/frame/submission.h"
#include "estimator/frame/views.h"
#include "estimator/platform/parallel.h"
#include "models/pipeline.h"

namespace drawcost {
namespace {

class FrameCounter {
public:
    FrameCounter(const FramePlan& plan, const Camera& view, const CountOptions& options, const FrameObserver& observer)
        : plan_(plan),
          frame_(*plan.frame),
          view_(view),
          options_(options),
          observer_(observer),
          vertices_(plan.meshes.size()) {
        parallel_for(vertices_.size(), [&](std::size_t mesh) {
            vertices_[mesh] = vertices_shaded(*plan.meshes[mesh].primitive, options.reuse);
        });
    }

    PassCounts count(std::size_t index) {
        const Pass& pass = frame_.passes[index];
        const std::vector<Batch>& batches = plan_.passes[index];
        PassCounts counts{.size = options_.resolution,
                          .views = view_count(frame_, pass),
                          .draws = std::vector<DrawCounts>(batches.size())};
        if (!pass.targets.empty()) {
            const Attachment& target = frame_.attachments[pass.targets.front().attachment];
            counts.size = target.size_at(options_.resolution);
            counts.samples = target.samples > 1 ? std::max(target.samples, options_.least_msaa) : 1;
        }
        const std::vector<raster::Style> styles = styles_of(plan_, pass, options_);
        const std::vector<Camera> cameras = pass_cameras(plan_, pass, view_, aspect_of(options_.resolution));
        for (std::size_t eye = 0; eye < cameras.size(); ++eye) add_view(index, eye, cameras[eye], styles, counts);

        for (std::size_t batch = 0; batch < batches.size(); ++batch) {
            const std::uint64_t pieces = amplification_of(plan_.shadings[batches[batch].shading].look);
            if (pieces > 1) subdivide(counts.draws[batch], pieces);
        }
        counts.covered_pixels = std::min(counts.covered_pixels, whole(counts.pixels()));
        return counts;
    }

private:
    /// The buffer that the pass starts from, marked to be kept if a later pass loads it.
    raster::DepthBuffer& depth_buffer(const Pass& pass, std::size_t eye) {
        const PassTarget* target = depth_target(frame_, pass);
        if (!target) return no_depth_;
        raster::DepthBuffer& buffer = depth_[{target->attachment, eye}];
        if (load_of(frame_, pass, *target) != LoadOp::load) buffer = {};
        buffer.keep = needed_store(frame_, pass, target->attachment, 0) == StoreOp::store;
        return buffer;
    }

    void add_view(std::size_t index, std::size_t eye, const Camera& camera, std::span<const raster::Style> styles,
                  PassCounts& counts) {
        const Pass& pass = frame_.passes[index];
        const std::vector<Batch>& batches = plan_.passes[index];
        // A target of another shape than the screen is stretched over it, but a shadow map is not.
        const double view_aspect = aspect_of(options_.resolution);
        const double aspect = pass.kind == PassKind::shadow ? aspect_of(counts.size) : view_aspect;
        const Submission submission = submit(plan_, batches, clip_from_world(camera, aspect), view_, view_aspect);

        std::vector<DrawCounts> draws(batches.size());
        raster::DepthBuffer& depth = depth_buffer(pass, eye);
        if (!submission.items.empty()) {
            raster::Job job{pass.where, counts.size, counts.samples, options_.reuse, styles, submission.items};
            if (observer_ && eye == 0) job.observer = [&](const auto&... shaded) { observer_(index, shaded...); };
            counts.covered_pixels += 4 * raster::rasterize(job, depth, draws);
        }
        for (std::size_t i = 0; i < batches.size(); ++i) {
            const Shading& shading = plan_.shadings[batches[i].shading];
            if (is_rasterized(shading)) {
                add_submitted(batches[i], submission.copies[i], submission.outside[i], draws[i]);
                counts.objects_outside += submission.outside[i];
            } else {
                draws[i] = count_by_formula(shading, counts.size, counts.samples);
                counts.covered_pixels += whole(real(counts.size.pixels()) * shading.draw->numbers.coverage);
            }
            counts.draws[i] += draws[i];
        }
    }

    void add_submitted(const Batch& batch, std::uint64_t copies, std::uint64_t outside, DrawCounts& counts) const {
        const std::uint64_t triangles = batch.placement ? plan_.meshes[batch.mesh].primitive->triangle_count() : 1;
        counts.calls = std::min<std::uint64_t>(copies, 1);
        counts.copies = copies;
        counts.triangles = copies * triangles;
        counts.primitives.frustum_culled += outside * triangles;
        counts.vertices_shaded = copies * (batch.placement ? vertices_[batch.mesh] : 3);
        counts.visible_vertices_shaded = std::min(counts.visible_vertices_shaded, counts.vertices_shaded);
        counts.visible_vertices = std::min(counts.visible_vertices, counts.visible_vertices_shaded);
    }

    const FramePlan& plan_;
    const Frame& frame_;
    const Camera& view_;
    const CountOptions& options_;
    const FrameObserver& observer_;
    std::vector<std::uint64_t> vertices_;                                       ///< Shaded for one copy of each mesh.
    std::map<std::pair<std::size_t, std::size_t>, raster::DepthBuffer> depth_;  ///< By attachment and eye.
    raster::DepthBuffer no_depth_;
};

}  // namespace

CountOptions count_options(const Pipeline& pipeline, Resolution resolution) {
    return {.resolution = resolution,
            .reuse = reuse_of(pipeline),
            .least_msaa = static_cast<int>(std::bit_ceil(static_cast<unsigned>(pipeline.least_msaa))),
            .max_anisotropy = pipeline.filter.max_anisotropy,
            .alpha_tests_hide = pipeline.hidden_surface_removal == HiddenSurfaceRemoval::prepass};
}

FrameCounts count_frame(const FramePlan& plan, const Camera& view, const CountOptions& options,
                        const FrameObserver& observer) {
    FrameCounter counter(plan, view, options, observer);
    FrameCounts counts{options.resolution};
    for (std::size_t pass = 0; pass < plan.passes.size(); ++pass) counts.passes.push_back(counter.count(pass));
    return counts;
}

}  // namespace drawcost
