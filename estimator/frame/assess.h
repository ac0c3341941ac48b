#pragma once

// From the counts of a frame's views to all that is reported of it.

#include "estimator/frame/price_frame.h"

namespace drawcost {

/// Prices views one at a time, and keeps the counts of the worst alone.
class Assessment {
public:
    Assessment(const Pricing& pricing, const FrameBudget& budget) : pricing_(pricing), budget_(budget) {}

    void add_view(const std::string& name, const FrameCounts& counts);
    /// Needs at least one view.
    [[nodiscard]] FrameCost finish() const;

private:
    [[nodiscard]] Verdict verdict_on(Cycles clocks, Bytes bytes) const;
    /// The larger share of either budget.
    [[nodiscard]] double fullness(const ViewCost& view) const;
    void derive(Cost& cost, double pixels, const PowerEstimate& power, const Counters& whole_frame) const;
    void add_ranges(FrameCost& frame) const;
    void add_assumptions(FrameCost& frame) const;

    Pricing pricing_;
    FrameBudget budget_;
    std::vector<ViewCost> views_;
    std::size_t worst_ = 0;
    FrameCounts worst_counts_;
};

}  // namespace drawcost
