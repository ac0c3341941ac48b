// The syntax that Godot's scenes, resources, import files and settings share.
#pragma once

#include <string>
#include <vector>

#include "base/files/file_source.h"
#include "estimator/import/engine/value.h"

namespace drawcost::godot {

/// "[tag key=value ...]", and the "key = value" lines after it.
struct Section {
    std::string tag;
    int line = 0;
    Value heading;
    Value properties;
};

/// What stands before the first heading is a section with no tag. A reference to another file has "@" and the id of its
/// `ext_resource` as its text. Throws InputError.
[[nodiscard]] std::vector<Section> read_sections(const FileData& file);

/// A file of settings as one map, whose keys are "section/key".
[[nodiscard]] Value read_settings_file(const FileData& file);

}  // namespace drawcost::godot
