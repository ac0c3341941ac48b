#include "estimator/frame/compose/submission.h"

#include <cassert>
#include <glm/geometric.hpp>
#include <numbers>
#include <tuple>

#include "estimator/frame/compose/engine_views.h"
#include "estimator/frame/compose/values/draw_arguments.h"
#include "estimator/frame/compose/values/program_values.h"
#include "estimator/frame/compose/views.h"

namespace drawcost::inline frame_model {
namespace {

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

/// A vertex shader with no uniforms takes its mesh in clip space, where Vulkan's y runs down. Its engine must then
/// count the other winding as the front.
bool draws_mesh_upside_down(const FramePlan& plan, const Shading& shading) {
    const binding::StageValues& vertex = shading.values->of(Stage::vertex);
    return shading.values->moves_vertices && plan.conventions.first_row_at_top && !vertex.habits.has_y_up &&
           vertex.buffers.empty() && vertex.instance_inputs.empty() && vertex.custom_attributes.empty() &&
           vertex.interface->images.empty();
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

struct SortedInstance {
    std::size_t draw = 0;  ///< The first batch of its Draw.
    int queue = 0;
    float batch_depth = 0;
    float depth = 0;
    std::size_t serial = 0;
    Instance instance;
};

class Submitter {
public:
    Submitter(const FramePlan& plan, const CommandBuffer& commands, const glm::dmat4& clip_from_world,
              const Camera& view, Planes casters)
        : casters_(std::move(casters)),
          plan_(plan),
          commands_(commands),
          clip_from_world_(clip_from_world),
          view_(view),
          aspect_(aspect_of(commands.resolution)) {}

    InstanceBuffer submit(std::span<const Batch> batches) && {
        result_.outside.resize(batches.size());
        std::uint64_t most_instances = 0;
        for (const Batch& batch : batches)
            if (batch.placement)
                most_instances += plan_.layouts.at(batch.draw).copies.size() * batch.placement->copies();
        sorted_.reserve(std::min(most_instances, max_frame_objects));  // Only one level of detail is drawn.
        std::size_t draw = 0;
        for (std::uint32_t index = 0; index < batches.size(); ++index) {
            const Batch& batch = batches[index];
            if (batch.draw != batches[draw].draw) draw = index;
            const SortedInstance common{.draw = draw, .instance = {.draw = index}};
            if (batch.placement && !is_drawn_by_engine(*batch.placement)) continue;
            if (batch.placement)
                add_copies(batch, common);
            else if (is_rasterized(plan_.shadings[batch.shading]))
                add_sky(batch, common);
        }
        const auto key = [](const SortedInstance& s) {
            return std::tie(s.draw, s.queue, s.batch_depth, s.instance.draw, s.depth, s.serial);
        };
        if (!std::ranges::is_sorted(sorted_, {}, key)) std::ranges::sort(sorted_, {}, key);
        result_.instances.reserve(sorted_.size());
        for (const SortedInstance& sorted : sorted_) result_.instances.push_back(sorted.instance);
        return std::move(result_);
    }

private:
    [[nodiscard]] bool is_drawn_by_engine(const Placement& placement) const {
        if (!std::ranges::all_of(placement.ranges, [&](const ViewRange& range) {
                return is_in_range(range, view_, commands_.resolution);
            }))
            return false;
        if (placement.bounds.empty()) return true;
        return casters_.empty() ? !is_outside(placement.bounds, glm::mat4(clip_from_world_))
                                : is_within(placement.bounds, casters_);
    }

    void add_sky(const Batch& batch, const SortedInstance& sky) {
        const double layers = std::ceil(std::get<ScreenDraw>(batch.draw->content).layers);
        sorted_.insert(sorted_.end(), static_cast<std::size_t>(layers), sky);
    }

    [[nodiscard]] bool is_chosen_level(const Batch& batch, const SceneLayout& layout, const glm::mat4& copy) const {
        if (!batch.lod_chain) return true;
        const LodChain& chain = plan_.shadings[batch.shading].scene->scene.lod_chains[*batch.lod_chain];
        return batch.lod == level_of_detail(batch.draw->scene(), chain,
                                            transformed(layout.lod_bounds[*batch.lod_chain], copy), view_, aspect_);
    }

    void add_copies(const Batch& batch, SortedInstance sorted) {
        const Shading& shading = plan_.shadings[batch.shading];
        const SceneLayout& layout = plan_.layouts.at(batch.draw);
        const DrawOrder order = batch.draw->order;
        const Box& bounds = (*plan_.meshes)[batch.mesh].bounds;
        float direction = order == DrawOrder::as_stored ? 0 : 1;
        if (order == DrawOrder::back_to_front || *shading.settings.blend) direction = -direction;
        if (order != DrawOrder::as_stored)
            sorted.queue =
                *shading.settings.blend ? 2 : static_cast<int>(commands_.programs[shading.program].traits.discards);

        const std::size_t first = sorted_.size();
        const std::size_t copies = batch.placement->copies();
        for (std::size_t index = 0; index < layout.copies.size(); ++index) {
            const glm::mat4& copy = layout.copies[index];
            if (!is_chosen_level(batch, layout, copy)) continue;
            for (std::size_t instance = 0; instance < copies; ++instance) {
                sorted.instance.key = static_cast<std::uint32_t>(index * copies + instance);
                sorted.instance.index = shading.values->has_model_array ? 0 : sorted.instance.key;
                add_copy(shading, bounds, copy * batch.placement->transform(instance), direction, sorted);
            }
        }
        const std::span<SortedInstance> added = std::span(sorted_).subspan(first);
        if (added.empty()) return;
        const float leading = std::ranges::min(added, {}, &SortedInstance::depth).depth;
        for (SortedInstance& instance : added) instance.batch_depth = leading;
    }

    void add_copy(const Shading& shading, const Box& bounds, const glm::mat4& world, float direction,
                  SortedInstance sorted) {
        const SceneDraw& draw = shading.draw->scene();
        Instance& instance = sorted.instance;
        const glm::vec4 centre(centre_of(bounds), 1);
        if (draw.draw_distance &&
            glm::distance(glm::vec3(world * centre), glm::vec3(view_.world[3])) > *draw.draw_distance)
            return;
        instance.to_clip = clip_from_world_ * glm::dmat4(world);
        instance.clockwise = is_mirrored(world) != draws_mesh_upside_down(plan_, shading);
        const bool outside = is_outside(bounds, instance.to_clip);
        if (outside && draw.cull_objects) return;
        if (outside && !shading.values->moves_vertices) {
            ++result_.outside[instance.draw];
            return;
        }
        const float depth = direction * (instance.to_clip * centre).z;
        sorted.depth = std::isnan(depth) ? 0 : depth;
        sorted.serial = sorted_.size();
        sorted_.push_back(sorted);
    }

    Planes casters_;  ///< Around what an engine draws into this cascade; empty for any other view.
    const FramePlan& plan_;
    const CommandBuffer& commands_;
    glm::dmat4 clip_from_world_;
    const Camera& view_;
    double aspect_;
    std::vector<SortedInstance> sorted_;
    InstanceBuffer result_;
};

}  // namespace

DrawList submit_view(const FramePlan& plan, const std::shared_ptr<const CommandBuffer>& commands, const Camera& view) {
    assert(commands->passes.size() == plan.passes.size());
    const double view_aspect = aspect_of(commands->resolution);
    std::vector<std::vector<InstanceBuffer>> instances(plan.passes.size());
    for (std::size_t index = 0; index < plan.passes.size(); ++index) {
        const Pass& pass = plan.frame->passes[index];
        // A target of another shape than the screen is stretched over it, but a shadow map is not.
        const double aspect = pass.kind == PassKind::shadow ? aspect_of(commands->passes[index].size) : view_aspect;
        for (const Camera& camera : pass_cameras(plan, pass, view, view_aspect)) {
            Planes casters = caster_planes(plan, pass, view, view_aspect, instances[index].size());
            instances[index].push_back(
                Submitter(plan, *commands, clip_from_world(camera, aspect), view, std::move(casters))
                    .submit(plan.passes[index]));
            instances[index].back().values = binding::view_values(plan, commands, {index, camera, aspect, view});
        }
    }
    return {commands, std::move(instances)};
}

std::uint64_t unculled_instances(const DrawList& list) {
    const CommandBuffer& commands = *list.commands();
    std::uint64_t count = 0;
    for (std::size_t pass = 0; pass < commands.passes.size(); ++pass) {
        for (const InstanceBuffer& view : list.instances(pass)) {
            for (const Instance& instance : view.instances) {
                const DrawCall& call = commands.passes[pass].draws[instance.draw];
                const auto* draw = call.as<MeshDraw>();
                if (draw != nullptr && !commands.bound(call).program.has_generic_vertex_stage &&
                    is_outside((*commands.meshes)[draw->mesh].bounds, instance.to_clip))
                    ++count;
            }
        }
    }
    return count;
}

}  // namespace drawcost::inline frame_model
