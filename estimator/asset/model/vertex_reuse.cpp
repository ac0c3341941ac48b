#include "estimator/asset/model/vertex_reuse.h"

#include <bit>

#include "base/process/large_table.h"
#include "models/catalog/pipeline.h"

namespace drawcost::inline assets {

VertexReuse reuse_of(const Pipeline& pipeline) {
    return {static_cast<std::uint32_t>(pipeline.vertex_run_length),
            static_cast<std::uint32_t>(pipeline.vertex_cache_size),
            static_cast<std::uint32_t>(pipeline.vertex_batch_triangles)};
}

VertexReuse reuse_in(const Primitive& primitive, VertexReuse reuse) {
    constexpr std::uint32_t under_a_row_of_a_patch = 64;
    if (primitive.sample && !primitive.sample->is_simplified)
        reuse.cache_vertices = std::min(reuse.cache_vertices, under_a_row_of_a_patch);
    return reuse;
}

VertexCache::VertexCache(const VertexReuse& reuse, std::uint32_t end_vertex, std::uint32_t first_vertex)
    : shift_(std::countr_zero(std::bit_ceil(reuse.run_length))),
      first_run_(first_vertex >> shift_),
      capacity_(std::max(reuse.cache_vertices >> shift_, 3U)),
      batch_triangles_(reuse.batch_triangles),
      entered_(large_table<std::uint32_t>((end_vertex >> shift_) - first_run_ + 1)),
      clock_(capacity_ + 1),
      batch_start_(clock_) {}

void VertexCache::add_all(std::span<const std::uint32_t> vertices) {
    // Locals, since a store to `entered_` might change any member for all that the compiler knows.
    const int shift = shift_;
    const std::uint32_t first_run = first_run_;
    const std::uint32_t capacity = capacity_;
    std::uint32_t clock = clock_;
    for (const std::uint32_t vertex : vertices) {
        std::uint32_t& entered = entered_[(vertex >> shift) - first_run];
        if (clock - entered > capacity) entered = clock++;
    }
    misses_ += clock - clock_;
    clock_ = clock;
}

void VertexCache::flush() {
    clock_ += capacity_;
    if (clock_ > std::numeric_limits<std::uint32_t>::max() / 2) {
        std::ranges::fill(entered_, 0);
        clock_ = capacity_ + 1;
    }
    batch_start_ = clock_;
    batch_size_ = 0;
}

void VertexCache::make_room(const Triangle& triangle) {
    const Triangle runs{triangle[0] >> shift_, triangle[1] >> shift_, triangle[2] >> shift_};
    const auto is_new = [&](std::uint32_t run) { return entered_[run - first_run_] < batch_start_; };
    std::uint32_t needed = clock_ - batch_start_;
    if (is_new(runs[0])) ++needed;
    if (is_new(runs[1]) && runs[1] != runs[0]) ++needed;
    if (is_new(runs[2]) && runs[2] != runs[0] && runs[2] != runs[1]) ++needed;
    if (batch_size_ == batch_triangles_ || needed > capacity_) flush();
    ++batch_size_;
}

std::uint64_t vertices_shaded(const Primitive& primitive, const VertexReuse& reuse) {
    VertexCache cache(reuse_in(primitive, reuse), primitive.end_vertex(), primitive.first_vertex());
    if (reuse.batch_triangles == 0 || primitive.triangle_count() == 0)
        for_each_index_batch(primitive, [&cache](std::span<const std::uint32_t> indices) { cache.add_all(indices); });
    else
        for_each_triangle_batch(primitive, [&cache](std::span<const Triangle> triangles) {
            for (const Triangle& triangle : triangles) cache.add(triangle);
        });
    return cache.shaded();
}

}  // namespace drawcost::inline assets
