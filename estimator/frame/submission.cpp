#include "estimator/frame/submission.h"

#include <glm/geometric.hpp>
#include <numbers>
#include <tuple>

namespace drawcost {
namespace {

/// One triangle over the whole view, on the far plane, as a sky is drawn.
const raster::RasterMesh& far_triangle() {
    static const Primitive primitive{.vertex_count = 3};
    static const raster::RasterMesh mesh = [] {
        raster::RasterMesh made;
        made.primitive = &primitive;
        made.positions = raster::FloatView<glm::vec3>({{-1.1F, -1.1F, 1}, {3.3F, -1.1F, 1}, {-1.1F, 3.3F, 1}});
        return made;
    }();
    return mesh;
}

glm::vec3 centre_of(const Box& box) { return box.empty() ? glm::vec3(0) : (box.min + box.max) / 2.0F; }

bool is_outside(const Box& box, const glm::mat4& to_clip) {
    if (box.empty()) return true;
    unsigned outside = ~0U;
    for (unsigned corner = 0; corner < 8 && outside != 0; ++corner) {
        const glm::vec4 p = to_clip * glm::vec4(corner_of(box, corner), 1);
        unsigned planes = 0;
        for (const bool beyond : {(p.x < -p.w), (p.x > p.w), (p.y < -p.w), (p.y > p.w), (p.z < 0), (p.z > p.w)})
            planes = planes << 1U | (beyond ? 1U : 0U);
        outside &= planes;
    }
    return outside != 0;
}

bool is_mirrored(const glm::mat4& m) {
    return glm::dot(glm::cross(glm::vec3(m[0]), glm::vec3(m[1])), glm::vec3(m[2])) < 0;
}

/// By the draw's distances, or else by the share of the screen that the file gives each level.
std::size_t level_of_detail(const SceneDraw& draw, const LodChain& chain, const Box& bounds, const Camera& view,
                            double aspect) {
    const double distance = glm::distance(centre_of(bounds), glm::vec3(view.world[3]));
    if (!draw.lod_distances.empty()) {
        const auto passed = std::ranges::count_if(draw.lod_distances, [&](double start) { return distance >= start; });
        return std::min(static_cast<std::size_t>(passed), chain.coarser.size());
    }
    const double half_height = view.orthographic ? view.half_height : distance * std::tan(view.vertical_fov / 2.0);
    const double radius = glm::distance(bounds.min, bounds.max) / 2;
    const double coverage = std::numbers::pi * radius * radius / (4 * half_height * half_height * aspect);
    // Under the last level's share, nothing is drawn.
    return static_cast<std::size_t>(
        std::ranges::count_if(chain.min_coverage, [&](double least) { return coverage < least; }));
}

struct SortedItem {
    std::size_t draw = 0;  ///< The first batch of its Draw.
    int queue = 0;
    float batch_depth = 0;
    float depth = 0;
    std::size_t serial = 0;
    raster::Item item;
};

class Submitter {
public:
    Submitter(const FramePlan& plan, const glm::dmat4& clip_from_world, const Camera& view, double aspect)
        : plan_(plan), clip_from_world_(clip_from_world), view_(view), aspect_(aspect) {}

