#include "estimator/import/level/godot/library.h"

#include <array>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "base/files/path.h"
#include "estimator/import/engine/godot/text_format.h"
#include "estimator/import/model/read_model.h"

namespace drawcost::godot {
namespace {

bool is_for_the_gpu(const std::string& type) {
    return std::ranges::any_of(
        std::array{"Material", "Shader", "Mesh", "Texture", "Image", "Environment", "Sky", "TileSet"},
        [&](const char* word) { return type.find(word) != std::string::npos; });
}

constexpr std::string_view root_prefix = "res://";

/// A reference's first key is its UID, and its second the file that it stands in.
void qualify(Value& value, const std::string& path) {
    for (Value& item : value.items) qualify(item, path);
    if (value.kind != Value::Kind::reference) return;
    if (value.text.starts_with("::"))
        value.text.insert(0, path);
    else if (value.text.find("://") == std::string::npos)
        value.text = path_beside(path, value.text);
    value.keys.resize(1);
    value.keys.push_back(path);
}

Value numbers_of(glm::vec4 vector) {
    return {.kind = Value::Kind::numbers, .numbers = {vector.x, vector.y, vector.z, vector.w}};
}

}  // namespace

const Value& Asset::operator[](std::string_view key) const {
    static const Value nothing;
    return resource ? resource->properties[key] : nothing;
}

std::string Asset::name() const {
    if (const std::string& own = (*this)["resource_name"].text; !own.empty()) return own;
    return resource != nullptr && !resource->id.empty() ? fmt::format("{}::{}", last_part(path), resource->id)
                                                        : std::string(last_part(path));
}

Library::Library(const std::string& path, const FileSource& files)
    : files_(files), project_(project_around(path, files)) {
    if (project_.engine != Engine::godot) project_ = {Engine::none, folder_of(path)};
}

const ResourceFile& Library::file(const std::string& path) {
    if (const auto known = resource_files_.find(path); known != resource_files_.end()) return known->second;
    ResourceFile read = read_resource_file(files_.read(path));
    if (read.major_version < 4 &&
        (!read.nodes.empty() || std::ranges::any_of(read.resources, is_for_the_gpu, &Resource::type)))
        throw InputError({path}, "was saved by Godot 3, whose scenes are not read; open it in Godot 4 and save it",
                         ErrorKind::unsupported);
    for (SceneNode& node : read.nodes) {
        qualify(node.properties, path);
        qualify(node.instance, path);
    }
    for (Resource& resource : read.resources) qualify(resource.properties, path);
    const ResourceFile& kept = resource_files_[path] = std::move(read);
    for (const Resource& resource : kept.resources) found_[path + "::" + resource.id] = {path, &resource};
    return kept;
}

/// Godot goes by the UID first. The path is right unless the file has moved, and needs no search of the project.
std::string Library::path_of(const Value& reference) {
    const bool is_uid = reference.text.starts_with("uid://");
    std::string path = reference.text.starts_with(root_prefix)
                           ? project_.path_of(reference.text.substr(root_prefix.size()))
                           : reference.text;
    if (!is_uid && files_.exists(path)) return path;
    const std::string uid = is_uid || reference.keys.empty() ? reference.text : reference.keys.front();
    if (std::string moved = file_with_id(project_, uid, files_); !moved.empty()) return moved;
    if (const std::optional<std::string> alike = is_uid ? std::nullopt : files_.find_in_any_case(path)) return *alike;
    missing.try_emplace(reference.text,
                        SourceLocation{reference.keys.size() > 1 ? reference.keys[1] : "", reference.line});
    return {};
}

Asset Library::find(const Value& reference) {
    if (reference.text.empty()) return {};
    if (const auto known = found_.find(reference.text); known != found_.end()) return known->second;
    Asset asset{path_of(reference)};
    if (asset && is_resource_file(asset.path) && !is_scene_file(asset.path)) asset.resource = file(asset.path).find("");
    return found_[reference.text] = asset;
}

/// The StandardMaterial3D that Godot's importer makes, or the one that the import settings put in its place.
Value Library::material_of(const Model& model, const Material& material) {
    const Value& own = model.settings["params/_subresources"]["materials"][material.name];
    if (own["use_external/enabled"].flag()) {
        Value external =
            Value::of_text(own.either("use_external/path", "use_external/fallback_path").text, Value::Kind::reference);
        if (const Value& fallback = own["use_external/fallback_path"])
            external = {.kind = Value::Kind::reference, .text = fallback.text, .keys = {external.text}};
        return external;
    }
    Resource made{"StandardMaterial3D", "material"};
    const auto set = [&](const char* key, double number) { made.properties.add(key, Value::of_number(number)); };
    made.properties.add("resource_name", Value::of_text(material.name));
    made.properties.add("albedo_color", numbers_of({glm::pow(glm::vec3(material.base_color), glm::vec3(1 / 2.2F)),
                                                    material.base_color.a}));
    made.properties.add("emission", numbers_of({material.emissive, 1}));
    set("metallic", material.metallic);
    set("roughness", material.roughness);
    set("cull_mode", material.double_sided ? 2 : 0);
    set("shading_mode", material.unlit ? 0 : 1);
    set("transparency", std::array{0, 2, 4}.at(static_cast<std::size_t>(material.alpha_mode)));
    set("alpha_scissor_threshold", material.alpha_cutoff);
    set("vertex_color_use_as_albedo", 1);
    set("metallic_texture_channel", 2);
    set("roughness_texture_channel", 1);
    set("normal_enabled", material.find(TextureRole::normal) ? 1 : 0);
    set("ao_enabled", material.find(TextureRole::occlusion) ? 1 : 0);
    set("emission_enabled",
        material.find(TextureRole::emissive) != nullptr || material.emissive != glm::vec3(0) ? 1 : 0);
    constexpr std::array<std::pair<TextureRole, const char*>, 6> slots{
        {{TextureRole::base_color, "albedo_texture"},
         {TextureRole::metallic_roughness, "metallic_texture"},
         {TextureRole::metallic_roughness, "roughness_texture"},
         {TextureRole::normal, "normal_texture"},
         {TextureRole::occlusion, "ao_texture"},
         {TextureRole::emissive, "emission_texture"}}};
    for (const auto& [role, key] : slots) {
        const TextureSlot* slot = material.find(role);
        if (!slot) continue;
        const Image& image = model.scene.images[slot->image];
        found_["image " + image.name] = {image.name, nullptr, &image};
        made.properties.add(key, Value::of_text("image " + image.name, Value::Kind::reference));
    }
    return keep(std::move(made), model.scene.file);
}

Value Library::keep(Resource made, const std::string& path) {
    const std::string name = fmt::format("made {}", made_.size());
    found_[name] = {path, &made_.emplace_back(std::move(made))};
    return Value::of_text(name, Value::Kind::reference);
}

const Model& Library::model(const std::string& path) {
    if (const auto known = models_.find(path); known != models_.end()) return known->second;
    Model read{read_model(files_.read(path), files_, {.keeps_nodes = true})};
    if (files_.exists(path + ".import")) read.settings = read_settings_file(files_.read(path + ".import"));
    Model& kept = models_[path] = std::move(read);
    storage.insert(storage.end(), kept.scene.storage.begin(), kept.scene.storage.end());
    for (const Material& material : kept.scene.materials) kept.materials.push_back(material_of(kept, material));
    return kept;
}

glm::mat4 transform_of(const Value& value) {
    glm::mat4 matrix(1);
    for (std::size_t i = 0; i < 12 && value.numbers.size() == 12; ++i)
        (i < 9 ? matrix[static_cast<int>(i % 3)][static_cast<int>(i / 3)] : matrix[3][static_cast<int>(i - 9)]) =
            Value::of_number(value.numbers[i]).real();
    return matrix;
}

glm::vec4 linear_color(glm::vec4 color) {
    return {glm::pow(glm::max(glm::vec3(color), 0.0F), glm::vec3(2.2F)), color.a};
}

}  // namespace drawcost::godot
