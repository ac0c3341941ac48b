// The part of YAML that Unity writes. A general parser refuses its headings, and takes many times as long.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/files/file_source.h"
#include "estimator/import/engine/value.h"

namespace drawcost::unity {

/// One object of a scene, a prefab or an asset.
struct Object {
    std::string id;    ///< Its file ID.
    std::string type;  ///< Such as "MeshRenderer".
    int line = 0;
    bool is_stripped = false;  ///< It stands for an object that a prefab brings.
    Value fields;
};

/// By its name: a scene, a prefab, a material, an atlas or an asset.
[[nodiscard]] bool is_object_file(const std::string& path);

/// Every scalar is text. Throws InputError.
[[nodiscard]] std::vector<Object> read_objects(const FileData& file);
/// A file of one document, such as a .meta.
[[nodiscard]] Value read_yaml(const std::string& path, std::string_view text);

/// The bytes that a field spells in hexadecimal.
[[nodiscard]] std::string bytes_of(const Value& field);

}  // namespace drawcost::unity
