#include "estimator/import/level/unity/passes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "estimator/import/engine/unity/yaml.h"

namespace drawcost::unity {
namespace {

class Renderer {
public:
    Renderer(const Context& context, const Entity* camera, const Value& settings)
        : context_(context),
          builder_(context.builder),
          pipeline_(context.pipeline),
          asset_(pipeline_.asset),
          settings_(settings),
          camera_(fields_of(camera ? camera->component("Camera") : nullptr)),
          extras_(fields_of(camera ? camera->script_with("m_RenderPostProcessing") : nullptr)),
          where_{pipeline_.is_scriptable() ? pipeline_.asset_path
                                           : pipeline_.project.path_of("ProjectSettings/QualitySettings.asset")},
          scale_(std::clamp(asset_["m_RenderScale"].number(1), 0.1, 2.0)) {}

    void run() {
        const Entity* sun = shadowed_sun();
        if (sun) context_.materials.shadow_map = builder_.add_attachment("shadow map", "d16");
        const ObjectLists lists = place_renderers(context_);
        if (pipeline_.player["gpuSkinning"].flag()) builder_.add_skinning(lists.skinned_vertices);
        if (sun) add_shadows(*sun, lists.casters);
        name_renderer_features();
        const bool has_post = extras_["m_RenderPostProcessing"].flag();
        const std::size_t color = add_scene_passes(lists.seen, has_post);
        if (has_post)
            add_post_processing(color);
        else if (color != 0)
            builder_.add_post("final blit", 0, {color}, {});
    }

private:
    static const Value& fields_of(const Part* part) {
        static const Value none;
        return part ? *part->fields : none;
    }

    [[nodiscard]] const Entity* shadowed_sun() const {
        if (pipeline_.shadow_cascades() == 0 || !extras_["m_RenderShadows"].flag(true)) return nullptr;
        const Entity* sun = nullptr;
        for (const Entity& entity : context_.entities) {
            const Value& light = fields_of(entity.component("Light"));
            if (!light["m_Shadows"]["m_Type"].flag() || light["m_Lightmapping"].integer() == 2) continue;
            if (light["m_Type"].integer() == 1)
                sun = sun ? sun : &entity;
            else if (pipeline_.pixel_lights() > 0 && asset_["m_AdditionalLightShadowsSupported"].flag(true))
                builder_.omit("the shadows of point and spot lights are not priced", entity.path(),
                              entity.object->where);
        }
        return sun;
    }

    void add_shadows(const Entity& sun, std::size_t casters) {
        // With nothing to cast a shadow, Unity binds an empty map.
        const bool is_empty = builder_.frame.scenes[casters].scene.placements.empty();
        const int cascades = is_empty ? 1 : pipeline_.shadow_cascades();
        const int size = pipeline_.is_scriptable()
                             ? asset_["m_MainLightShadowmapResolution"].integer(2048)
                             : 512 << std::clamp(pipeline_.quality["shadowResolution"].integer(), 0, 2);
        const std::size_t target = context_.materials.shadow_map.value_or(0);
        const int side = std::clamp(cascades > 1 ? size / 2 : size, 1, is_empty ? 1 : Resolution::max_side);
        builder_.attachment(target).size = {side, side};
        builder_.attachment(target).where = where_;
        builder_.frame.scenes[casters].scene.lights.push_back(
            {sun.name(), LightKind::directional, facing_minus_z(sun.world)});
        const glm::vec3 four = asset_["m_Cascade4Split"].vec3({0.067F, 0.2F, 0.467F});
        const glm::vec2 three = asset_["m_Cascade3Split"].vec2({0.1F, 0.3F});
        const std::array<std::vector<double>, 4> ends{
            {{1}, {asset_["m_Cascade2Split"].number(0.25), 1}, {three.x, three.y, 1}, {four.x, four.y, four.z, 1}}};
        Pass& pass = builder_.add_pass(shadow_pass_name, PassKind::shadow, {{target}});
        pass.where = sun.object->where;
        pass.cascades = cascades;
        pass.cascade_ends = ends.at(static_cast<std::size_t>(cascades - 1));
        pass.shadow_distance =
            std::max(asset_["m_ShadowDistance"].number(pipeline_.quality["shadowDistance"].number(50)), 0.1);
        FrameBuilder::draw_scene(pass, "casters", casters, MaterialSet::all, DrawOrder::as_stored);
    }

