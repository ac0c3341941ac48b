#include "estimator/import/level/unity/level.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "base/files/path.h"
#include "base/text/names.h"
#include "estimator/import/level/unity/canvases.h"
#include "estimator/import/level/unity/passes.h"
#include "estimator/import/shader/import_shader.h"
#include "estimator/import/shader/variant_plan.h"

namespace drawcost::unity {
namespace {

Camera camera_of(const Entity& entity, const Part& part) {
    const float near = std::max(part["near clip plane"].real(0.3F), 0.0001F);
    return {.name = entity.name(),
            .world = facing_minus_z(entity.world),
            .orthographic = part["orthographic"].flag(),
            .vertical_fov = glm::radians(std::clamp(part["field of view"].real(60), 1.0F, 179.0F)),
            .half_height = std::max(part["orthographic size"].real(5), 0.001F),
            .near_plane = near,
            .far_plane = std::max(part["far clip plane"].real(1000), 2 * near)};
}

/// The one that is asked for, or else the main one. The others are named as omissions.
const Entity* choose_camera(const std::deque<Entity>& entities, const LevelRequest& request, FrameBuilder& builder) {
    std::vector<const Entity*> cameras;
    std::vector<std::string_view> names;
    for (const Entity& entity : entities) {
        if (!entity.component("Camera")) continue;
        cameras.push_back(&entity);
        names.push_back(entity.name());
    }
    if (!request.camera.empty()) return cameras[index_of_name("camera", request.camera, names, {request.path})];
    if (cameras.empty()) return nullptr;
    const Entity* main = *std::ranges::max_element(
        cameras, {}, [](const Entity* camera) { return (*camera->object)["m_TagString"].text == "MainCamera"; });
    for (const Entity* other : cameras)
        if (other != main) builder.omit("one camera is drawn, and these are not", other->path(), other->object->where);
    return main;
}

const Value& scene_settings(const Parts& parts, std::string_view type) {
    static const Value none;
    for (const auto& [id, part] : parts)
        if (part.type == type) return *part.fields;
    return none;
}

bool is_portrait(const Value& player) {
    constexpr int automatic = 4;
    const int orientation = player["defaultScreenOrientation"].integer(automatic);
    if (orientation != automatic) return orientation < 2;
    return !player["allowedAutorotateToLandscapeLeft"].flag(true) &&
           !player["allowedAutorotateToLandscapeRight"].flag(true);
}

}  // namespace

FrameDescription read_level(const LevelRequest& request) {
    Assets assets(request.path, request.files);
    const Pipeline pipeline(assets.project, request.target.platform, request.target.engine, request.files);
    const Parts parts = read_parts(request.path, assets);
    const std::deque<Entity> entities = active_entities(parts);
    FrameBuilder builder(request.path, Engine::unity);
    builder.frame.api = pipeline.prefers_gles() ? Api::gles : Api::vulkan;
    Materials materials(request, pipeline, assets, builder);
    const Value& settings = scene_settings(parts, "RenderSettings");
    constexpr std::array fogs{"FOG_LINEAR", "FOG_EXP", "FOG_EXP2"};
    if (settings["m_Fog"].flag())
        materials.fog_keyword =
            fogs.at(static_cast<std::size_t>(std::clamp(settings["m_FogMode"].integer(3), 1, 3) - 1));
    Context context{pipeline, assets, materials, builder, entities};
    const Value& baked = scene_settings(parts, "LightmapSettings")["m_LightingDataAsset"];
    context.has_lightmaps = baked["guid"] && !is_built_in(baked);

    const Entity* camera = choose_camera(entities, request, builder);
    if (const Part* part = camera ? camera->component("Camera") : nullptr) {
        builder.frame.cameras = {camera_of(*camera, *part)};
        context.layers =
            static_cast<std::uint32_t>(std::clamp((*part)["m_CullingMask"]["m_Bits"].number(~0U), 0.0, double{~0U}));
    } else {
        Box bounds;
        for (const Entity& entity : entities)
            if (entity.transform->type == "Transform") bounds.add(moved({glm::vec3(-1), glm::vec3(1)}, entity.world));
        builder.add_camera_around(bounds);
    }
    add_camera_passes(context, camera, settings);
    if (std::vector<Draw> draws = canvas_draws(context, is_portrait(pipeline.player)); !draws.empty()) {
        const bool is_direct = std::ranges::count(builder.frame.passes.back().targets, 0U, &PassTarget::attachment) > 0;
        std::vector<Draw>& last =
            (is_direct ? builder.frame.passes.back() : builder.add_pass("UI", PassKind::ui, {{0}})).draws;
        last.insert(last.end(), draws.begin(), draws.end());
    }
    if (assets.project.engine != Engine::unity)
        builder.assume("no-project", "no ProjectSettings folder is above it, so the built-in pipeline's defaults hold");
    builder.assume(
        "as-saved",
        "the scene is drawn as it is saved: scripts and animations do not run, so what they add or move is not seen");
    for (const auto& [guid, where] : assets.missing)
        builder.omit("these assets are not in the project or in Library/PackageCache", guid, where);
    return {std::move(builder).finish(std::move(assets.storage)), {.is_portrait = is_portrait(pipeline.player)}};
}

bool is_material_of_engine_shader(const std::string& path, const FileSource& files) {
    if (extension_of(path) != ".mat") return false;
    const EngineProject project = project_around(path, files);
    if (project.engine != Engine::unity) return false;
    const std::string shader = file_named_by(read_material(path, project, files).shader, project, files);
    return shader.empty() || shader.find("Library/PackageCache/") != std::string::npos;
}

ShaderFile read_material_shader(const std::string& path, const ShaderImportOptions& options, const FileSource& files) {
    const Pipeline pipeline(project_around(path, files), options.platform, options.engine, files);
    const Material material = read_material(path, pipeline.project, files);
    const std::string shader = file_named_by(material.shader, pipeline.project, files);
    ShaderFile file{.dialect = "shaderlab"};
    if (!shader.empty()) {
        ShaderImportOptions own = options;
        own.engine["materials"] = path;
        file = import_shader(files.read(shader), own, files);
    } else if (has_stand_in(material)) {
        const Lighting lighting{.has_shadows = pipeline.shadow_cascades() > 0};
        for (const auto& own : stand_in_for(material, lighting, pipeline.has_soft_shadows(),
                                            options.api.value_or(pipeline.prefers_gles() ? Api::gles : Api::vulkan)))
            if (!options.stage || own->stage == options.stage)
                file.modules.emplace_back(*own).assumptions = {
                    {"stand-in",
                     "its shader is Unity's own, and is priced by a stand-in with the same features",
                     {path}}};
    } else {
        throw InputError({path},
                         fmt::format("has a shader (GUID {}) that is not in the project or in Library/PackageCache; "
                                     "open the project in Unity once, or restore that folder",
                                     material.shader["guid"].text),
                         ErrorKind::unsupported);
    }
    for (ShaderModule& module : file.modules) {
        module.file = path;
        module.has_engine_code = true;
    }
    file.first_identical = find_identical(file.modules);
    return file;
}

}  // namespace drawcost::unity
