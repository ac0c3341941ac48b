#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "estimator/asset/shader/shader_module.h"

namespace drawcost::inline frame_model {

/// What a frame file puts before the name of one of the shaders in shaders/.
inline constexpr std::string_view built_in_prefix = "builtin:";

/// The specialisation constants of the built-in shaders, by id.
enum class Feature : std::uint32_t {
    base_color_map,
    metallic_roughness_map,
    normal_map,
    occlusion_map,
    emissive_map,
    alpha_test,
    vertex_color,
    second_uv,
    uv_transform,
    shadows,
    lights,
    skinned,
    morph_targets,
    instanced,
    second_source,
};

/// Such as "unlit". An unknown name is an InputError at `where`, with the nearest one.
[[nodiscard]] std::shared_ptr<const ShaderModule> built_in_shader(std::string_view name,
                                                                  const SourceLocation& where = {});
[[nodiscard]] inline bool is_built_in(const ShaderModule& module) { return module.file.starts_with(built_in_prefix); }

}  // namespace drawcost::inline frame_model
