#pragma once

#include <cstddef>

#include "estimator/asset/shader_module.h"
#include "estimator/ir/graph.h"

namespace drawcost {

/// Instructions visited, or scalar nodes made, with calls inlined and loops unrolled.
inline constexpr std::size_t max_inlined_size = 4'000'000;

/// All that the walk knows of a GPU, so that GPUs that agree on it share a graph.
struct LowerOptions {
    bool has_16_bit = true;
    bool relaxed_is_16_bit = true;
    bool widens_coordinates = false;
    int max_unrolled_trips = 0;
    int max_unrolled_size = 0;   ///< Scalar nodes, over all trips.
    int max_selected_array = 4;  ///< A longer array that is indexed at run time lives in memory.
    bool rewrite = true;

    bool operator==(const LowerOptions&) const = default;
};

struct LoweredShader {
    ir::Declarations declarations;
    ir::Graph graph;
    std::vector<Assumption> assumptions;
};

/// Interprets the module's entry point over symbolic scalars. Throws InputError when the module is malformed or too
/// large.
[[nodiscard]] LoweredShader lower_shader(const ShaderModule& shader, const LowerOptions& options);

}  // namespace drawcost
