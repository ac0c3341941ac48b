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
    /// The user's functions that it runs, in order.
    std::array<std::string_view, 3> functions;
    /// GLSL declarations, with several names to a line. `in` is read from the stage before, `out` is a result and
    /// may have a default, and `inout` is both. A line may use those above it.
    std::array<std::string_view, 2> built_ins;
    /// What the engine does with a result when the user writes it, and when not.
    struct Ending {
        std::string_view if_written;
        std::string_view then;
        std::string_view otherwise;
    };
    std::array<Ending, 3> endings;
    std::string_view left_out;
};

[[nodiscard]] std::span<const GodotStage> godot_stages();

/// For every shader type.
extern const std::string_view godot_common_built_ins;

}  // namespace drawcost::inline shader_import
