#pragma once

#include <string>
#include <vector>

#include "base/files/file_source.h"
#include "estimator/import/shader/shader_file.h"

namespace drawcost::inline importers {

/// The values that ShaderImportOptions::dialect takes.
[[nodiscard]] std::vector<std::string> dialect_names();

[[nodiscard]] ShaderFile import_shader(const FileData& file, const ShaderImportOptions& options,
                                       const FileSource& files);

/// The code of one Godot shader, even where `file` has the name of the scene that holds it.
[[nodiscard]] ShaderFile import_godot_shader(const FileData& file, const ShaderImportOptions& options,
                                             const FileSource& files);

}  // namespace drawcost::inline importers
