#pragma once

#include <array>
#include <span>
#include <string_view>

#include "estimator/asset/shader/shader_module.h"

namespace drawcost::inline shader_import {

/// One GPU stage of one of Godot's shader types.
struct GodotStage {
    std::string_view shader_type;
    Stage stage = Stage::fragment;
    /// The user's functions that main() calls, in order, where it has no `engine_files`.
    std::array<std::string_view, 3> functions;
    /// GLSL declarations, with several names to a line. `in` is read from the stage before, `out` is a result and
    /// may have a default, and `inout` is both. A `local` starts as zero. A line may use those above it.
    std::array<std::string_view, 2> built_ins;
    /// Those in engine/ that run it, with spaces between. With none, main() only calls the user's functions.
    std::string_view engine_files;
    std::string_view assumed;  ///< Of a shader that no scene draws.
};

[[nodiscard]] std::span<const GodotStage> godot_stages();

/// For every shader type.
extern const std::string_view godot_common_built_ins;

}  // namespace drawcost::inline shader_import
