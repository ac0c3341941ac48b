#pragma once

#include <cstdint>
#include <string_view>

#include "estimator/import/engine/godot/resource_file.h"

namespace drawcost::godot {

[[nodiscard]] inline bool is_binary_resource(std::string_view bytes) {
    return bytes.starts_with("RSRC") || bytes.starts_with("RSCC");
}

enum class ResourceParts : std::uint8_t { all, links };

/// Throws InputError.
[[nodiscard]] ResourceFile read_binary_resource(const FileData& file, ResourceParts parts = ResourceParts::all);

}  // namespace drawcost::godot
