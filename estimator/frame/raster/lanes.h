#pragma once

// Four numbers at once: the pixels of a quad, or the coordinates of a point. GCC and Clang turn these into the
// vector instructions of any processor. A comparison gives -1 in each lane where it holds, and 0 elsewhere.

#include <cstdint>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace drawcost::raster {

using Floats = float __attribute__((vector_size(16)));
using Ints = std::int32_t __attribute__((vector_size(16)));

/// A bit for each lane that is negative.
[[nodiscard]] inline unsigned lane_bits(Ints lanes) {
#ifdef __SSE2__
    return static_cast<unsigned>(_mm_movemask_ps(reinterpret_cast<__m128>(lanes)));
#else
    const Ints bits = (lanes < 0) & Ints{1, 2, 4, 8};
    return static_cast<unsigned>(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

/// The bits set in a value of lane_bits, from a table of sixteen nibbles.
[[nodiscard]] constexpr unsigned lane_count(unsigned bits) { return (0x4332322132212110ULL >> (4 * bits)) & 15U; }

/// The reverse of lane_bits.
[[nodiscard]] inline Ints lanes_of(unsigned bits) { return (Ints{1, 2, 4, 8} & static_cast<std::int32_t>(bits)) > 0; }

template <class Lanes>
[[nodiscard]] Lanes pick(Ints where, Lanes then, Lanes otherwise) {
    return reinterpret_cast<Lanes>((where & reinterpret_cast<Ints>(then)) |
                                   (~where & reinterpret_cast<Ints>(otherwise)));
}

}  // namespace drawcost::raster
