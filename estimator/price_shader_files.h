#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "estimator/price_shader.h"
#include "estimator/shader_files.h"

namespace drawcost {

struct PricedShaderFile {
    std::string path;
    ShaderFile file;
    std::vector<std::vector<ShaderCost>> costs;  ///< By module, then by GPU.
    std::optional<InputError> error;             ///< If so, there are no costs.
};

struct ShaderJob {
    ShaderImportOptions import;
    PricingOptions pricing;
    /// The files are the stages of one program. Stages that share a file always are.
    bool one_program = false;
};

/// Reads and prices each file, in parallel. One file's fault does not stop the others.
[[nodiscard]] std::vector<PricedShaderFile> price_shader_files(const std::vector<std::string>& paths,
                                                               std::span<const Gpu* const> gpus, const ShaderJob& job,
                                                               const FileSource& files = {});

}  // namespace drawcost
