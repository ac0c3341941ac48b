#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files/file_source.h"
#include "estimator/import/engine/value.h"

namespace drawcost::godot {

struct Resource {
    std::string type;
    std::string id;  ///< Empty for the file's own.
    int line = 0;
    Value properties;
};

struct SceneNode {
    std::string name;
    std::string type;                   ///< Empty for an instance, and for a change to a node that an instance brings.
    std::optional<std::string> parent;  ///< Its path from the root, which is ".". The root has none.
    Value instance;
    int line = 0;
    Value properties;
};

/// A scene or a resource, saved as text or binary. A reference to another file has its path as its text, and its UID,
/// if any, as its one key.
struct ResourceFile {
    std::string path;
    std::vector<Resource> resources;  ///< The file's own comes last, unless it is a scene.
    std::vector<SceneNode> nodes;     ///< Parents first.
    std::vector<Value> externals;
    std::string uid;
    int major_version = 4;

    /// By its id. Null for none.
    [[nodiscard]] const Resource* find(std::string_view id) const;
};

/// By its name.
[[nodiscard]] bool is_resource_file(const std::string& path);
[[nodiscard]] bool is_scene_file(const std::string& path);

/// Throws InputError.
[[nodiscard]] ResourceFile read_resource_file(const FileData& file);

}  // namespace drawcost::godot
