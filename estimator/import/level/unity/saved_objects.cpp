#include "estimator/import/level/unity/saved_objects.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "estimator/import/engine/unity/bundle.h"
#include "estimator/import/engine/unity/yaml.h"
#include "estimator/import/image/engines/unity_texture.h"
#include "estimator/import/level/unity/saved_mesh.h"

namespace drawcost::unity {
namespace {

/// Arrays and volumes name a GraphicsFormat, which mostly comes as an sRGB and a linear one.
std::uint32_t texture_format_of(int graphics_format) {
    constexpr std::array<std::array<int, 3>, 19> same{{{1, 1, 63},
                                                       {5, 5, 63},
                                                       {4, 4, 4},
                                                       {8, 8, 4},
                                                       {48, 48, 17},
                                                       {52, 52, 20},
                                                       {54, 54, 1},
                                                       {96, 97, 10},
                                                       {100, 101, 12},
                                                       {108, 109, 25},
                                                       {118, 118, 34},
                                                       {119, 120, 45},
                                                       {123, 124, 47},
                                                       {129, 130, 48},
                                                       {131, 132, 49},
                                                       {133, 134, 50},
                                                       {135, 136, 51},
                                                       {137, 138, 52},
                                                       {139, 140, 53}}};
    for (const auto& [first, last, code] : same)
        if (graphics_format >= first && graphics_format <= last) return static_cast<std::uint32_t>(code);
    return 0;
}

void add_texture(const Value& object, ClassId kind, Scene& scene) {
    const auto size = [&](std::string_view key) {
        return static_cast<std::uint32_t>(std::clamp(object[key].integer(1), 0, 1 << 16));
    };
    const std::string& name = object["m_Name"].text;
    if (size("m_Width") == 0 || size("m_Height") == 0) return;  // A font fills it as the game runs.
    const auto format = unity_texture_format(
        object["m_TextureFormat"] ? size("m_TextureFormat") : texture_format_of(object["m_Format"].integer()));
    if (!format) {
        scene.assumptions.push_back({"left-out",
                                     fmt::format("the texture '{}' has a format that drawcost does not know", name),
                                     {scene.file},
                                     true});
        return;
    }
    Image& image = scene.images.emplace_back(
        Image{.name = fmt::format("{}#{}:{}", scene.file, scene.images.size(), name), .embedded = true});
    TextureLayout& layout = image.info.layout;
    layout = {*format, size("m_Width"), size("m_Height")};
    if (kind == ClassId::cubemap || kind == ClassId::cubemap_array) {
        layout.faces = 6;
        layout.height = layout.width;
    }
    (kind == ClassId::texture_3d ? layout.depth : layout.layers) =
        std::max(size("m_Depth") * size("m_CubemapCount"), 1U);
    layout.levels = std::clamp(size("m_MipCount"), 1U, layout.full_levels());
    image.info.container = "bundle";
    image.info.file_bytes = layout.gpu_bytes();
    image.info.import = {.engine = Engine::unity, .file = scene.file, .cpu_copy = object["m_IsReadable"].flag()};
    // A bundle does not say what draws a texture, but Unity makes mipmaps for all but sprites and UI.
    constexpr std::array normal_modes{3, 4, 10};
    if (std::ranges::count(normal_modes, object["m_LightmapFormat"].integer()) > 0) image.use = TextureUse::normal;
    if (layout.levels == 1) image.use = TextureUse::ui;
}

constexpr std::array<std::pair<std::string_view, ClassId>, 6> kinds{{{"Mesh", ClassId::mesh},
                                                                     {"Texture2D", ClassId::texture_2d},
                                                                     {"Cubemap", ClassId::cubemap},
                                                                     {"Texture3D", ClassId::texture_3d},
                                                                     {"Texture2DArray", ClassId::texture_2d_array},
                                                                     {"CubemapArray", ClassId::cubemap_array}}};
using Kind = decltype(kinds)::value_type;

void add_object(const Value& object, ClassId kind, const std::string& id, Bundle* bundle, Scene& scene) {
    if (kind != ClassId::mesh) {
        add_texture(object, kind, scene);
        return;
    }
    const Value& stream = object["m_StreamData"];
    Mesh mesh = read_saved_mesh(object, bundle != nullptr && stream["size"].flag() ? bundle->streamed(stream) : "",
                                scene.storage, {scene.file});
    scene.placements.push_back({.name = mesh.name, .mesh = static_cast<std::uint32_t>(scene.meshes.size())});
    scene.nodes.push_back({.name = id, .placement = scene.placements.back()});
    scene.meshes.push_back(std::move(mesh));
}

void add_objects(const SerializedFile& objects, Bundle* bundle, Scene& scene) {
    for (const SerializedFile::Entry& entry : objects.entries())
        if (std::ranges::count(kinds, entry.class_id, &Kind::second) > 0)
            add_object(objects.read(entry), entry.class_id, std::to_string(entry.id), bundle, scene);
}

}  // namespace

Scene read_saved_objects(const FileData& file) {
    Scene scene{.file = file.path,
                .format = is_bundle(file.text()) ? "bundle" : "unity",
                .engine = Engine::unity,
                .materials = {{.name = "default"}}};
    if (is_bundle(file.text())) {
        Bundle bundle(file);
        for (const SerializedFile& objects : bundle.files()) add_objects(objects, &bundle, scene);
    } else if (is_serialized_file(file.text())) {
        add_objects(SerializedFile(file), nullptr, scene);
    } else if (std::ranges::any_of(kinds, [&](const Kind& kind) {
                   return file.text().find(fmt::format("\n{}:", kind.first)) != std::string_view::npos;
               })) {
        for (const Object& object : read_objects(file))
            if (const auto* kind = std::ranges::find(kinds, object.type, &Kind::first); kind != kinds.end())
                add_object(object.fields, kind->second, object.id, nullptr, scene);
    }
    return scene;
}

}  // namespace drawcost::unity
