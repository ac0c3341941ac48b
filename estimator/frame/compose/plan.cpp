#include "estimator/frame/compose/plan.h"

#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <tuple>

#include "base/process/parallel.h"
#include "estimator/frame/compose/conventions.h"
#include "estimator/frame/compose/guesses.h"
#include "estimator/frame/compose/values/bind_values.h"

namespace drawcost::inline frame_model {
namespace {

/// A rotation for each number, spread evenly by an additive sequence, so that every run gives the same frame.
glm::mat4 tumbled(std::uint32_t number) {
    const auto fraction = [number](double step) { return std::fmod((number + 1) * step, 1.0); };
    const auto turn = [](double angle, int from, int to) {
        glm::mat4 rotation(1);
        rotation[from][from] = rotation[to][to] = static_cast<float>(std::cos(angle));
        rotation[from][to] = static_cast<float>(std::sin(angle));
        rotation[to][from] = -rotation[from][to];
        return rotation;
    };
    constexpr double circle = 2 * std::numbers::pi;
    return turn(circle * fraction(0.8191725134), 0, 1) * turn(std::acos(2 * fraction(0.6710436067) - 1), 1, 2) *
           turn(circle * fraction(0.5497004779), 0, 1);
}

std::vector<glm::mat4> copies_of(const SceneDraw& draw, const Box& bounds) {
    const glm::vec3 own_size = bounds.empty() ? glm::vec3(0) : (bounds.max - bounds.min) * draw.scale;
    const glm::vec3 middle = (glm::vec3(draw.grid[0], draw.grid[1], draw.grid[2]) - 1.0F) / 2.0F;
    std::vector<glm::mat4> copies;
    for (std::uint32_t i = 0; i < draw.instances; ++i) {
        const glm::uvec3 cell(i % draw.grid[0], i / draw.grid[0] % draw.grid[1], i / draw.grid[0] / draw.grid[1]);
        glm::mat4 copy = (draw.tumble ? tumbled(i) : glm::mat4(1)) * draw.scale;
        copy[3] = glm::vec4(draw.position + (glm::vec3(cell) - middle) * draw.spacing.value_or(own_size), 1);
        copies.push_back(copy);
    }
    return copies;
}

MeshBuffers buffers_of(const Scene& scene, const Placement& placement, const Primitive& primitive) {
    MeshBuffers mesh{&primitive, is_posed(placement, primitive)
                                     ? FloatView(posed_positions(scene, placement, primitive))
                                     : FloatView<glm::vec3>(primitive.position().view, primitive)};
    for (const Attribute& attribute : primitive.attributes) {
        if (attribute.semantic != Semantic::texcoord || attribute.set >= max_uv_sets) continue;
        const auto set = static_cast<std::size_t>(attribute.set);
        mesh.uv_sets.resize(std::max(mesh.uv_sets.size(), set + 1));
        mesh.uv_sets[set] = FloatView<glm::vec2>(attribute.view, primitive);
    }
    Box box;
    for (std::size_t vertex = primitive.first_vertex(); vertex < primitive.end_vertex(); ++vertex) {
        const glm::vec3 position = mesh.positions[vertex];
        if (std::isfinite(position.x + position.y + position.z)) box.add(position);
    }
    mesh.bounds = primitive.sample && !is_posed(placement, primitive) ? primitive.sample->whole_bounds : box;
    mesh.model = scene.file;
    mesh.name = scene.meshes[placement.mesh].name;
    if (mesh.name.empty()) mesh.name = fmt::format("mesh {}", placement.mesh);
    return mesh;
}

class Planner {
public:
    explicit Planner(const Frame& frame) : frame_(frame), plan_{.frame = &frame, .assumptions = frame.assumptions} {}

    FramePlan plan(const FramePlan* earlier) && {
        for (const Pass& pass : frame_.passes) {
            plan_.passes.emplace_back();
            for (const Draw& draw : pass.draws) {
                if (draw.kind() == DrawKind::scene) {
                    add_scene(pass, draw);
                    continue;
                }
                plan_.passes.back().push_back({&draw, shading_of({.pass = &pass, .draw = &draw})});
                if (is_rasterized(plan_.shadings.back()))
                    check_limits(pass, plan_.passes.back().back(),
                                 static_cast<std::uint64_t>(std::ceil(std::get<ScreenDraw>(draw.content).layers)), 1);
            }
        }
        std::vector<MeshBuffers> meshes(mesh_sources_.size());
        parallel_for(mesh_sources_.size(), [&](std::size_t i) {
            const auto& [scene, placement, primitive] = mesh_sources_[i];
            meshes[i] = buffers_of(*scene, *placement, *primitive);
        });
        plan_.meshes = std::make_shared<const std::vector<MeshBuffers>>(std::move(meshes));
        lay_out();
        note_view_guesses(plan_);
        choose_conventions(plan_);
        for (const FrameScene& scene : frame_.scenes)
            for (const Light& light : scene.scene.lights)
                if (light.kind != LightKind::directional) plan_.lights.push_back(&light);
        binding::bind_values(plan_, earlier);
        note_missing_attributes(plan_);
        return std::move(plan_);
    }

private:
    void assume(const char* kind, const char* message, const SourceLocation& where) {
        note_once(plan_.assumptions, {kind, message, where});
    }

