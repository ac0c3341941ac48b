// A scene's objects, with those of its prefabs and models brought in and overridden.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/input_error.h"
#include "estimator/import/level/unity/assets.h"

namespace drawcost::unity {

using FileId = std::int64_t;

/// A game object or a component.
struct Part {
    std::string type;
    std::shared_ptr<const Value> fields;  ///< Instances share them until one is overridden.
    SourceLocation where;
    FileId owner = 0;                         ///< A component's game object.
    FileId parent = 0;                        ///< A transform's.
    std::vector<std::vector<FileId>> levels;  ///< An LOD group's renderers.
    bool is_placed_by_model = false;

    [[nodiscard]] const Value& operator[](std::string_view key) const { return (*fields)[key]; }
    [[nodiscard]] bool is_transform() const { return type.ends_with("Transform"); }
};
using Parts = std::map<FileId, Part>;

inline constexpr std::size_t max_scene_parts = 4'000'000;

/// Throws InputError.
[[nodiscard]] Parts read_parts(const std::string& path, Assets& assets);

}  // namespace drawcost::unity
