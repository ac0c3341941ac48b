#pragma once

#include <set>
#include <string>

#include "project/files/snapshot.h"

namespace drawcost::inline projects {

/// Tells apart the checkouts that shards ran on. In a repository it is of HEAD, and of what differs from HEAD among the
/// tracked files and `assets`. Elsewhere all of `assets` are read. Their paths are as seen from the working folder.
[[nodiscard]] std::string checkout_digest(const std::set<std::string>& assets, const Snapshot& files);

}  // namespace drawcost::inline projects
