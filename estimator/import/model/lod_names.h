#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace drawcost::inline importers {

/// Siblings that stand for one object at several levels of detail.
struct NamedLods {
    std::string name;
    std::vector<std::vector<std::size_t>> levels;  ///< Places in the list of names, from the finest level on.
};

/// Finds chains such as Rock_LOD0, Rock_LOD1 among the names of siblings. A plain "Rock" beside "Rock_LOD1" is LOD0.
[[nodiscard]] std::vector<NamedLods> find_named_lods(std::span<const std::string> names);
[[nodiscard]] bool has_lod_suffix(const std::string& name);

}  // namespace drawcost::inline importers
