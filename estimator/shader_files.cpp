#include "estimator/shader_files.h"

#include "estimator/import/shader/import_shader.h"
#include "estimator/import/shader/stages.h"
#include "estimator/platform/find_files.h"

namespace drawcost {

bool is_shader_path(const std::string& path) {
    // Short ones that more often mean something else, such as .cs and .ps, are read only when named.
    constexpr std::string_view extensions =
        " .vert .tesc .tese .geom .frag .comp .vsh .fsh .gsh .csh .vs .fs .vp .fp .glsl .essl .glslv .glslf .glslinc"
        " .vshader .fshader .spv .hlsl .hlsli .slang .shader .gdshader .gdshaderinc ";
    const std::string extension = extension_of(path);
    return extensions.find(' ' + extension + ' ') != std::string_view::npos ||
           (extension != ".txt" && !unpriced_kind_by_extension(path).empty());
}

ShaderFile read_shader(const std::string& path, const ShaderImportOptions& options, const FileSource& files) {
    return import_shader(files.read(path), options, files);
}

}  // namespace drawcost
