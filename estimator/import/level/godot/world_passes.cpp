// The passes are those of Godot 4.6, as captures of it show them.
#include "estimator/import/level/godot/world_passes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/text/names.h"
#include "estimator/import/level/godot/objects.h"

namespace drawcost::godot {
namespace {

Camera camera_of(const Placed& placed, Resolution viewport) {
    const Node& node = *placed.node;
    // A camera that keeps its width gives its angle or size across.
    const float across = node["keep_aspect"].integer(1) == 0
                             ? static_cast<float>(viewport.height) / static_cast<float>(viewport.width)
                             : 1;
    const float near = std::max(node["near"].real(0.05F), 0.0001F);
    return {.name = node.name,
            .world = placed.world,
            .orthographic = node["projection"].integer() == 1,
            .vertical_fov =
                2 * std::atan(across * std::tan(glm::radians(std::clamp(node["fov"].real(75), 1.0F, 179.0F)) / 2)),
            .half_height = across * std::max(node["size"].real(1), 0.001F) / 2,
            .near_plane = near,
            .far_plane = std::max(node["far"].real(4000), 2 * near)};
}

/// The last that says it is current, or else the first.
const Placed* chosen_camera(const World& world, const std::string& wanted, const std::string& file) {
    if (!wanted.empty()) {
        std::vector<std::string_view> names;
        names.reserve(world.cameras.size());
        for (const Placed& camera : world.cameras) names.push_back(camera.node->name);
        return &world.cameras[index_of_name("camera", wanted, names, {file})];
    }
    const Placed* chosen = world.cameras.empty() ? nullptr : &world.cameras.front();
    for (const Placed& camera : world.cameras)
        if ((*camera.node)["current"].flag()) chosen = &camera;
    return chosen;
}

class Renderer {
public:
    Renderer(const Context& context, const World& world, const Asset& environment, std::size_t viewport)
        : context_(context),
          builder_(context.builder),
          settings_(context.settings),
          world_(world),
          environment_(environment),
          lighting_(context, world, environment),
          viewport_(viewport),
          scale_(std::clamp(settings_["rendering/scaling_3d/scale"].number(1), 0.1, 4.0)),
          samples_(1 << std::clamp(settings_["rendering/anti_aliasing/quality/msaa_3d"].integer(), 0, 3)),
          has_glow_(environment["glow_enabled"].flag()) {}

    void add_passes() {
        const std::size_t first_material = builder_.frame.materials.size();
        if (lighting_.shadowed_sun()) lighting_.shadow_map = builder_.add_attachment("shadow map", "d16");
        // On the GPUs of phones, Godot leaves out the depth pre-pass.
        const ObjectLists lists = place_objects(context_, world_, lighting_,
                                                context_.is_compatibility() && !settings_.is_mobile() &&
                                                    settings_["rendering/driver/depth_prepass/enable"].flag(true));
        builder_.add_skinning(lists.skinned_vertices);
        add_particles();
        if (lighting_.shadow_map) add_shadows(lists.casters);
        if (std::ranges::any_of(world_.lights,
                                [](const Placed& light) { return (*light.node)["shadow_enabled"].flag(); }))
            builder_.assume("cached-shadows",
                            "the shadow maps of omni and spot lights are read and not drawn again, as when nothing in "
                            "their range moves");

        std::optional<std::size_t> screen_copy;
        std::optional<std::size_t> depth_copy;
        const auto copy = [&](std::optional<std::size_t>& made, const char* name, const char* format) {
            if (!made) made = add_target(name, format, 1);
            builder_.attachment(*made).compression = context_.is_compatibility();
            return *made;
        };
        context_.bind_hinted(first_material, "hint_screen_texture",
                             [&] { return copy(screen_copy, "screen copy", "rgb10a2"); });
        context_.bind_hinted(first_material, "hint_depth_texture", [&] {
            return copy(depth_copy, "depth copy", context_.is_compatibility() ? "d24s8" : "r32f");
        });
        add_scene_passes(lists, screen_copy, depth_copy);
        if (color_ != viewport_) add_tone_mapping();
    }

private:
    std::size_t add_target(std::string name, const char* format, double scale, int samples = 1) {
        return context_.add_target(std::move(name), format, scale * scale_, samples);
    }

