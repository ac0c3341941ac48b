#pragma once

#include <atomic>
#include <bit>
#include <vector>

#include "estimator/frame/count/raster/surface.h"

namespace drawcost::raster {

/// A bit for each run of vertices of each instance, to count the runs that visible triangles use. Safe to share between
/// threads.
class VertexMarks {
public:
    class OfInstance {
    public:
        OfInstance(std::span<std::atomic<std::uint64_t>> words, int run_bits) : words_(words), run_bits_(run_bits) {}

        /// Returns the vertices in the runs that no triangle used before.
        [[nodiscard]] std::uint64_t add(std::span<const std::uint32_t> vertices) const {
            std::uint64_t runs = 0;
            for (const std::uint32_t vertex : vertices) {
                const std::uint32_t run = vertex >> run_bits_;
                std::atomic<std::uint64_t>& word = words_[run / 64 & (words_.size() - 1)];
                const std::uint64_t bit = std::uint64_t{1} << (run % 64);
                if ((word.load(std::memory_order_relaxed) & bit) == 0 &&
                    (word.fetch_or(bit, std::memory_order_relaxed) & bit) == 0)
                    ++runs;
            }
            return runs << run_bits_;
        }

    private:
        std::span<std::atomic<std::uint64_t>> words_;  ///< A power of two.
        int run_bits_;
    };

    explicit VertexMarks(const Job& job) : run_bits_(std::countr_zero(std::bit_ceil(job.reuse.run_length))) {
        for (const Instance& instance : job.instances) {
            // Runs share bits only where the indices use a small part of their range.
            const Primitive& primitive = *job.mesh_of(instance).primitive;
            const std::size_t runs =
                std::min<std::size_t>(((primitive.end_vertex() - primitive.first_vertex()) >> run_bits_) + 2,
                                      std::size_t{8} * primitive.triangle_count());
            starts_.push_back(starts_.back() + std::bit_ceil(runs / 64 + 1));
        }
        words_ = std::vector<std::atomic<std::uint64_t>>(starts_.back());
    }

    [[nodiscard]] OfInstance of(std::size_t instance) {
        return {std::span(words_).subspan(starts_[instance], starts_[instance + 1] - starts_[instance]), run_bits_};
    }

private:
    int run_bits_;
    std::vector<std::size_t> starts_{0};
    std::vector<std::atomic<std::uint64_t>> words_;
};

}  // namespace drawcost::raster
