#pragma once

// Who writes and reads each attachment, and so what must be loaded and stored. Passes are those of `frame`.

#include <cstddef>
#include <span>

#include "estimator/asset/frame.h"

namespace drawcost {

[[nodiscard]] const PassTarget* find_target(const Pass& pass, std::size_t attachment);
/// Null when the pass has none.
[[nodiscard]] const PassTarget* depth_target(const Frame& frame, const Pass& pass);
[[nodiscard]] bool is_shadow_map(const Frame& frame, std::size_t attachment);

/// Whether the pass draws over what an earlier pass, or the last frame, left in the target.
[[nodiscard]] bool needs_load(const Frame& frame, const Pass& pass, const PassTarget& target);
[[nodiscard]] LoadOp load_of(const Frame& frame, const Pass& pass, const PassTarget& target);

/// The cheapest store that serves those who use the attachment next. `tile_sharers` are the passes after this one
/// that are merged with it, and read it on chip.
[[nodiscard]] StoreOp needed_store(const Frame& frame, const Pass& pass, std::size_t attachment,
                                   std::size_t tile_sharers);

}  // namespace drawcost
