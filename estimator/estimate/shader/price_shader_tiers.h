#pragma once

#include <functional>
#include <string>
#include <vector>

#include "estimator/estimate/shader/price_shader_files.h"

namespace drawcost::inline estimates {

/// How one quality tier compiles a shader, and the GPUs that run it.
struct ShaderTier {
    std::string name;
    std::vector<const Gpu*> gpus;
    ShaderJob job;
};

/// Whether two jobs give one file the same costs, whatever is in it.
[[nodiscard]] bool compile_alike(const ShaderJob& a, const ShaderJob& b);

/// Prices each file on each of its tiers. Tiers that compile a file to the same code share one result; the others'
/// results name their tiers. With `one_program`, the files are priced together, on the tiers of the first.
/// `progress` counts files.
[[nodiscard]] std::vector<PricedShaderFile> price_shader_tiers(
    const std::vector<std::string>& paths, const std::function<std::vector<ShaderTier>(const std::string&)>& tiers_of,
    bool one_program, const Progress& progress = {}, const FileSource& files = {});

}  // namespace drawcost::inline estimates
