// A frame whose huge meshes are sampled is quick to change and count again. This turns its counts into the whole's.
#pragma once

#include <map>
#include <string>
#include <tuple>

#include "estimator/frame/count/counts.h"
#include "estimator/frame/draw_list/draw_list.h"

namespace drawcost::inline frame_model {

/// One view, as counted with whole meshes and with their samples.
class SampledView {
public:
    void set_whole(const DrawList& list, const FrameCounts& counts);
    void set_sampled(const DrawList& list, FrameCounts counts);

    /// `counts` are of the sampled frame after some change. With no change, they become those of the whole frame.
    void extrapolate(const DrawList& list, FrameCounts& counts) const;

private:
    /// A pass's name, a draw's mesh and material, and how many such draws come before it.
    using DrawKey = std::tuple<std::string, std::string, std::string, std::size_t>;
    struct Counted {
        std::map<DrawKey, DrawCounts> draws;
        std::map<std::string, PassCounts> passes;
    };

    /// Calls `visit(key, primitive, draw_counts)` for each draw but near parts.
    template <class Counts, class Visit>
    static void for_each_draw(const DrawList& list, Counts& counts, const Visit& visit);
    [[nodiscard]] static Counted by_key(const DrawList& list, const FrameCounts& counts);

    Counted whole_;
    Counted sampled_;
};

}  // namespace drawcost::inline frame_model
