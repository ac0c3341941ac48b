#pragma once

#include <span>
#include <string>
#include <vector>

#include "rules/check/project_tree.h"

namespace drawcost {

/// The places in `all` of the models that may name a `changed` file, by a search of their bytes; some may repeat.
/// A change of shaders alone reads no model.
[[nodiscard]] std::vector<std::size_t> models_linking_to(std::span<const std::string> changed,
                                                         std::span<const ProjectFile> all, const Snapshot& files);

}  // namespace drawcost
