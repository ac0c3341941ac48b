#include "estimator/import/model/model_import_settings.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "base/files/disk.h"
#include "base/files/path.h"
#include "base/text/names.h"
#include "base/text/text.h"
#include "estimator/import/engine/project.h"

namespace drawcost::inline importers {
namespace {

constexpr auto npos = std::string_view::npos;

std::string stem_of(const std::string& path) { return std::string(without_extension(last_part(path))); }

/// `name` in the model's folder, and in each above it up to Unity's Assets folder.
std::vector<std::string> upwards(const std::string& model, const std::string& name) {
    const std::string path = canonical_path(model);
    const std::vector<std::string_view> parts = split(path, '/');
    std::vector<std::string> folders{name + '/'};
    const auto assets = std::ranges::find(parts.rbegin(), parts.rend(), "Assets");
    if (assets == parts.rend()) return folders;
    for (auto part = parts.rbegin() + 1; part < assets; ++part) folders.push_back("../" + folders.back());
    return folders;
}

/// The lines of one of the importer's own keys. Its animation clips, which are not needed, can fill megabytes.
YAML::Node unity_section(std::string_view text, std::string_view key) {
    const std::size_t start = text.find(fmt::format("\n  {}:", key));
    if (start == npos) return {};
    std::size_t end = start;
    do {
        end = text.find('\n', end + 1);
    } while (end != npos && (text.substr(end + 1, 3) == "   " || text.substr(end + 1, 3) == "  -"));
    return YAML::Load(std::string(text.substr(start, end - start)))[std::string(key)];
}

}  // namespace

ModelImportSettings::ModelImportSettings(std::string model, const FileSource& files)
    : model_(std::move(model)), files_(&files) {
    if (const std::string path = model_ + ".meta"; files.exists(path)) {
        try {
            read_unity(files.read(path));
        } catch (const YAML::Exception& error) {
            throw InputError({path}, "is not a Unity .meta file that can be read: " + error.msg);
        }
    }
    if (const std::string path = model_ + ".import"; files.exists(path)) read_godot(files.read(path));
}

void ModelImportSettings::apply(Scene& scene) const {
    scene.engine = engine_ == Engine::none ? project_around(model_, *files_).engine : engine_;
    if (scene.engine == Engine::web) scene.engine = Engine::none;  // A browser draws the file's own buffers.
    scene.engine_makes_lods = scene.engine == Engine::godot && makes_lods_;
    for (Material& material : scene.materials) material.is_replaced = replaces(material.name, {});
}

void ModelImportSettings::read_unity(const FileData& file) {
    engine_ = Engine::unity;
    texture_folders_ = upwards(model_, "Textures");
    for (const YAML::Node& entry : unity_section(file.text(), "externalObjects")) {
        const bool is_set = entry["second"]["fileID"].as<std::string>("0") != "0";
        if (is_set && entry["first"]["type"].as<std::string>("").ends_with("Material"))
            remapped_.insert(entry["first"]["name"].as<std::string>(""));
    }
    const YAML::Node materials = unity_section(file.text(), "materials");
    if (!materials.IsMap()) return;
    replaces_all_ = materials["materialImportMode"].as<int>(1) == 0 || materials["importMaterials"].as<int>(1) == 0;
    // Before Unity 2017.2 there was no such key, and every material was a file of its own.
    if (materials["materialLocation"].as<int>(materials["importMaterials"] ? 0 : 1) != 0) return;
    material_naming_ = materials["materialName"].as<int>(0);
    material_folders_ = upwards(model_, "Materials");
    if (materials["materialSearch"].as<int>(1) == 0) material_folders_.resize(1);
}

void ModelImportSettings::read_godot(const FileData& file) {
    for (const char* up : {"", "../"})
        for (const char* name : {"images/", "materials/", "maps/", "tex/"})
            texture_folders_.push_back(std::string(up) + name);
    engine_ = Engine::godot;
    makes_lods_ = file.text().find("generate_lods=false") == npos;
    std::string_view owner;
    for (std::string_view line : split(file.text(), '\n')) {
        line = trimmed(line, " \t\r,");
        if (line.ends_with(": {")) owner = trimmed(line.substr(0, line.size() - 3), "\"");
        if (line == R"("use_external/enabled": true)") remapped_.emplace(owner);
        // The last one is "Discard All Textures".
        if (line == R"(importer="skip")" || line == R"(importer="keep")" ||
            line.ends_with("/embedded_image_handling=0"))
            replaces_all_ = true;
    }
}

bool ModelImportSettings::replaces(const std::string& material, const std::string& texture) const {
    if (replaces_all_ || remapped_.contains(material)) return true;
    std::string name = material;
    if (material_naming_ == 0 && !texture.empty()) name = stem_of(texture);
    if (material_naming_ == 2) name = stem_of(model_) + '-' + material;
    std::ranges::replace_if(name, [](char letter) { return std::string_view("/\\:*?<>|").find(letter) != npos; }, '_');
    return std::ranges::any_of(material_folders_, [&](const std::string& folder) {
        return files_->find_in_any_case(path_beside(model_, folder + name + ".mat")).has_value();
    });
}

}  // namespace drawcost::inline importers