    [[nodiscard]] bool has_occlusion() const {
        return context_.is_compatibility() && environment_["ssao_enabled"].flag();
    }
    [[nodiscard]] bool has_effects() const {
        return has_glow_ || has_occlusion() || environment_["adjustment_enabled"].flag();
    }

    void add_particles() {
        if (world_.particles.empty()) return;
        std::vector<Draw> draws;
        for (const Node* node : world_.particles) {
            const Asset material = context_.library.find((*node)["process_material"]);
            const auto count = static_cast<std::uint64_t>(std::clamp((*node)["amount"].integer(8), 1, 1 << 24));
            constexpr Bytes particle_size{192};
            draws.push_back(
                {node->path(), node->where,
                 context_.materials.settings(material, context_.materials.modules(material, "ParticleProcessMaterial",
                                                                                  lighting_.scene_defines())),
                 DrawOrder::as_stored,
                 DispatchDraw{DispatchDraw::Extent{count, 1, 1}, {}, particle_size * count, particle_size * count}});
        }
        if (!context_.is_compatibility()) {
            builder_.add_pass("particles", PassKind::compute, {}).draws = std::move(draws);
            return;
        }
        // OpenGL moves each system's particles in one pass, and copies them for drawing in another.
        for (const Draw& draw : draws)
            for (const char* step : {"particles of ", "copy of "})
                builder_.add_pass(step + draw.name, PassKind::compute, {}).draws = {draw};
    }

    void add_shadows(std::size_t casters) {
        const std::string size_key = "rendering/lights_and_shadows/directional_shadow/size";
        const int size = std::clamp(settings_.integer(size_key, 4096, 2048), 256, Resolution::max_side);
        const std::vector<double> ends = lighting_.cascade_ends();
        const auto format = texture_format(
            settings_["rendering/lights_and_shadows/directional_shadow/16_bits"].flag(true) ? "d16" : "d32f");
        // The Mobile renderer clears the whole atlas in one pass, and loads a part of it for each cascade.
        if (!context_.is_compatibility()) {
            const std::size_t atlas = builder_.add_attachment("shadow atlas", format.name);
            builder_.attachment(atlas).size = {size, size};
            builder_.attachment(atlas).kept = true;
            builder_.add_pass("shadow clear", PassKind::depth_prepass, {{atlas, LoadOp::clear, StoreOp::store}}).where =
                settings_.where(size_key);
        }
        Attachment& map = builder_.attachment(*lighting_.shadow_map);
        map.format = format;
        map.where = settings_.where(size_key);
        const int side = static_cast<int>(size / std::sqrt(static_cast<double>(ends.size())));
        map.size = {side, side};
        const Placed& sun = *lighting_.shadowed_sun();
        builder_.frame.scenes[casters].scene.lights.push_back({sun.node->name, LightKind::directional, sun.world});
        Pass& pass = builder_.add_pass(shadow_pass_name, PassKind::shadow, {{*lighting_.shadow_map}});
        pass.where = sun.node->where;
        pass.cascades = static_cast<int>(ends.size());
        pass.cascade_ends = ends;
        pass.shadow_distance = lighting_.shadow_distance();
        FrameBuilder::draw_scene(pass, "casters", casters, MaterialSet::all, DrawOrder::as_stored);
        pass.draws.back().settings.depth_bias = {2, 2};
    }

    Draw sky_draw(const Asset& material, const Modules& modules, const char* only_pass) {
        DrawSettings settings = context_.materials.settings(material, modules);
        lighting_.give_sky_values(settings);
        for (const std::string_view pass : {"AT_HALF_RES_PASS", "AT_QUARTER_RES_PASS", "AT_CUBEMAP_PASS"}) {
            const double is_this = pass == only_pass ? 1 : 0;
            give(settings, std::string(pass), {&is_this, 1}, true);
        }
        return {"sky", material.where(), std::move(settings), DrawOrder::as_stored, ScreenDraw{}};
    }

