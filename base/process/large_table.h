#pragma once

#include <vector>

#include "base/process/os.h"

namespace drawcost::inline base {

/// Zeros, for a table that is filled whole and read at random. In small pages, a large one is slowed by faults and by
/// looking up addresses.
template <class Item>
[[nodiscard]] std::vector<Item> large_table(std::size_t count) {
    std::vector<Item> table;
    table.reserve(count);
    prefer_large_pages(table.data(), count * sizeof(Item));
    table.resize(count);
    return table;
}

}  // namespace drawcost::inline base
