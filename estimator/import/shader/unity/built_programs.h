// The programs that Unity has compiled, in a bundle or in Library/ShaderCache.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/files/file_source.h"
#include "estimator/asset/shader/shader_module.h"

namespace drawcost::unity {

/// GLSL with all its stages, or one stage's SPIR-V.
struct BuiltProgram {
    std::string shader;  ///< Empty in the cache, as is the pass.
    std::string pass;
    std::vector<std::string> keywords;
    Api api = Api::gles;
    std::string code;

    auto operator<=>(const BuiltProgram&) const = default;
};

struct BuiltPrograms {
    std::vector<BuiltProgram> programs;
    std::vector<std::string> unread;  ///< The shaders that were built for neither OpenGL ES 3 nor Vulkan.
};

/// By its name.
[[nodiscard]] bool is_in_shader_cache(const std::string& path);
/// Whether a file of the cache is for OpenGL ES 3 or Vulkan. The rest are the editor's own.
[[nodiscard]] bool is_cached_program(std::string_view bytes);

/// Each once. Throws InputError.
[[nodiscard]] BuiltPrograms built_programs(const FileData& file);

}  // namespace drawcost::unity
