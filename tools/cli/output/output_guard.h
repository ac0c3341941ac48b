#pragma once

// What `--output` and `--depfile` may not replace.

#include <set>
#include <string>

#include "project/files/boundary.h"

namespace drawcost::inline cli {

/// Throws InputError when writing `output` would replace one of `inputs`, under any name, or any asset, configuration
/// or baseline; and when a link on its way, which the change under check may have made, leads out of `boundary`.
void guard_output(const std::string& output, const std::set<std::string>& inputs, const Boundary& boundary);

}  // namespace drawcost::inline cli