    std::size_t shading_of(Shading shading) {
        const auto [known, added] =
            shadings_.try_emplace({shading.draw, shading.material, shading.mesh}, plan_.shadings.size());
        if (!added) return known->second;
        choose_settings(frame_, shading, plan_.assumptions);
        const auto [program, is_new] = programs_.try_emplace(shading.settings.shaders, plan_.programs.size());
        if (is_new) plan_.programs.push_back(shading.settings.shaders);
        shading.program = program->second;
        plan_.shadings.push_back(std::move(shading));
        return known->second;
    }

    std::size_t mesh_of(const Scene& scene, const Placement& placement, const Primitive& primitive) {
        const Placement* pose = is_posed(placement, primitive) ? &placement : nullptr;
        const auto [known, added] = meshes_.try_emplace({&primitive, pose}, mesh_sources_.size());
        if (added) mesh_sources_.emplace_back(&scene, &placement, &primitive);
        return known->second;
    }

    void add_scene(const Pass& pass, const Draw& draw) {
        const Scene& scene = frame_.scenes[draw.scene().scene].scene;
        wanted_.clear();
        for (const Material& material : scene.materials)
            wanted_.push_back(draw.scene().materials == MaterialSet::all ||
                              is_transparent(frame_, material) == (draw.scene().materials == MaterialSet::transparent));
        for (const Placement& placement : scene.placements)
            add_placement(pass, {.draw = &draw, .placement = &placement, .lod_chain = placement.lod_chain});
        for (std::uint32_t index = 0; index < scene.lod_chains.size(); ++index) {
            const LodChain& chain = scene.lod_chains[index];
            if (draw.scene().lod_distances.empty() && chain.min_coverage.empty()) {
                assume("lod", "meshes with levels of detail are drawn in full; set 'lod_distances' in a frame file",
                       {scene.file});
                continue;
            }
            for (std::size_t level = 0; level < chain.coarser.size(); ++level)
                for (const Placement& placement : chain.coarser[level])
                    add_placement(pass, {.draw = &draw, .placement = &placement, .lod_chain = index, .lod = level + 1});
        }
        if (!draw.scene().lod_distances.empty() && scene.lod_chains.empty())
            assume("lod", "'lod_distances' changes nothing, since the scene has no levels of detail", draw.where);
    }

    void add_placement(const Pass& pass, Batch batch) {
        const FrameScene& scene = frame_.scenes[batch.draw->scene().scene];
        const Placement& placement = *batch.placement;
        const std::vector<Primitive>& primitives = scene.scene.meshes[placement.mesh].primitives;
        for (batch.primitive = 0; batch.primitive < primitives.size(); ++batch.primitive) {
            const Primitive& primitive = primitives[batch.primitive];
            if (!wanted_[primitive.material]) continue;
            check_limits(
                pass, batch, (placement.is_alternative ? 0 : placement.copies()) * batch.draw->scene().instances,
                primitive.topology < Topology::triangles ? primitive.element_count() : primitive.triangle_count());
            batch.shading = shading_of({.pass = &pass,
                                        .draw = batch.draw,
                                        .scene = &scene,
                                        .material = &scene.scene.materials[primitive.material],
                                        .mesh = mesh_features(*batch.draw, placement, primitive)});
            batch.mesh = mesh_of(scene.scene, placement, primitive);
            plan_.passes.back().push_back(batch);
        }
    }

    void check_limits(const Pass& pass, const Batch& batch, std::uint64_t copies, std::uint64_t triangles) {
        const auto refuse_over = [&](std::uint64_t count, std::uint64_t limit, const char* what) {
            if (count > limit)
                throw InputError(batch.draw->where, fmt::format("the frame draws over {} {}, which is the limit",
                                                                with_commas(limit), what));
        };
        copies *= static_cast<std::uint64_t>(view_count(frame_, pass));
        refuse_over(objects_[batch.lod] += copies, max_frame_objects, "objects");
        refuse_over(triangles_[batch.lod] += copies * triangles, max_frame_triangles, "triangles");
    }

