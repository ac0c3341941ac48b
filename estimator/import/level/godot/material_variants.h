// A shader is priced with the values that its materials give it.
#pragma once

#include <string>
#include <string_view>

#include "base/files/file_source.h"
#include "estimator/import/shader/shader_file.h"

namespace drawcost::godot {

/// Whether the file is a StandardMaterial3D or an ORMMaterial3D, by the start of its text.
[[nodiscard]] bool is_standard_material_file(std::string_view text);
/// Our stand-in for the shader that Godot writes for it. Throws InputError.
[[nodiscard]] ShaderFile read_standard_material(const std::string& path, const ShaderImportOptions& options,
                                                const FileSource& files);

/// Gives the shaders of a file one variant for each set of values that the project's materials have for them.
void add_material_values(const std::string& path, ShaderFile& file, const FileSource& files);

}  // namespace drawcost::godot
