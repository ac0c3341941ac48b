#pragma once

#include <span>
#include <string>
#include <vector>

#include "project/files/change_set.h"
#include "project/files/project_tree.h"

namespace drawcost::inline jobs {

/// Those of `models` that may name a changed file, by a search of their bytes and of the material libraries in `all`.
[[nodiscard]] std::vector<std::string> models_linking_to(const ChangeSet& changed, std::span<const std::string> models,
                                                         std::span<const ProjectFile> all, const Snapshot& files);

}  // namespace drawcost::inline jobs