    /// Adds the passes that come before it, and returns the draw that fills the background.
    std::optional<Draw> add_sky() {
        if (!lighting_.has_sky()) return std::nullopt;
        const Asset sky = context_.library.find(environment_["sky"]);
        const Asset material = context_.library.find(sky["sky_material"]);
        const Modules& modules =
            context_.materials.modules(material, "ProceduralSkyMaterial", lighting_.scene_defines());
        Draw background = sky_draw(material, modules, "");
        background.settings.depth_test = CompareOp::less_equal;
        // A sky that changes is drawn into its radiance map, which is then blurred, in every frame.
        if (has_mode(modules, "TIME") || has_mode(modules, "POSITION")) {
            const int side = (context_.is_compatibility() ? 78 : 64)
                             << std::clamp(sky["radiance_size"].integer(3), 0, 6);
            const std::size_t radiance = builder_.add_attachment("radiance", "rgb10a2");
            const std::size_t blurred = builder_.add_attachment("blurred radiance", "rgb10a2");
            builder_.attachment(radiance).size = {side, side};
            builder_.attachment(blurred).size = {side * 3 / 5, side * 3 / 5};
            builder_.attachment(blurred).kept = true;
            builder_.add_pass("sky radiance", PassKind::post, {{radiance}}).draws = {
                sky_draw(material, modules, "AT_CUBEMAP_PASS")};
            builder_.add_post("sky radiance blur", blurred, {radiance}, {"TAPS=32"});
        }
        for (const auto& [name, flag, scale] :
             {std::tuple("half", "AT_HALF_RES_PASS", 0.5), std::tuple("quarter", "AT_QUARTER_RES_PASS", 0.25)}) {
            if (!has_mode(modules, fmt::format("use_{}_res_pass", name))) continue;
            const std::size_t target = add_target(fmt::format("sky at {} size", name), "rgb10a2", scale);
            builder_.add_pass(fmt::format("sky at {} size", name), PassKind::post, {{target}}).draws = {
                sky_draw(material, modules, flag)};
            background.settings.textures[fmt::format("drawcost_{}_pass", name)].attachment = target;
        }
        return background;
    }

    void add_scene_passes(const ObjectLists& lists, std::optional<std::size_t> screen_copy,
                          std::optional<std::size_t> depth_copy) {
        const bool is_split = screen_copy || depth_copy;
        const bool is_direct =
            context_.is_compatibility() && samples_ == 1 && scale_ == 1 && !is_split && !has_effects();
        color_ = is_direct ? viewport_
                           : add_target("3D", settings_["rendering/viewport/hdr_2d"].flag() ? "rgba16f" : "rgb10a2", 1,
                                        samples_);
        const std::size_t depth = add_target("depth", "d24s8", 1, samples_);
        if (samples_ > 1)
            builder_.attachment(color_).where = builder_.attachment(depth).where =
                settings_.where("rendering/anti_aliasing/quality/msaa_3d");
        std::optional<Draw> sky = add_sky();

        if (lists.prepass)
            FrameBuilder::draw_scene(builder_.add_pass(prepass_name, PassKind::depth_prepass, {{depth}}), "depth",
                                     *lists.prepass, MaterialSet::all, DrawOrder::sorted);
        const glm::vec4 own =
            environment_["background_mode"].integer() == 1
                ? environment_["background_color"].vec4()
                : settings_["rendering/environment/defaults/default_clear_color"].vec4(glm::vec4(0.3F));
        const glm::vec4 clear = context_.is_compatibility() ? own : linear_color(own) / 2.0F;
        // OpenGL has no way to resolve on write-back, so every sample is stored.
        const std::optional<StoreOp> store =
            context_.is_compatibility() && samples_ > 1 ? std::optional(StoreOp::store) : std::nullopt;
        Pass* pass =
            &builder_.add_pass("opaque", PassKind::forward,
                               {{color_, LoadOp::clear, store, {{clear.r, clear.g, clear.b, 1}}}, {depth, {}, store}});
        pass->merge = lists.prepass.has_value();
        FrameBuilder::draw_scene(*pass, "opaque", lists.seen, MaterialSet::opaque, DrawOrder::as_stored);
        if (sky) pass->draws.push_back(std::move(*sky));
        if (is_split) {
            if (screen_copy) context_.copy_screen(*screen_copy, color_);
            if (depth_copy && context_.is_compatibility())
                builder_.add_blit("depth copy", *depth_copy, depth);
            else if (depth_copy)
                builder_.add_post("depth copy", *depth_copy, {depth}, {});
            pass = &builder_.add_pass("transparent", PassKind::transparent, {{color_, {}, store}, {depth, {}, store}});
        } else {
            pass->name = "3D";
        }
        FrameBuilder::draw_scene(*pass, "transparent", lists.seen, MaterialSet::transparent, DrawOrder::back_to_front);
        if (store) resolve(depth);
    }

