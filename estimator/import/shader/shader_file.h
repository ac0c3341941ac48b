#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/process/progress.h"
#include "estimator/asset/engine.h"
#include "estimator/asset/shader/shader_module.h"
#include "estimator/import/shader/variant_matrix.h"

namespace drawcost::inline importers {

struct ShaderImportOptions {
    std::vector<std::string> include_folders;
    std::vector<std::string> defines;  ///< "NAME" or "NAME=VALUE"; a later one replaces an earlier one.
    /// The stage of a file that has one; of a file that has several, the one to keep.
    std::optional<Stage> stage;
    std::optional<int> glsl_version;  ///< For a file that has no #version.
    std::optional<Api> api;
    std::map<std::uint32_t, double> specialization;
    std::string dialect;               ///< Empty to recognise it by content.
    std::string prelude;               ///< A file of declarations that the user's engine puts before each shader.
    std::string entry_point;           ///< Empty for all of them.
    std::string platform = "android";  ///< As in TextureSettings, for an engine's defines.
    EngineSettings engine;
    VariantMatrix variants;
    Progress progress;  ///< Counts the programs compiled.
};

struct ShaderFile {
    std::string dialect;
    /// One for each pass, variant, stage and entry point, in that order.
    std::vector<ShaderModule> modules;
    /// For each module, the index of the first one that is the same program, and so has the same cost.
    std::vector<std::size_t> first_identical;
    /// The file has no entry point, and so no modules: it is there for others to include.
    bool include_only = false;
    /// An engine adds code of its own to the stages, so a vertex output that the fragment stage ignores may be used.
    bool is_partial = false;
    /// Every other file that the result depends on, sorted.
    std::vector<std::string> included;
};

}  // namespace drawcost::inline importers
