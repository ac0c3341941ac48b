#pragma once

// Work that fills part of a frame's memory, and that is put off until something asks for its result.

#include <array>
#include <atomic>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <vector>

#include "estimator/frame/count/execute/grid.h"
#include "estimator/frame/count/execute/workload.h"
#include "estimator/texels/texel_source.h"

namespace drawcost::execute {

class Producer;

/// What some work reads. Every producer in it is older than the work, so there are no cycles.
struct Dependencies {
    std::vector<Producer*> beneath;  ///< A tile of the work needs the same tile of each.
    std::vector<Producer*> sampled;  ///< The work asks each for the tiles that it reads.
    std::vector<Producer*> whole;
    std::set<const texels::TexelSource*> files;

    void add(const Dependencies& other);
    /// After this the work may be done, on any thread.
    void prepare() const;
};

class Producer {
public:
    struct Work {
        SourceLocation where;
        Grid tiles;                       ///< That `paint` makes.
        std::function<void()> start;      ///< It runs once, before any tile, and may be all the work.
        double start_tiles = 0;           ///< What that costs, as so many tiles.
        std::function<void(Cell)> paint;  ///< It is called from several threads, and must not call parallel_for.
    };

    Producer(Workload& workload, Work work) : workload_(workload), work_(std::move(work)) {}

    /// Call it before anything depends on this.
    void depend_on(const Dependencies& more);

    // These three throw the InputError of the work, as often as they are called.
    /// Does all that cannot be done a tile at a time. It is not to be called within a parallel_for of the same frame.
    void prepare();
    /// After `prepare`, from any thread.
    void need(Cell tile) {
        if (lacks(tile)) make(tile);
    }
    [[nodiscard]] bool lacks(Cell tile) const {
        return !is_complete_ && work_.tiles.has(tile) &&
               !is_done_[work_.tiles.index(tile)].load(std::memory_order_acquire);
    }
    /// With `is_bounded`, all that it reads is complete, so that a few tiles show whether all are within the limit.
    void complete(bool is_bounded = false);

    /// The tiles that `prepare` would compute, at most.
    [[nodiscard]] double tiles_to_prepare() const { return is_prepared_ ? 0 : tiles_to_prepare_; }
    /// Likewise for `complete`.
    [[nodiscard]] double tiles_to_complete() const {
        return is_complete_ ? 0 : work_.start_tiles + static_cast<double>(work_.tiles.count()) + tiles_before_;
    }
    /// Of the files that it may have to decode, for itself or for what it reads.
    [[nodiscard]] std::uint64_t texels_to_decode() const;

private:
    struct Stripe {
        std::mutex mutex;
        std::map<std::size_t, std::exception_ptr> faults;  ///< By tile.
    };

    void make(Cell tile);

    Workload& workload_;
    Work work_;
    Dependencies needs_;
    double tiles_to_prepare_ = work_.start_tiles;
    double tiles_before_ = 0;
    bool is_prepared_ = false;
    bool is_complete_ = false;
    std::exception_ptr fault_;
    std::vector<std::atomic<bool>> is_done_;
    std::vector<Stripe> stripes_;
};

}  // namespace drawcost::execute
