#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/files/file_source.h"

namespace drawcost::inline shader_import {

/// Whether the name is that of one of Godot's text scenes or resources, which may hold shaders.
[[nodiscard]] bool is_godot_resource(const std::string& path);
[[nodiscard]] bool has_embedded_shader(std::string_view text);

struct EmbeddedShader {
    std::string id;    ///< Empty when the shader is the file's own resource.
    std::string text;  ///< After as many empty lines as keep its lines' numbers.
};

/// Throws InputError for code that is cut off, and for a visual shader that was saved without its code.
[[nodiscard]] std::vector<EmbeddedShader> shaders_embedded_in(const FileData& file);

}  // namespace drawcost::inline shader_import
