#pragma once

#include <string>

#include "base/files/file_source.h"
#include "estimator/import/shader/shader_file.h"

namespace drawcost::inline estimates {

/// Whether a file may be a shader, judging by its name. C#'s .cs and PostScript's .ps may be.
[[nodiscard]] bool is_shader_path(const std::string& path);
/// Whether it is one, in any language. Only a file whose extension other things share is read.
[[nodiscard]] bool is_shader_file(const std::string& path, const FileSource& files);

/// Takes the stage, version, API, dialect, prelude, entry point and constants that `given` sets.
void take_choices(const ShaderImportOptions& given, ShaderImportOptions& options);

/// Compiles a shader file of any dialect, or opens a SPIR-V file. Throws InputError; for a compile error, it holds
/// the user's file and line, and its reason ends with the text of that line.
[[nodiscard]] ShaderFile read_shader(const std::string& path, const ShaderImportOptions& options = {},
                                     const FileSource& files = {});

/// Likewise, with a variant for each way in which its project's materials use it.
[[nodiscard]] ShaderFile read_shader_as_used(const std::string& path, const ShaderImportOptions& options,
                                             const FileSource& files);

}  // namespace drawcost::inline estimates
