#pragma once

#include <functional>

#include "base/files/file_source.h"
#include "estimator/import/shader/shader_file.h"

namespace drawcost::unity {

/// Whether it is a bundle, or a file of Library/ShaderCache.
[[nodiscard]] bool is_built(const FileData& file);

/// Every variant that Unity compiled. A bundle's passes are named "SHADER: PASS". `import_code` reads one program, of
/// GLSL or SPIR-V. Throws InputError.
[[nodiscard]] ShaderFile import_built_shaders(
    const FileData& file, const ShaderImportOptions& options,
    const std::function<ShaderFile(const FileData&, const ShaderImportOptions&)>& import_code);

}  // namespace drawcost::unity