    void resolve(std::size_t depth) {
        const bool is_last = scale_ == 1 && !has_effects();
        const std::size_t resolved = is_last ? viewport_ : add_target("resolved", "rgb10a2", 1);
        builder_.add_blit("resolve", resolved, std::exchange(color_, resolved));
        const std::size_t resolved_depth = add_target("resolved depth", "d24s8", 1);
        builder_.attachment(resolved_depth).kept = true;
        builder_.add_blit("depth resolve", resolved_depth, depth);
    }

    /// Down a chain of smaller targets, and up again.
    std::size_t add_glow() {
        const std::array weights{0.0, 0.8, 0.4, 0.1, 0.0, 0.0, 0.0};
        std::size_t count = context_.is_compatibility() ? 4 : 1;
        for (std::size_t i = 0; i < weights.size() && !context_.is_compatibility(); ++i)
            if (environment_[fmt::format("glow_levels/{}", i + 1)].number(weights.at(i)) > 0.01) count = i + 1;
        std::vector<std::size_t> levels;
        const auto scale_of = [&](std::size_t level) {
            return std::ldexp(context_.is_compatibility() ? 0.5 : 0.25, -static_cast<int>(level));
        };
        for (std::size_t i = 0; i < count; ++i) {
            levels.push_back(add_target(fmt::format("glow {}", i + 1), "rgb10a2", scale_of(i)));
            builder_
                .add_post(fmt::format("glow down {}", i + 1), levels[i], {i == 0 ? color_ : levels[i - 1]},
                          {"TAPS=5", i == 0 ? "THRESHOLD" : "PLAIN"})
                .where = environment_.where();
        }
        std::size_t last = levels.back();
        for (std::size_t i = count - 1; i-- > 0;) {
            const std::size_t target = add_target(fmt::format("glow sum {}", i + 1), "rgb10a2", scale_of(i));
            builder_.add_post(fmt::format("glow up {}", i + 1), target, {std::exchange(last, target)}, {"TAPS=8"})
                .where = environment_.where();
        }
        return last;
    }

    void add_tone_mapping() {
        std::vector<std::size_t> sources{color_};
        std::vector<std::string> defines;
        if (has_glow_) sources.push_back(add_glow());
        if (has_glow_) defines.emplace_back(context_.is_compatibility() ? "GLOW_TAPS=8" : "GLOW_TAPS=4");
        if (!context_.is_compatibility() || has_glow_)
            defines.insert(defines.end(), {context_.is_compatibility() ? "TO_LINEAR" : "DOUBLED", "TO_DISPLAY",
                                           fmt::format("CURVE={}", environment_["tonemap_mode"].integer())});
        const bool has_fxaa =
            !context_.is_compatibility() && settings_["rendering/anti_aliasing/quality/screen_space_aa"].flag();
        if (has_occlusion()) defines.emplace_back("OCCLUSION_TAPS=12");
        if (has_fxaa) defines.emplace_back("FXAA");
        if (environment_["adjustment_enabled"].flag()) defines.emplace_back("GRADE");
        if (settings_["rendering/anti_aliasing/quality/use_debanding"].flag()) defines.emplace_back("DITHER");
        builder_.add_post("tone mapping", viewport_, sources, std::move(defines));
    }

    const Context& context_;
    FrameBuilder& builder_;
    const ProjectSettings& settings_;
    const World& world_;
    Asset environment_;
    Lighting lighting_;
    std::size_t viewport_;
    double scale_;
    int samples_;
    bool has_glow_;
    std::size_t color_ = 0;
};

}  // namespace

void add_world_passes(const Context& context, const World& world, std::size_t viewport,
                      const std::string& wanted_camera) {
    Asset environment =
        world.environment
            ? world.environment
            : context.library.find(context.settings["rendering/environment/defaults/default_environment"]);
    if (const Placed* camera = chosen_camera(world, wanted_camera, context.request.path)) {
        context.builder.frame.cameras = {camera_of(*camera, context.viewport)};
        if (const Asset own = context.library.find((*camera->node)["environment"])) environment = own;
    } else {
        Box bounds;
        for (const Object& object : world.objects) bounds.add(object.bounds);
        context.builder.add_camera_around(bounds);
    }
    Renderer(context, world, environment, viewport).add_passes();
}

}  // namespace drawcost::godot
