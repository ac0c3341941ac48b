#include "estimator/import/level/godot/level.h"

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>

#include <fmt/format.h>

#include "estimator/import/level/godot/canvas_passes.h"
#include "estimator/import/level/godot/sub_viewports.h"
#include "estimator/import/level/godot/world_passes.h"

namespace drawcost::godot {

namespace {

bool is_shadow_mesh(const ResourceFile& file, const Resource& mesh) {
    return std::ranges::any_of(file.resources, [&](const Resource& other) {
        return other.properties["shadow_mesh"].text == file.path + "::" + mesh.id;
    });
}

}  // namespace

FrameDescription read_level(const LevelRequest& request) {
    Library library(request.path, request.files);
    const ProjectSettings settings(library.project(), request.target.platform, request.target.engine, request.files);
    FrameBuilder builder(request.path, Engine::godot);
    Materials materials(request, library, settings, builder);
    materials.is_compatibility = settings.rendering_method() == "gl_compatibility";
    builder.frame.api = materials.is_compatibility ? Api::gles : Api::vulkan;
    const auto side = [&](const char* name, int usual) {
        return std::clamp(settings[fmt::format("display/window/size/viewport_{}", name)].integer(usual), 1,
                          Resolution::max_side);
    };
    const Context context{request, library, settings, builder, materials, {side("width", 1152), side("height", 648)}};

    const std::unique_ptr<Node> root = instantiate(request.path, library);
    const World world =
        read_world(*root, library, [&](const Value& texture) { return materials.texture_size(texture); });
    std::deque<Primitive> canvas_primitives;
    const SubViewports inner(context, world, canvas_primitives);
    const std::size_t viewport = context.add_target("viewport", materials.is_compatibility ? "rgb10a2" : "rgba8");
    // Vulkan's is also a storage image, which GPUs do not compress.
    builder.attachment(viewport).compression = materials.is_compatibility;
    if (!world.objects.empty() || !world.cameras.empty()) {
        add_world_passes(context, world, viewport, request.camera);
        if (settings.rendering_method() == "forward_plus")
            builder.omit("the Forward+ renderer is not modelled, and the Mobile one stands in", "rendering_method",
                         settings.where("rendering/renderer/rendering_method"));
    }
    add_canvas_passes(context, read_canvas(*root, context), viewport, canvas_primitives);
    inner.show(context, viewport);
    builder.add_post("to the screen", 0, {viewport}, {});

    if (library.project().engine != Engine::godot)
        builder.assume("no-project", "no project.godot is above it, so Godot's default settings hold");
    builder.assume(
        "as-saved",
        "the scene is drawn as it is saved: scripts and animations do not run, so what they add or move is not seen");
    builder.frame.assumptions.insert(builder.frame.assumptions.end(), world.assumptions.begin(),
                                     world.assumptions.end());
    for (const auto& [what, node] : world.unpriced) builder.omit(what, node->path(), node->where);
    for (const auto& [path, where] : library.missing) builder.omit("these files are missing", path, where);
    return {std::move(builder).finish(std::move(library.storage)),
            {.is_portrait = context.viewport.height > context.viewport.width}};
}

Scene read_own_geometry(const std::string& path, const FileSource& files) {
    Library library(path, files);
    Scene scene{
        .file = path, .format = "godot", .engine = Engine::godot, .engine_makes_lods = true, .materials = {Material()}};
    std::map<const GpuMesh*, std::uint32_t> meshes;
    const auto add = [&](const GpuMesh& mesh, Placement placement) {
        const auto [known, is_new] = meshes.try_emplace(&mesh, scene.meshes.size());
        if (is_new) scene.meshes.push_back({mesh.name});
        for (std::size_t i = 0; i < mesh.surfaces.size() && is_new; ++i)
            scene.meshes.back().primitives.emplace_back(mesh.surfaces[i].levels.front().primitive).material = 0;
        placement.mesh = known->second;
        scene.placements.push_back(std::move(placement));
    };
    std::deque<GpuMesh> loose;
    if (is_scene_file(path)) {
        const std::unique_ptr<Node> root = instantiate(path, library, Instances::left_empty);
        const World world = read_world(*root, library, [](const Value&) { return glm::vec2(1); });
        for (const Object& object : world.objects)
            add(*object.mesh, {.name = object.node->path(), .world = object.world, .instances = object.copies});
    } else {
        for (const Resource& resource : library.file(path).resources)
            if (const GpuMesh& mesh = loose.emplace_back(resource_mesh({path, &resource}, library.storage));
                !mesh.surfaces.empty() && !is_shadow_mesh(library.file(path), resource))
                add(mesh, {mesh.name});
    }
    scene.storage = std::move(library.storage);
    return scene;
}

}  // namespace drawcost::godot