    /// Its scene is in pixels, and no part of the world.
    [[nodiscard]] bool is_interface(const Draw& draw) const {
        return std::ranges::any_of(frame_.passes, [&](const Pass& pass) {
            return pass.kind == PassKind::ui && pass.camera && !pass.draws.empty() && &draw == &pass.draws.front();
        });
    }

    /// Every draw of a scene places it by the same box, whichever of its materials it draws.
    void lay_out() {
        std::vector<Box> scene_bounds(frame_.scenes.size());
        std::vector<std::vector<Box>> lod_bounds;
        lod_bounds.reserve(frame_.scenes.size());
        for (const FrameScene& scene : frame_.scenes) lod_bounds.emplace_back(scene.scene.lod_chains.size());
        for (const std::vector<Batch>& batches : plan_.passes) {
            for (const Batch& batch : batches) {
                if (!batch.placement) continue;
                plan_.layouts[batch.draw];
                for (std::size_t copy = 0; batch.lod == 0 && copy < batch.placement->copies(); ++copy) {
                    const Box box = transformed((*plan_.meshes)[batch.mesh].bounds, batch.placement->transform(copy));
                    scene_bounds[batch.draw->scene().scene].add(box);
                    if (batch.lod_chain) lod_bounds[batch.draw->scene().scene][*batch.lod_chain].add(box);
                }
            }
        }
        for (auto& [draw, layout] : plan_.layouts) {
            const Box& bounds = scene_bounds[draw->scene().scene];
            layout = {copies_of(draw->scene(), bounds), lod_bounds[draw->scene().scene]};
            if (is_interface(*draw)) continue;
            for (const glm::mat4& copy : layout.copies) plan_.bounds.add(transformed(bounds, copy));
        }
    }

    const Frame& frame_;
    FramePlan plan_;
    std::vector<bool> wanted_;  ///< By material, for the draw at hand.
    std::map<std::tuple<const Draw*, const Material*, MeshFeatures>, std::size_t> shadings_;
    std::map<StageShaders, std::size_t> programs_;
    std::map<std::pair<const Primitive*, const Placement*>, std::size_t> meshes_;
    std::vector<std::tuple<const Scene*, const Placement*, const Primitive*>> mesh_sources_;
    std::map<std::size_t, std::uint64_t> objects_;  ///< By level of detail, since a view may choose any.
    std::map<std::size_t, std::uint64_t> triangles_;
};

}  // namespace

MeshFeatures mesh_features(const Draw& draw, const Placement& placement, const Primitive& primitive) {
    MeshFeatures features{.colors = primitive.find(Semantic::color) != nullptr,
                          .skinned = placement.skin && primitive.find(Semantic::joints) != nullptr,
                          .instanced = !placement.instances.empty() || draw.scene().instances > 1};
    for (int set = 0; set < max_uv_sets; ++set)
        if (primitive.find(Semantic::texcoord, set)) features.uv_sets |= 1U << static_cast<unsigned>(set);
    for (std::size_t i = 0; i < std::min(primitive.targets.size(), placement.morph_weights.size()); ++i)
        if (placement.morph_weights[i] != 0)
            features.morph_targets = std::min(features.morph_targets + 1, max_morph_targets);
    return features;
}

FramePlan plan_frame(const Frame& frame, const FramePlan* earlier) { return Planner(frame).plan(earlier); }

bool is_rasterized(const Shading& shading) {
    if (const auto* screen = std::get_if<ScreenDraw>(&shading.draw->content))
        return screen->coverage >= 1 &&
               (shading.settings.depth_test != CompareOp::always || shading.settings.stencil.has_value());
    return shading.draw->kind() == DrawKind::scene;
}

int view_count(const Frame& frame, const Pass& pass) {
    if (pass.kind == PassKind::shadow) return pass.cascades;
    return frame.stereo == Stereo::off || pass.targets.empty() ? 1 : 2;
}

Box transformed(const Box& box, const glm::mat4& transform) {
    Box result;
    if (box.empty()) return result;
    for (unsigned corner = 0; corner < 8; ++corner) {
        const glm::vec3 point(transform * glm::vec4(corner_of(box, corner), 1));
        if (std::isfinite(point.x + point.y + point.z)) result.add(point);
    }
    return result;
}

}  // namespace drawcost::inline frame_model