    [[nodiscard]] std::vector<Object> objects_in(const Value& reference) const {
        const std::string path = context_.assets.path_of(reference, where_);
        return path.empty() ? std::vector<Object>() : read_objects(context_.assets.files.read(path));
    }

    /// A renderer feature is a script, which may add any pass.
    void name_renderer_features() {
        const int index = extras_["m_RendererIndex"].integer(-1);
        for (const Object& object : objects_in(asset_["m_RendererDataList"].item(
                 static_cast<std::size_t>(index < 0 ? asset_["m_DefaultRendererIndex"].integer() : index)))) {
            if (object.fields["m_Active"].flag())
                builder_.omit("these renderer features are not priced", object.fields["m_Name"].text, where_);
            if (object.fields["m_RenderingMode"].integer() == 1)
                builder_.omit("deferred rendering is not modelled, and forward stands in", object.fields["m_Name"].text,
                              where_);
        }
    }

    /// The camera's own choice is 0 for off, 1 for on, or 2 for the pipeline's.
    [[nodiscard]] bool needs(std::string_view texture) const {
        const int own = extras_[fmt::format("m_Requires{}TextureOption", texture)].integer(2);
        return own == 2 ? asset_[fmt::format("m_Require{}Texture", texture)].flag() : own == 1;
    }

    void bind_everywhere(std::initializer_list<const char*> samplers, std::size_t attachment) {
        for (MaterialRule& material : builder_.frame.materials)
            for (const char* sampler : samplers)
                if (material.settings.blend == true) material.settings.textures[sampler].attachment = attachment;
    }

    std::size_t add_scene_passes(std::size_t seen, bool has_post) {
        const int asked =
            pipeline_.is_scriptable() ? asset_["m_MSAA"].integer(1) : pipeline_.quality["antiAliasing"].integer();
        const auto samples = static_cast<int>(
            std::bit_floor(static_cast<unsigned>(camera_["m_AllowMSAA"].flag(true) ? std::clamp(asked, 1, 8) : 1)));
        const bool is_hdr = asset_["m_SupportsHDR"].flag() && camera_["m_HDR"].flag(true);
        const bool copies_color = needs("Opaque") || context_.materials.grabs_screen;
        const bool is_split = copies_color || needs("Depth");
        const char* format = is_hdr ? "rg11b10f" : "rgba8";
        const std::size_t color = is_hdr || is_split || has_post || scale_ != 1
                                      ? builder_.add_attachment("camera colour", format, scale_)
                                      : 0;
        const std::size_t depth = builder_.add_attachment("depth", "d24s8", scale_);
        for (const std::size_t target : {color, depth}) {
            builder_.attachment(target).samples = samples;
            builder_.attachment(target).where = where_;
        }
        Pass* pass =
            &builder_.add_pass(is_split ? "opaque" : "forward", PassKind::forward, {{color, LoadOp::clear}, {depth}});
        FrameBuilder::draw_scene(*pass, "opaque", seen, MaterialSet::opaque, DrawOrder::sorted);
        if (camera_["m_ClearFlags"].integer(1) == 1 && settings_["m_SkyboxMaterial"]["guid"]) {
            DrawSettings sky = context_.materials.plain("skybox", {}, where_).passes.front();
            sky.shaders.at(static_cast<std::size_t>(Stage::vertex)) = {};
            sky.blend = false;
            sky.depth_test = CompareOp::less_equal;
            pass->draws.push_back({"skybox", pass->where, std::move(sky), DrawOrder::as_stored, ScreenDraw{}});
        }
        if (needs("Depth")) {
            const std::size_t copy = builder_.add_attachment("depth texture", "r32f", scale_);
            builder_.attachment(copy).kept = true;
            builder_.add_post("copy depth", copy, {depth}, {}).where = where_;
            bind_everywhere({"_CameraDepthTexture"}, copy);
        }
        if (copies_color) {
            constexpr std::array downsampling{1.0, 0.5, 0.25, 0.25};
            const std::size_t copy = builder_.add_attachment(
                "opaque texture", format,
                scale_ * downsampling.at(static_cast<std::size_t>(asset_["m_OpaqueDownsampling"].integer() & 3)));
            builder_.attachment(copy).kept = true;
            builder_.add_post("copy colour", copy, {color}, {}).where = where_;
            bind_everywhere({"_CameraOpaqueTexture", "_GrabTexture"}, copy);
        }
        if (is_split) pass = &builder_.add_pass("transparent", PassKind::transparent, {{color}, {depth}});
        FrameBuilder::draw_scene(*pass, "transparent", seen, MaterialSet::transparent, DrawOrder::back_to_front);
        return color;
    }

