#pragma once

#include "estimator/frame/draw_list/draw_list.h"

namespace drawcost::inline frame_model {

/// The cheapest store of `image` at the end of a pass that serves those who use it next. `tile_sharers` is the number
/// of passes after this one that are merged with it, and read it on chip. No pass's own store plays a part.
[[nodiscard]] StoreOp needed_store(const CommandBuffer& commands, std::size_t pass, std::size_t image,
                                   std::size_t tile_sharers = 0);

}  // namespace drawcost::inline frame_model
