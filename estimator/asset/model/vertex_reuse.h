#pragma once

// How many times a GPU runs the vertex shader for a list of triangles.

#include <cstdint>
#include <vector>

#include "estimator/asset/model/geometry.h"

namespace drawcost::inline models {
struct Pipeline;
}  // namespace drawcost::inline models

namespace drawcost::inline assets {

struct VertexReuse {
    /// A miss shades this many consecutive vertices, used or not. A power of two; 1 for a plain cache.
    std::uint32_t run_length = 1;
    /// Shaded vertices that are kept. The oldest leaves first.
    std::uint32_t cache_vertices = 32;
    /// When not 0, nothing is kept from one batch to the next, and a batch ends at this many triangles or when the
    /// cache is full.
    std::uint32_t batch_triangles = 0;

    bool operator==(const VertexReuse&) const = default;
};

[[nodiscard]] VertexReuse reuse_of(const Pipeline& pipeline);
/// A large cache would hold whole rows of a sample's patches, as it never holds those of the mesh itself.
[[nodiscard]] VertexReuse reuse_in(const Primitive& primitive, VertexReuse reuse);

/// Replays one draw. Give it every triangle for position shading, or the visible ones for varying shading.
class VertexCache {
public:
    /// Vertices lie from `first_vertex` to before `end_vertex`.
    VertexCache(const VertexReuse& reuse, std::uint32_t end_vertex, std::uint32_t first_vertex = 0);

    void add(std::uint32_t vertex) {
        std::uint32_t& entered = entered_[(vertex >> shift_) - first_run_];
        if (clock_ - entered > capacity_) {
            entered = clock_++;
            ++misses_;
        }
    }
    void add(const Triangle& triangle) {
        if (batch_triangles_ != 0) make_room(triangle);
        for (const std::uint32_t vertex : triangle) add(vertex);
    }
    /// Vertices one after another, with no regard to batches.
    void add_all(std::span<const std::uint32_t> vertices);
    /// Forgets the cached vertices, as between instances, and keeps the count.
    void flush();

    [[nodiscard]] std::uint64_t shaded() const { return misses_ << shift_; }

private:
    void make_room(const Triangle& triangle);

    int shift_;
    std::uint32_t first_run_;
    std::uint32_t capacity_;  ///< In runs.
    std::uint32_t batch_triangles_;
    std::vector<std::uint32_t> entered_;  ///< For each run, the clock when it was last shaded.
    std::uint32_t clock_;
    std::uint64_t misses_ = 0;
    std::uint32_t batch_start_;
    std::uint32_t batch_size_ = 0;
};

/// For one instance of the whole primitive, in any topology.
[[nodiscard]] std::uint64_t vertices_shaded(const Primitive& primitive, const VertexReuse& reuse);

}  // namespace drawcost::inline assets
