#include "estimator/texels/counting/texture_counts.h"

#include <cmath>

namespace drawcost::texels {

TextureCounts TextureCounts::scaled(double factor) const {
    TextureCounts whole = *this;
    for (const auto sum : sums)
        whole.*sum = static_cast<std::uint64_t>(std::round(static_cast<double>(this->*sum) * factor));
    return whole;
}

TextureCounts& TextureCounts::operator+=(const TextureCounts& other) {
    for (const auto sum : sums) this->*sum += other.*sum;
    levels |= other.levels;
    is_measured = is_measured || other.is_measured;
    return *this;
}

}  // namespace drawcost::texels
