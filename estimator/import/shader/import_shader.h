#pragma once

#include <string>
#include <vector>

#include "estimator/import/shader/shader_file.h"
#include "estimator/platform/file_source.h"

namespace drawcost {

/// The values that ShaderImportOptions::dialect takes.
[[nodiscard]] std::vector<std::string> dialect_names();

[[nodiscard]] ShaderFile import_shader(const FileData& file, const ShaderImportOptions& options,
                                       const FileSource& files);

}  // namespace drawcost
