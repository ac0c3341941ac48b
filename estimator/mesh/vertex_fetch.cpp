#include "estimator/mesh/vertex_fetch.h"

#include <bit>

namespace drawcost::inline mesh_counts {
namespace {

constexpr std::uint64_t line_bytes = 64;
constexpr std::uint64_t cache_lines = 2048;

class LineCache {
public:
    LineCache(std::uint64_t stride, std::uint64_t vertices)
        : stride_(stride), tags_(std::min(std::bit_ceil(vertices * stride / line_bytes + 2), cache_lines)) {}

    /// Gives the lines that missed.
    std::uint64_t fetch(std::span<const std::uint32_t> vertices) {
        std::uint64_t misses = 0;
        const std::uint64_t mask = tags_.size() - 1;
        const auto touch = [&](std::uint64_t line) {
            const auto tag = static_cast<std::uint32_t>(line + 1);
            misses += tags_[line & mask] != tag ? 1 : 0;
            tags_[line & mask] = tag;
        };
        const std::uint64_t stride = stride_;
        if (line_bytes % std::max<std::uint64_t>(stride, 1) == 0) {
            for (const std::uint32_t vertex : vertices) touch(vertex * stride / line_bytes);
            return misses;
        }
        for (const std::uint32_t vertex : vertices) {
            const std::uint64_t start = vertex * stride;
            touch(start / line_bytes);
            for (std::uint64_t step = line_bytes; step < stride; step += line_bytes) touch((start + step) / line_bytes);
            touch((start + stride - 1) / line_bytes);
        }
        return misses;
    }

private:
    std::uint64_t stride_;
    std::vector<std::uint32_t> tags_;
};

}  // namespace

Bytes fetched_bytes(const Primitive& primitive, std::span<const Stream> streams) {
    // Streams of one stride miss alike.
    std::vector<std::uint32_t> strides;
    std::vector<LineCache> caches;
    for (const Stream& stream : streams) {
        if (std::ranges::count(strides, stream.stride) > 0) continue;
        strides.push_back(stream.stride);
        caches.emplace_back(stream.stride, primitive.end_vertex() - primitive.first_vertex());
    }

    // Most indices name a vertex that was only just shaded, and so fetch nothing.
    std::array<std::uint32_t, 64> recent{};
    recent.fill(std::numeric_limits<std::uint32_t>::max());
    std::array<std::uint32_t, index_batch_size> fresh;
    std::vector<std::uint64_t> misses(caches.size());
    for_each_index_batch(primitive, [&](std::span<const std::uint32_t> indices) {
        std::size_t count = 0;
        for (const std::uint32_t index : indices) {
            fresh[count] = index;
            count += recent[index % recent.size()] != index ? 1 : 0;
            recent[index % recent.size()] = index;
        }
        for (std::size_t cache = 0; cache < caches.size(); ++cache)
            misses[cache] += caches[cache].fetch({fresh.data(), count});
    });

    Bytes total;
    for (const Stream& stream : streams)
        total += Bytes{misses[static_cast<std::size_t>(std::ranges::find(strides, stream.stride) - strides.begin())] *
                       line_bytes};
    return total;
}

}  // namespace drawcost::inline mesh_counts
