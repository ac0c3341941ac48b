#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "estimator/import/engine/godot/resource_file.h"

namespace drawcost::inline shader_import {

/// Whether the name is that of one of Godot's text scenes or resources, which may hold shaders.
[[nodiscard]] bool is_godot_resource(const std::string& path);
[[nodiscard]] bool has_embedded_shader(std::string_view text);

/// The code of a Shader or a VisualShader, after as many empty lines as keep its lines' numbers. Throws InputError.
[[nodiscard]] std::string shader_text(const godot::ResourceFile& file, const godot::Resource& shader);

struct EmbeddedShader {
    std::string id;  ///< Empty when the shader is the file's own resource.
    std::string text;
};

/// Throws InputError.
[[nodiscard]] std::vector<EmbeddedShader> shaders_embedded_in(const FileData& file);

}  // namespace drawcost::inline shader_import
