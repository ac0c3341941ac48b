#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "estimator/import/engine/godot/project_settings.h"
#include "estimator/import/level/frame_builder.h"
#include "estimator/import/level/godot/library.h"

namespace drawcost::godot {

/// Turns Godot's materials into shaders, values and textures. Its functions throw InputError.
class Materials {
public:
    Materials(const LevelRequest& request, Library& library, const ProjectSettings& settings, FrameBuilder& builder);

    /// `defines` describe the scene's lighting. `usual_type` is as for standard_shader. A material whose shader is
    /// unsupported is an omission, and is drawn as one with none.
    [[nodiscard]] const Modules& modules(const Asset& material, std::string_view usual_type,
                                         std::vector<std::string> defines);
    /// With the material's values and textures. A sampler that reads the screen or its depth is left unbound.
    [[nodiscard]] DrawSettings settings(const Asset& material, const Modules& modules);

    /// Of any kind of texture resource. Empty for none.
    [[nodiscard]] std::optional<TextureBinding> texture(const Value& reference);
    /// Of the part that an atlas texture shows, or else of the whole.
    [[nodiscard]] glm::vec2 texture_size(const Value& reference);

    bool is_compatibility = false;

private:
    [[nodiscard]] Modules compile(const Asset& material, std::string_view usual_type,
                                  const ShaderImportOptions& options);
    [[nodiscard]] std::optional<TextureBinding> made_texture(const Asset& asset);
    [[nodiscard]] TextureBinding sampler(const Value& value, const std::vector<std::string>& hints,
                                         const Asset& material);

    const LevelRequest& request_;
    Library& library_;
    const ProjectSettings& settings_;
    FrameBuilder& builder_;
    std::map<std::tuple<std::string, const Resource*, std::string_view, std::vector<std::string>>, Modules> modules_;
    std::map<std::pair<std::string, const Resource*>, std::optional<TextureBinding>> textures_;
};

/// Whether a shader has this render mode or uses this word, as ShaderModule::hints lists them.
[[nodiscard]] bool has_mode(const Modules& modules, std::string_view mode);
/// Its uniforms that have this hint.
[[nodiscard]] std::vector<std::string> uniforms_with(const Modules& modules, std::string_view hint);

/// What a material gives a uniform that is no sampler, cut to the uniform's size. Empty when it gives nothing.
[[nodiscard]] std::vector<double> uniform_value(const Value& value, const std::vector<std::string>& hints);
/// Its property for a uniform.
[[nodiscard]] const Value& parameter(const Asset& material, const std::string& uniform);

}  // namespace drawcost::godot
