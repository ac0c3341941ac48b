#pragma once

// Rendering in bins that fill an on-chip memory, as Adreno does.

#include <optional>

#include "estimator/frame/count/counts.h"
#include "models/catalog/rendering.h"

namespace drawcost::inline frame_model {

struct BinLayout {
    Resolution bin;
    int count = 0;
};

/// The fewest bins that cover `target`, and of those the squarest. `pixel` is all samples of all attachments.
/// Empty when not even the smallest bin fits.
[[nodiscard]] std::optional<BinLayout> lay_out_bins(const BinMemory& memory, Resolution target, Bytes pixel);

/// Pairs of a draw call and a bin that shows it. Each bin replays the calls that it shows.
[[nodiscard]] double replayed_calls(const DrawCounts& counts, const BinLayout& layout);

/// Coarse depth learns only from blocks of pixels that one triangle covers whole. This is their share of the area.
[[nodiscard]] double whole_block_share(const Extents& occluders);

}  // namespace drawcost::inline frame_model
