#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "estimator/asset/shader/shader_module.h"
#include "estimator/import/shader/text/token.h"

namespace drawcost::inline shader_import {

struct HlslEntryPoint {
    std::string name;
    std::optional<Stage> stage;      ///< When its attributes or semantics tell.
    std::string_view unpriced_kind;  ///< For a task, mesh or ray-tracing shader.
    const SourceText* file = nullptr;
};

/// The functions of preprocessed HLSL that can start a stage: `asked` if it is not empty, or else those that have
/// semantics or stage attributes and that nothing calls. Where there is a `main`, only it and those of its file count.
[[nodiscard]] std::vector<HlslEntryPoint> hlsl_entry_points(TokenSpan tokens, std::string_view asked);

/// The functions that `[patchconstantfunc("name")]` attributes name.
[[nodiscard]] std::vector<std::string_view> patch_functions(TokenSpan tokens);

}  // namespace drawcost::inline shader_import