    /// The overrides of the global volumes, by their names.
    [[nodiscard]] std::map<std::string, Value> effects() const {
        std::map<std::string, Value> found;
        for (const Entity& entity : context_.entities)
            if (const Value& volume = fields_of(entity.script_with("sharedProfile"));
                volume.either("m_IsGlobal", "isGlobal").flag() && volume["weight"].flag(true))
                for (const Object& object : objects_in(volume["sharedProfile"]))
                    if (object.fields["active"].flag()) found[object.fields["m_Name"].text] = object.fields;
        return found;
    }

    std::size_t add_bloom(const Value& bloom, std::size_t color) {
        const auto level = [&](const std::string& name, int step, const std::vector<std::size_t>& sources,
                               std::vector<std::string> defines) {
            const std::size_t target = builder_.add_attachment(name, "rg11b10f", std::ldexp(scale_, -1 - step));
            builder_.add_post(name, target, sources, std::move(defines));
            return target;
        };
        const int count = std::clamp(bloom["maxIterations"]["m_Value"].integer(6), 2, 8);
        std::vector<std::size_t> down{
            level("bloom prefilter", 0, {color},
                  {"THRESHOLD", bloom["highQualityFiltering"]["m_Value"].flag() ? "TAPS=13" : "TAPS=1"})};
        for (int i = 1; i < count; ++i)
            down.push_back(level(fmt::format("bloom down {}", i), i,
                                 {level(fmt::format("bloom across {}", i), i, {down.back()}, {"TAPS=9"})}, {"TAPS=5"}));
        std::size_t last = down.back();
        for (int i = count - 2; i >= 0; --i)
            last = level(fmt::format("bloom up {}", i + 1), i, {down[static_cast<std::size_t>(i)], last}, {});
        return last;
    }

    void add_post_processing(std::size_t color) {
        std::vector<std::size_t> sources{color};
        std::vector<std::string> defines{"GRADE", "TO_DISPLAY"};
        for (const auto& [name, effect] : effects()) {
            const bool is_on = effect.either("intensity", "mode")["m_Value"].number() > 0;
            if (name == "Bloom" && is_on) sources.push_back(add_bloom(effect, color));
            if (name == "Tonemapping" && is_on)
                defines.push_back(fmt::format("CURVE={}", effect["mode"]["m_Value"].integer() == 2 ? 3 : 1));
            if (is_on && (name == "DepthOfField" || name == "MotionBlur" || name == "ScreenSpaceLensFlare"))
                builder_.omit("these effects are not priced", name, where_);
        }
        const int smoothing = extras_["m_Antialiasing"].integer();
        if (smoothing > 1) builder_.omit("these effects are not priced", "SMAA or TAA", where_);
        const std::size_t graded = smoothing == 1 ? builder_.add_attachment("graded", "rgba8", scale_) : 0;
        builder_.add_post("post-processing", graded, sources, std::move(defines));
        if (graded != 0) builder_.add_post("FXAA", 0, {graded}, {"FXAA"});
    }

    const Context& context_;
    FrameBuilder& builder_;
    const Pipeline& pipeline_;
    const Value& asset_;
    const Value& settings_;
    const Value& camera_;
    const Value& extras_;  ///< URP's additions to the camera.
    SourceLocation where_;
    double scale_;
};

}  // namespace

glm::mat4 facing_minus_z(const glm::mat4& world) {
    return looking_along(world[3], glm::length(world[2]) > 0 ? glm::vec3(world[2]) : glm::vec3(0, 0, 1), world[1]);
}

void add_camera_passes(const Context& context, const Entity* camera, const Value& settings) {
    Renderer(context, camera, settings).run();
}

}  // namespace drawcost::unity
