#include "estimator/asset/vertex_reuse.h"

#include <bit>

namespace drawcost {

VertexCache::VertexCache(const VertexReuse& reuse, std::uint32_t vertex_count)
    : shift_(std::countr_zero(std::bit_ceil(reuse.run_length))),
      capacity_(std::max(reuse.cache_vertices >> shift_, 3U)),
      batch_triangles_(reuse.batch_triangles),
      entered_((vertex_count >> shift_) + 1),
      clock_(capacity_ + 1),
      batch_start_(clock_) {}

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
    const auto is_new = [&](std::uint32_t run) { return entered_[run] < batch_start_; };
    std::uint32_t needed = clock_ - batch_start_;
    if (is_new(runs[0])) ++needed;
    if (is_new(runs[1]) && runs[1] != runs[0]) ++needed;
    if (is_new(runs[2]) && runs[2] != runs[0] && runs[2] != runs[1]) ++needed;
    if (batch_size_ == batch_triangles_ || needed > capacity_) flush();
    ++batch_size_;
}

std::uint64_t vertices_shaded(const Primitive& primitive, const VertexReuse& reuse) {
    VertexCache cache(reuse, primitive.vertex_count);
    for_each_triangle_batch(primitive, [&](std::span<const Triangle> triangles) {
        for (const Triangle& triangle : triangles) cache.add(triangle);
    });
    if (primitive.topology < Topology::triangles) {
        for (std::uint32_t element = 0; element < primitive.element_count(); ++element) {
            std::uint32_t vertex = 0;
            primitive.read_indices(element, {&vertex, 1});
            cache.add(vertex);
        }
    }
    return cache.shaded();
}

}  // namespace drawcost
