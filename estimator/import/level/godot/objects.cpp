#include "estimator/import/level/godot/objects.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <fmt/format.h>

namespace drawcost::godot {
namespace {

constexpr std::string_view usual_type = "StandardMaterial3D";

class Placer {
public:
    Placer(const Context& context, const Lighting& lighting, bool has_prepass)
        : context_(context),
          builder_(context.builder),
          lighting_(lighting),
          lists_{builder_.add_scene(), builder_.add_scene()},
          lod_pixels_(context.settings["rendering/mesh_lod/lod_change/threshold_pixels"].real(1)) {
        if (has_prepass) lists_.prepass = builder_.add_scene();
    }

    void add(const Object& object) {
        const Node& node = *object.node;
        lists_.skinned_vertices += object.mesh->skinned_vertices;
        const std::vector<Reach> reaches = lighting_.reach_of(object);
        for (std::size_t i = 0; i < object.mesh->surfaces.size(); ++i) {
            const Surface& surface = object.mesh->surfaces[i];
            Asset material = context_.library.find(node["material_override"]);
            if (!material) material = context_.library.find(node[fmt::format("surface_material_override/{}", i)]);
            if (!material)
                material = context_.library.find(node.type == "CSGMesh3D" && node["material"] ? node["material"]
                                                                                              : surface.material);
            add_passes(object, surface, material, reaches);
            if (const Asset overlay = context_.library.find(node["material_overlay"]))
                add_passes(object, surface, overlay, reaches);
        }
    }

    /// Godot sorts what is opaque by its material, and not by its distance.
    ObjectLists finish() {
        Scene& seen = builder_.frame.scenes[lists_.seen].scene;
        std::ranges::stable_sort(seen.placements, {}, [&](const Placement& placement) {
            return seen.meshes[placement.mesh].primitives.front().material;
        });
        return lists_;
    }

private:
    void add_passes(const Object& object, const Surface& surface, Asset material, const std::vector<Reach>& reaches) {
        constexpr int most_passes = 16;
        for (int pass = 0; pass < most_passes && (pass == 0 || material); ++pass) {
            const Modules& plain = context_.materials.modules(material, usual_type, lighting_.defines(reaches.front()));
            const bool is_lit = !has_mode(plain, "unshaded");
            for (const Reach& reach : reaches)
                if (object.is_seen && (is_lit || !reach.is_additive))
                    place(lists_.seen, object, surface, seen_material(material, is_lit ? reach : Reach(), plain));
            const bool is_solid = plain.back()->render_state->blend == "Off" || has_mode(plain, "depth_prepass_alpha");
            if (is_solid && object.casts_shadow && lighting_.shadowed_sun() != nullptr)
                place(lists_.casters, object, surface, depth_material(lists_.casters, material, plain));
            if (is_solid && object.is_seen && lists_.prepass)
                place(*lists_.prepass, object, surface, depth_material(*lists_.prepass, material, plain));
            material = context_.library.find(material["next_pass"]);
        }
    }

    std::uint32_t seen_material(const Asset& material, const Reach& reach, const Modules& plain) {
        const auto [known, is_new] = seen_.try_emplace({material.resource, reach});
        if (!is_new) return known->second;
        DrawSettings settings = context_.materials.settings(
            material,
            reach.is_additive ? context_.materials.modules(material, usual_type, lighting_.defines(reach)) : plain);
        lighting_.give_values(reach, settings);
        if (reach.is_additive) {
            settings.blend = true;
            settings.blend_equations = {{{BlendFactor::one, BlendFactor::one}, {BlendFactor::zero, BlendFactor::one}}};
            settings.depth_write = false;
        }
        return known->second = builder_.add_material(lists_.seen, material ? material.name() : "default material",
                                                     std::move(settings), material.where());
    }

    /// Materials that neither move vertices nor cut holes share the plainest shader there is.
    std::uint32_t depth_material(std::size_t list, const Asset& material, const Modules& plain) {
        const bool cuts = has_mode(plain, "discard") || has_mode(plain, "ALPHA_SCISSOR_THRESHOLD") ||
                          has_mode(plain, "ALPHA_HASH_SCALE") || has_mode(plain, "depth_prepass_alpha");
        const bool is_own = cuts || has_mode(plain, "VERTEX");
        const std::optional<CullMode> cull = settings_of(plain).cull;
        const auto [known, is_new] = depth_.try_emplace({list, is_own ? material.resource : nullptr, cull});
        if (!is_new) return known->second;
        DrawSettings settings{.cull = cull};
        if (is_own)
            settings = context_.materials.settings(
                material, context_.materials.modules(
                              material, usual_type, {"DRAWCOST_SHADOW_PASS", "DRAWCOST_TONEMAP=0", "DRAWCOST_SUNS=0"}));
        if (!cuts) settings.shaders.at(static_cast<std::size_t>(Stage::fragment)) = {};
        // The pre-pass has another vertex shader, whose depths may differ in the last bits.
        if (list != lists_.casters) settings.depth_bias = {16, 1};
        settings.blend = false;
        settings.depth_write = true;
        return known->second = builder_.add_material(list, is_own ? material.name() + " (depth)" : "depth only",
                                                     std::move(settings), material.where(),
                                                     {list == lists_.casters ? shadow_pass_name : prepass_name});
    }

    /// Godot takes the coarsest level whose error is under so many pixels.
    void place(std::size_t list, const Object& object, const Surface& surface, std::uint32_t material) {
        float per_error = largest_scale(object.world) * (*object.node)["lod_bias"].real(1) / lod_pixels_;
        // For shadows it counts the distance even under an orthographic camera.
        if (const Camera& camera = builder_.frame.cameras.front(); camera.orthographic && list == lists_.casters) {
            const glm::vec3 eye(camera.world[3]);
            per_error /=
                std::max(glm::distance(eye, glm::min(glm::max(eye, object.bounds.min), object.bounds.max)), 0.001F);
        }
        const std::size_t count = lod_pixels_ > 0 ? surface.levels.size() : 1;
        for (std::size_t i = 0; i < count; ++i) {
            Placement placement{.name = object.node->path(),
                                .world = object.world,
                                .instances = object.copies,
                                .bounds = object.bounds,
                                .ranges = object.ranges,
                                .is_alternative = i > 0};
            if (count > 1)
                placement.ranges.push_back({ViewRange::Measure::pixel_size, object.bounds,
                                            surface.levels[i].error * per_error,
                                            i + 1 < count ? surface.levels[i + 1].error * per_error : ViewRange().to});
            builder_.place(list, list == lists_.seen ? surface.levels[i].primitive : surface.levels[i].for_shadows,
                           object.mesh->name, material, std::move(placement));
        }
    }

    const Context& context_;
    FrameBuilder& builder_;
    const Lighting& lighting_;
    ObjectLists lists_;
    float lod_pixels_;
    std::map<std::pair<const Resource*, Reach>, std::uint32_t> seen_;
    std::map<std::tuple<std::size_t, const Resource*, std::optional<CullMode>>, std::uint32_t> depth_;
};

}  // namespace

ObjectLists place_objects(const Context& context, const World& world, const Lighting& lighting, bool has_prepass) {
    Placer placer(context, lighting, has_prepass);
    for (const Object& object : world.objects) placer.add(object);
    return placer.finish();
}

}  // namespace drawcost::godot
