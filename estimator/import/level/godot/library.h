#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "estimator/import/engine/godot/resource_file.h"
#include "estimator/import/engine/project.h"
#include "estimator/import/level/mesh_data.h"

namespace drawcost::godot {

/// What a reference leads to: a resource, or a file of another kind.
struct Asset {
    std::string path;
    const Resource* resource = nullptr;
    const Image* image = nullptr;  ///< One that a model holds.

    explicit operator bool() const { return !path.empty(); }
    [[nodiscard]] std::string_view type() const { return resource ? std::string_view(resource->type) : ""; }
    [[nodiscard]] const Value& operator[](std::string_view key) const;
    [[nodiscard]] SourceLocation where() const { return {path, resource ? resource->line : 0}; }
    /// For people.
    [[nodiscard]] std::string name() const;
};

/// A model with the settings that Godot imports it by.
struct Model {
    Scene scene;
    Value settings;
    std::vector<Value> materials;  ///< A reference for each of the scene's.
};

/// The files that one scene reaches, each read once. Its functions throw InputError.
class Library {
public:
    Library(const std::string& path, const FileSource& files);

    [[nodiscard]] const EngineProject& project() const { return project_; }
    [[nodiscard]] const FileSource& files() const { return files_; }

    /// Its references hold from anywhere.
    const ResourceFile& file(const std::string& path);
    const Model& model(const std::string& path);
    /// Empty for no reference, and for a file that is missing, which `missing` then lists.
    Asset find(const Value& reference);

    /// Returns a reference to a resource that Godot would make for the file at `path`.
    Value keep(Resource made, const std::string& path);

    std::map<std::string, SourceLocation> missing;
    Storage storage;

private:
    [[nodiscard]] std::string path_of(const Value& reference);
    Value material_of(const Model& model, const Material& material);

    const FileSource& files_;
    EngineProject project_;
    std::map<std::string, ResourceFile> resource_files_;
    std::map<std::string, Model> models_;
    std::deque<Resource> made_;
    std::unordered_map<std::string, Asset> found_;  ///< By a reference's text.
};

[[nodiscard]] glm::mat4 transform_of(const Value& value);
/// Godot keeps colours as a display shows them.
[[nodiscard]] glm::vec4 linear_color(glm::vec4 color);

}  // namespace drawcost::godot
