#include "estimator/import/shader/godot/resources.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/files/path.h"
#include "base/input_error.h"
#include "estimator/import/shader/godot/visual_shader.h"

namespace drawcost::inline shader_import {

bool is_godot_resource(const std::string& path) { return has_extension(path, " .tres .tscn "); }

bool has_embedded_shader(std::string_view text) {
    return std::ranges::any_of(std::array{"[sub_resource type=\"Shader\"", "[gd_resource type=\"Shader\"",
                                          "[sub_resource type=\"VisualShader\"", "[gd_resource type=\"VisualShader\""},
                               [&](const char* heading) { return text.find(heading) != std::string_view::npos; });
}

std::string shader_text(const godot::ResourceFile& file, const godot::Resource& shader) {
    const Value& code = shader.properties["code"];
    // Godot 4.5 and later save only the graph.
    if (!code && shader.type == "VisualShader")
        return std::string(static_cast<std::size_t>(std::max(shader.line - 1, 0)), '\n') +
               visual_shader_code(file, shader);
    return std::string(static_cast<std::size_t>(std::max(code.line - 1, 0)), '\n') + code.text;
}

std::vector<EmbeddedShader> shaders_embedded_in(const FileData& file) {
    constexpr std::size_t most_shaders = 256;
    const godot::ResourceFile read = godot::read_resource_file(file);
    std::vector<EmbeddedShader> shaders;
    for (const godot::Resource& resource : read.resources) {
        if (resource.type != "Shader" && resource.type != "VisualShader") continue;
        if (shaders.size() == most_shaders)
            throw InputError({file.path}, fmt::format("holds more shaders than the limit of {}", most_shaders));
        if (std::string text = shader_text(read, resource); text.find_first_not_of(" \t\r\n") != std::string::npos)
            shaders.push_back({resource.id, std::move(text)});
    }
    return shaders;
}

}  // namespace drawcost::inline shader_import