    Submission submit(std::span<const Batch> batches) && {
        result_.copies.resize(batches.size());
        result_.outside.resize(batches.size());
        std::uint64_t most_items = 0;
        for (const Batch& batch : batches)
            if (batch.placement) most_items += plan_.layouts.at(batch.draw).copies.size() * batch.placement->copies();
        sorted_.reserve(std::min(most_items, max_frame_objects));  // Only one level of detail is drawn.
        std::size_t draw = 0;
        for (std::uint32_t index = 0; index < batches.size(); ++index) {
            const Batch& batch = batches[index];
            if (batch.draw != batches[draw].draw) draw = index;
            const SortedItem common{.draw = draw,
                                    .item = {.style = static_cast<std::uint32_t>(batch.shading), .draw = index}};
            if (batch.placement)
                add_copies(batch, common);
            else if (is_rasterized(plan_.shadings[batch.shading]))
                add_sky(batch, common);
        }
        const auto key = [](const SortedItem& s) {
            return std::tie(s.draw, s.queue, s.batch_depth, s.item.draw, s.depth, s.serial);
        };
        if (!std::ranges::is_sorted(sorted_, {}, key)) std::ranges::sort(sorted_, {}, key);
        result_.items.reserve(sorted_.size());
        for (const SortedItem& sorted : sorted_) result_.items.push_back(sorted.item);
        return std::move(result_);
    }

private:
    void add_sky(const Batch& batch, SortedItem sky) {
        sky.item.mesh = &far_triangle();
        result_.copies[sky.item.draw] = whole(std::ceil(batch.draw->numbers.layers));
        sorted_.insert(sorted_.end(), result_.copies[sky.item.draw], sky);
    }

    [[nodiscard]] bool is_chosen_level(const Batch& batch, const SceneLayout& layout, const glm::mat4& copy) const {
        if (!batch.lod_chain) return true;
        const LodChain& chain = plan_.shadings[batch.shading].scene->scene.lod_chains[*batch.lod_chain];
        return batch.lod == level_of_detail(batch.draw->scene, chain,
                                            transformed(layout.lod_bounds[*batch.lod_chain], copy), view_, aspect_);
    }

    void add_copies(const Batch& batch, SortedItem sorted) {
        const Shading& shading = plan_.shadings[batch.shading];
        const SceneLayout& layout = plan_.layouts.at(batch.draw);
        const DrawOrder order = batch.draw->order;
        sorted.item.mesh = &plan_.meshes[batch.mesh];
        float direction = order == DrawOrder::as_stored ? 0 : 1;
        if (order == DrawOrder::back_to_front || *shading.look.blend) direction = -direction;
        if (order != DrawOrder::as_stored)
            sorted.queue = *shading.look.blend ? 2 : static_cast<int>(shading.traits.discards);

        const std::size_t first = sorted_.size();
        for (const glm::mat4& copy : layout.copies) {
            if (!is_chosen_level(batch, layout, copy)) continue;
            for (std::size_t instance = 0; instance < batch.placement->copies(); ++instance)
                add_copy(batch.draw->scene, copy * batch.placement->transform(instance), direction, sorted);
        }
        const std::span<SortedItem> added = std::span(sorted_).subspan(first);
        if (added.empty()) return;
        const float leading = std::ranges::min(added, {}, &SortedItem::depth).depth;
        for (SortedItem& item : added) item.batch_depth = leading;
    }

    void add_copy(const SceneDraw& draw, const glm::mat4& world, float direction, SortedItem sorted) {
        raster::Item& item = sorted.item;
        const glm::vec4 centre(centre_of(item.mesh->bounds), 1);
        if (draw.draw_distance &&
            glm::distance(glm::vec3(world * centre), glm::vec3(view_.world[3])) > *draw.draw_distance)
            return;
        item.to_clip = clip_from_world_ * glm::dmat4(world);
        item.mirrored = is_mirrored(world);
        const bool outside = is_outside(item.mesh->bounds, item.to_clip);
        if (outside && draw.cull_objects) return;
        ++result_.copies[item.draw];
        if (outside) {
            ++result_.outside[item.draw];
            return;
        }
        const float depth = direction * (item.to_clip * centre).z;
        sorted.depth = std::isnan(depth) ? 0 : depth;
        sorted.serial = sorted_.size();
        sorted_.push_back(sorted);
    }

    const FramePlan& plan_;
    const glm::dmat4& clip_from_world_;
    const Camera& view_;
    double aspect_;
    std::vector<SortedItem> sorted_;
    Submission result_;
};

}  // namespace

Submission submit(const FramePlan& plan, std::span<const Batch> batches, const glm::dmat4& clip_from_world,
                  const Camera& view, double view_aspect) {
    return Submitter(plan, clip_from_world, view, view_aspect).submit(batches);
}

}  // namespace drawcost
