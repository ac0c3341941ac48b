#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "estimator/shader/ir/graph.h"

namespace drawcost::test {

/// Runs one thread of a graph. Inputs, uniforms and texels are pseudo-random values that depend on `seed` and on
/// their names alone. Returns each output scalar as "name[i]", and "discarded" if it was.
[[nodiscard]] std::map<std::string, double> evaluate(const ir::Graph& graph, const ir::Declarations& declarations,
                                                     std::uint32_t seed);

/// What `evaluate` gives to scalar `index` of the input or uniform block `name`: a multiple of 1/16 from -2 to 2.
[[nodiscard]] double input_value(const std::string& name, std::uint64_t index, std::uint32_t seed);

}  // namespace drawcost::test
