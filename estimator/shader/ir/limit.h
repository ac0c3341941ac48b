#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <stdexcept>

namespace drawcost::ir {

/// A valid shader that is past one of our own limits.
struct TooLarge : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A limit of a GPU's compiler. It remembers its answers, so that what was built under it can serve every GPU whose
/// limit would have given the same. A switch is a limit of 0 or 1.
class Limit {
public:
    explicit Limit(int most = 0) : most_(size_of(most)) {}

    [[nodiscard]] std::size_t most() const { return most_; }
    bool allows(std::size_t size = 1) {
        if (size <= most_)
            largest_allowed_ = std::max(largest_allowed_, size);
        else
            smallest_refused_ = std::min(smallest_refused_, size);
        return size <= most_;
    }
    [[nodiscard]] bool agrees_with(int most) const {
        return size_of(most) >= largest_allowed_ && size_of(most) < smallest_refused_;
    }

private:
    static std::size_t size_of(int most) { return static_cast<std::size_t>(std::max(most, 0)); }

    std::size_t most_;
    std::size_t largest_allowed_ = 0;
    std::size_t smallest_refused_ = std::numeric_limits<std::size_t>::max();
};

}  // namespace drawcost::ir
