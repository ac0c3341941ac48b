#pragma once

#include <string>

#include "estimator/import/level/level.h"
#include "estimator/import/shader/shader_file.h"

namespace drawcost::unity {

[[nodiscard]] FrameDescription read_level(const LevelRequest& request);

/// Whether the file is a material of a Unity project whose shader is not one of the project's own files. A shader
/// that is gets priced for all its materials at once.
[[nodiscard]] bool is_material_of_engine_shader(const std::string& path, const FileSource& files);
/// The programs that draw such a material. Throws InputError.
[[nodiscard]] ShaderFile read_material_shader(const std::string& path, const ShaderImportOptions& options,
                                              const FileSource& files);

}  // namespace drawcost::unity
