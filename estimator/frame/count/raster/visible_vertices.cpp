#include "estimator/frame/count/raster/visible_vertices.h"

#include <bit>

namespace drawcost::raster {
namespace {

/// The cache tells this many vertices apart, which bounds its memory for a shuffled mesh.
constexpr std::uint32_t replayed_vertices = 1U << 18U;

}  // namespace

VisibleVertices::VisibleVertices(const Job& job, const VertexReuse& reuse)
    : job_(job),
      reuse_(reuse),
      run_bits_(std::countr_zero(std::bit_ceil(reuse.run_length))),
      used_(job.draws.size()),
      shaded_(job.draws.size()) {
    for (const Instance& instance : job.instances) {
        // Runs share bits only where the indices use a small part of their range.
        const Primitive& primitive = *job.mesh_of(instance).primitive;
        const std::size_t runs =
            std::min<std::size_t>(((primitive.end_vertex() - primitive.first_vertex()) >> run_bits_) + 2,
                                  std::size_t{8} * primitive.triangle_count());
        starts_.push_back(starts_.back() + std::bit_ceil(runs / 64 + 1));
    }
    marks_ = std::vector<std::atomic<std::uint64_t>>(starts_.back());
}

std::uint64_t VisibleVertices::mark(std::uint32_t instance, std::span<const std::uint32_t> vertices) {
    const std::span words = std::span(marks_).subspan(starts_[instance], starts_[instance + 1] - starts_[instance]);
    const int run_bits = run_bits_;
    std::uint64_t runs = 0;
    for (const std::uint32_t vertex : vertices) {
        const std::uint32_t run = vertex >> run_bits;
        std::atomic<std::uint64_t>& word = words[run / 64 & (words.size() - 1)];
        const std::uint64_t bit = std::uint64_t{1} << (run % 64);
        if ((word.load(std::memory_order_relaxed) & bit) == 0 &&
            (word.fetch_or(bit, std::memory_order_relaxed) & bit) == 0)
            ++runs;
    }
    return runs << run_bits;
}

void VisibleVertices::add(std::uint32_t instance, std::span<const Triangle> visible, std::uint32_t least,
                          std::uint32_t most) {
    const auto indices_of = [](std::span<const Triangle> triangles) {
        return std::span(reinterpret_cast<const std::uint32_t*>(triangles.data()), 3 * triangles.size());
    };
    const std::uint32_t draw = job_.instances[instance].draw;
    used_[draw] += mark(instance, indices_of(visible));

    std::uint32_t base = least - least % std::bit_ceil(reuse_.run_length);
    std::vector<Triangle> folded;
    if (most - base >= replayed_vertices) {
        folded.assign(visible.begin(), visible.end());
        for (Triangle& triangle : folded)
            for (std::uint32_t& index : triangle) index = (index - base) % replayed_vertices;
        visible = folded;
        base = 0;
        most = replayed_vertices - 1;
    }
    VertexCache cache(reuse_in(*job_.mesh_of(job_.instances[instance]).primitive, reuse_), most + 1, base);
    if (reuse_.batch_triangles == 0)
        cache.add_all(indices_of(visible));
    else
        for (const Triangle& triangle : visible) cache.add(triangle);
    shaded_[draw] += cache.shaded();
}

void VisibleVertices::share_out(std::span<DrawCounts> draws) const {
    for (std::size_t draw = 0; draw < draws.size(); ++draw) {
        if (used_[draw] == 0) continue;
        draws[draw].visible_vertices = used_[draw];
        draws[draw].visible_vertices_shaded = shaded_[draw];
    }
}

}  // namespace drawcost::raster
