#pragma once

#include <optional>
#include <string>
#include <vector>

#include "estimator/import/engine/godot/resource_file.h"

namespace drawcost::inline shader_import {

/// What one node of a visual shader computes.
struct VisualNode {
    /// An expression for each output. "$0" is the first input at the node's own width, and "#0", "@0", "&0" and "!0"
    /// are it as a float, a vec2, a vec3 and a vec4. "%0" is it as a matrix or a sampler.
    std::vector<std::string> outputs;
    std::vector<std::string> usual_inputs;  ///< For those that are neither connected nor set.
    int width = 1;
    bool is_whole = false;  ///< Its outputs are matrices or samplers, and not numbers.
};

/// Empty for a type that is not one of Godot's pure functions.
[[nodiscard]] std::optional<VisualNode> visual_node(const godot::Resource& node);

}  // namespace drawcost::inline shader_import
