#pragma once

// What KHR_meshopt_compression adds to EXT_meshopt_compression, after Appendix A and B of its specification.

#include <cstddef>
#include <span>

namespace drawcost::inline importers {

inline constexpr std::byte meshopt_version_1{0xA1};

/// Fills `elements` from a stream of version 1. `stride` is a multiple of 4, up to 256. False when it is damaged.
[[nodiscard]] bool decode_meshopt_attributes(std::span<const std::byte> stream, std::size_t stride,
                                             std::span<std::byte> elements);

/// From YCoCg to RGB, in place. `stride` is 4 or 8.
void apply_meshopt_color_filter(std::span<std::byte> elements, std::size_t stride);

}  // namespace drawcost::inline importers
