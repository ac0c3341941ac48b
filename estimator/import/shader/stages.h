#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "estimator/asset/shader/shader_module.h"

namespace drawcost::inline shader_import {

/// The stage that an extension names, as in "sky.frag" or "sky.vs.hlsl".
[[nodiscard]] std::optional<Stage> stage_by_extension(const std::string& path);
/// The stage that the last word of a name hints at, as in "sky_ps" or "SkyVertex".
[[nodiscard]] std::optional<Stage> stage_by_word(std::string_view name);
/// The same, for a file's name without its extension.
[[nodiscard]] std::optional<Stage> stage_by_stem(const std::string& path);
/// "task", "mesh" or "ray-tracing" for a file whose extension says so, and otherwise empty.
[[nodiscard]] std::string_view unpriced_kind_by_extension(const std::string& path);

[[nodiscard]] Assumption guessed_stage_note(const std::string& path);

struct UnpricedEntryPoint {
    std::string name;
    std::string_view kind;
};

[[nodiscard]] InputError unpriced_stage_error(const std::string& path, std::string_view kind);
/// For a file that has other entry points, which are priced.
[[nodiscard]] std::vector<Assumption> unpriced_stage_notes(const std::string& path,
                                                           const std::vector<UnpricedEntryPoint>& entry_points);

}  // namespace drawcost::inline shader_import
