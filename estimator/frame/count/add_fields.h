#pragma once

#include <cstddef>

namespace drawcost::inline frame_model {

/// Adds each of the named members of `other` to that of `sum`.
template <class Sum, class... Fields>
Sum& add_fields(Sum& sum, const Sum& other, Fields... fields) {
    ((sum.*fields += other.*fields), ...);
    return sum;
}

/// `sum` is at least as long as `other`.
template <class List>
void add_items(List& sum, const List& other) {
    for (std::size_t i = 0; i < other.size(); ++i) sum[i] += other[i];
}

}  // namespace drawcost::inline frame_model
