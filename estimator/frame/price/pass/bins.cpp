#include "estimator/frame/price/pass/bins.h"

namespace drawcost::inline frame_model {
namespace {

int divide_up(int amount, int unit) { return (amount + unit - 1) / unit; }

}  // namespace

std::optional<BinLayout> lay_out_bins(const BinMemory& memory, Resolution target, Bytes pixel) {
    const auto badness = [](const BinLayout& layout) {
        return std::pair(layout.count, layout.bin.width + layout.bin.height);
    };
    const Resolution step = memory.alignment;
    const double room = memory.size / std::max(pixel, Bytes{1});
    std::optional<BinLayout> best;
    for (int width = step.width; width <= memory.max_side && width - step.width < target.width; width += step.width) {
        const int tallest = static_cast<int>(std::min(room / width, real(memory.max_side))) / step.height * step.height;
        if (tallest == 0) break;
        const int rows = divide_up(target.height, tallest);
        const BinLayout layout{{width, divide_up(target.height, rows * step.height) * step.height},
                               divide_up(target.width, width) * rows};
        if (!best || badness(layout) < badness(*best)) best = layout;
    }
    return best;
}

double replayed_calls(const DrawCounts& counts, const BinLayout& layout) {
    // As if each call drew a square, placed at random.
    const double side = std::sqrt(share_of(real(counts.rasterized.fragments), real(counts.calls)));
    const double bins = std::min((side / layout.bin.width + 1) * (side / layout.bin.height + 1), real(layout.count));
    return std::min(real(counts.calls) * bins, counts.extents.tile_visits(layout.bin));
}

double whole_block_share(const Extents& occluders) {
    // A block of 8x8 is inside when its centre is 4 pixels from each edge. A right triangle's inner circle has 0.29
    // of its leg for a radius.
    constexpr double least_leg = 4 / 0.29;
    double inside = 0;
    double area = 0;
    for (std::size_t n = 0; n < occluders.by_side.size(); ++n) {
        const double leg = 0.75 * real(1U << n);
        const double inner_leg = std::max(leg - least_leg, 0.0);
        inside += real(occluders.by_side.at(n)) * inner_leg * inner_leg;
        area += real(occluders.by_side.at(n)) * leg * leg;
    }
    return share_of(inside, area);
}

}  // namespace drawcost::inline frame_model
