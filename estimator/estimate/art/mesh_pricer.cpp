#include "estimator/estimate/art/mesh_pricer.h"

#include <mutex>

#include "estimator/estimate/frame/frame_programs.h"
#include "estimator/frame/compose/record_commands.h"
#include "estimator/frame/price/draw/price_draw.h"

namespace drawcost::inline estimates {
namespace {

/// Of a closed mesh, half faces away from any distant camera.
constexpr double facing_share = 0.5;
/// A file is saved at rest, but its targets are there to be animated.
constexpr int usual_morph_targets = 4;

/// For each mesh, the first placement that draws it; null when none does.
std::vector<const Placement*> first_placements(const Scene& scene) {
    std::vector<const Placement*> firsts(scene.meshes.size());
    for (const Placement& placement : scene.placements)
        if (!firsts[placement.mesh]) firsts[placement.mesh] = &placement;
    return firsts;
}

DrawCounts counts_of(const PrimitiveFigures& part, const MeshFigures& model, CullMode cull, const Device& device) {
    const double share = cull == CullMode::none || part.triangles == 0 ? 1 : facing_share;
    DrawCounts counts{
        .calls = part.draws,
        .copies = part.copies,
        .triangles = part.triangles * part.copies,
        .vertices_shaded = part.vertices_shaded[model.reuse_index(reuse_of(device.gpu->pipeline))] * part.copies};
    counts.visible_vertices_shaded = whole(real(counts.vertices_shaded) * share);
    counts.visible_vertices = whole(real(part.vertices_used * part.copies) * share);
    counts.primitives.sample_culled = part.degenerate_triangles * part.copies;
    const std::uint64_t with_area = counts.triangles - counts.primitives.sample_culled;
    counts.primitives.visible = whole(real(with_area) * share);
    counts.primitives.facing_culled = with_area - counts.primitives.visible;

    // A triangle fills half of its box, and the model spans the height of the screen.
    const double height = device.screen.height;
    const double side = std::sqrt(2 * micro_triangle_pixels) * share_of(height, model.micro_triangle_size);
    const auto pixels = static_cast<std::uint32_t>(std::clamp(side, 1.0, height));
    counts.extents.add(pixels, pixels, counts.primitives.visible);
    return counts;
}

void add(GeometryCost& sum, const GeometryCost& part) {
    sum.vertices_shaded += part.vertices_shaded;
    sum.vertex_cycles += part.vertex_cycles;
    sum.clocks += part.clocks;
    sum.read += part.read;
    sum.written += part.written;
}

}  // namespace

class MeshPricer::Programs {
public:
    explicit Programs(const std::vector<const Device*>& devices) {
        for (const Device* device : devices) gpus_.push_back(device->gpu);
    }

    /// For each device. Two threads may both price a new program, which beats one waiting while it holds a lock.
    const std::vector<ProgramCost>& costs(const StageShaders& shaders) {
        std::unique_lock lock(mutex_);
        if (const auto known = costs_.find(shaders); known != costs_.end()) return known->second;
        lock.unlock();
        std::vector<ProgramCost> costs;
        for (std::vector<ProgramCost>& on_gpu : price_programs({&shaders, 1}, gpus_))
            costs.push_back(std::move(on_gpu.front()));
        lock.lock();
        return costs_.try_emplace(shaders, std::move(costs)).first->second;
    }

private:
    std::vector<const Gpu*> gpus_;
    std::mutex mutex_;
    std::map<StageShaders, std::vector<ProgramCost>> costs_;
};

MeshPricer::MeshPricer(std::vector<const Device*> devices)
    : devices_(std::move(devices)), programs_(std::make_unique<Programs>(devices_)) {}

MeshPricer::~MeshPricer() = default;

std::vector<VertexReuse> MeshPricer::reuse() const {
    std::vector<VertexReuse> models;
    models.reserve(devices_.size());
    for (const Device* device : devices_) models.push_back(reuse_of(device->gpu->pipeline));
    return models;
}

Assumption MeshPricer::assumption() {
    return {"mesh-view",
            "device costs are for one draw with the built-in glTF shaders, the model spanning the screen's height, "
            "half of its one-sided triangles facing away, and up to four morph targets in use"};
}

std::vector<DeviceMeshCost> MeshPricer::price(const Scene& scene, const MeshFigures& figures) const {
    std::vector<DeviceMeshCost> costs;
    costs.reserve(devices_.size());
    for (const Device* device : devices_)
        costs.push_back({.device = device, .primitives = std::vector<GeometryCost>(figures.primitives.size())});

    const Frame frame;
    const CommandBuffer commands;
    const RenderPass render_pass;
    const PipelineState state;
    const Pass pass;
    const Draw draw{.settings = {.lights = 0}};
    const std::vector<const Placement*> placements = first_placements(scene);
    for (std::size_t index = 0; index < figures.primitives.size() && !devices_.empty(); ++index) {
        const PrimitiveFigures& part = figures.primitives[index];
        if (part.draws == 0) continue;
        const Placement& placement = *placements[part.mesh];
        const Primitive& primitive = scene.meshes[part.mesh].primitives[part.primitive];
        Shading shading{&pass, &draw, nullptr, &scene.materials[part.material],
                        mesh_features(draw, placement, primitive)};
        shading.mesh.morph_targets =
            std::max(shading.mesh.morph_targets, std::min(static_cast<int>(part.morph_targets), usual_morph_targets));
        std::vector<Assumption> covered_by_ours;
        choose_settings(frame, shading, covered_by_ours);
        const std::vector<ProgramCost>& programs = programs_->costs(shading.settings.shaders);
        const ShaderProgram program = shader_program(shading.settings.shaders, {});
        const DrawCall call{.work = mesh_draw(0, shading.mesh)};

        for (std::size_t target = 0; target < devices_.size(); ++target) {
            const Device& device = *devices_[target];
            const Machine machine(device, device.gpu->pipeline.guesses(Outlook::likely));
            const int tile = machine.pipeline.tile_side;
            const DrawCounts counts = counts_of(part, figures, *shading.settings.cull, device);
            PricedDraw priced;
            price_geometry({commands,
                            machine,
                            {.source = render_pass, .cost = {.tile = {tile, tile}}},
                            {call, state, program, &primitive},
                            programs[target],
                            counts},
                           priced);
            const Counters& counters = priced.counters;
            costs[target].primitives[index] = {counts.vertices_shaded, counters.cores * device.cores,
                                               counters.non_fragment_queue + counters.fragment_queue,
                                               counters.read.geometry, counters.written.geometry};
            add(costs[target].total, costs[target].primitives[index]);
        }
    }
    for (DeviceMeshCost& cost : costs) cost.time = cost.total.clocks / cost.device->max_clock;
    return costs;
}

}  // namespace drawcost::inline estimates
