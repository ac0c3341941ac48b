#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace drawcost::inline base {

/// Sorts the indices under `count` into groups for which `equal(a, b)` holds, so that each group's work is done once.
template <class Equal>
[[nodiscard]] std::vector<std::vector<std::size_t>> equal_groups(std::size_t count, const Equal& equal) {
    std::vector<std::vector<std::size_t>> groups;
    for (std::size_t i = 0; i < count; ++i) {
        const auto known = std::ranges::find_if(groups, [&](const auto& group) { return equal(group.front(), i); });
        (known == groups.end() ? groups.emplace_back() : *known).push_back(i);
    }
    return groups;
}

}  // namespace drawcost::inline base
