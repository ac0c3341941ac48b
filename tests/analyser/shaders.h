#pragma once

#include <string>

#include "estimator/estimate/shader/price_shader.h"
#include "estimator/shader/lower/lower.h"
#include "models/catalog/gpu.h"

namespace drawcost::test {

/// Compiles GLSL, as the file `name`.
[[nodiscard]] ShaderModule compile(const std::string& name, const std::string& source);

/// A fragment shader with `body` as its main function, from line 2, after any `functions` on line 1. It has the
/// varyings a, b, c (float), p, q (vec4), h, g (mediump vec4) and n (flat int), the uniforms u, v (float), count (int)
/// and table (vec4[64]), the sampler `picture`, and the outputs result (float), color (vec4) and tint (mediump vec4).
[[nodiscard]] ShaderModule fragment(const std::string& body, const std::string& functions = "");

/// Mali-G78's compiler with a pipe for each kind of thing that the tests count, at one a clock. Fitting the real
/// GPUs never changes what it gives.
[[nodiscard]] const Gpu& toy_gpu();

/// Throws std::logic_error if the graph is not valid after each stage that makes one.
void validate_stages(const ShaderModule& module, const Gpu& gpu);

/// Also validates each stage.
[[nodiscard]] ShaderCost toy_cost(const ShaderModule& module, const PricingOptions& options = {});

/// The toy GPU's pipes.
enum Pipe : std::uint8_t { float_math, other_math, moves, branches };

}  // namespace drawcost::test
