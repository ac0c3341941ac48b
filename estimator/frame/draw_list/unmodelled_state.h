#pragma once

#include "estimator/frame/draw_list/draw_list.h"

namespace drawcost::inline frame_model {

/// Adds an omission for each pass and each kind of state that the list can hold, but that changes no count or price.
void note_unmodelled_state(const CommandBuffer& commands, std::vector<Assumption>& assumptions);

}  // namespace drawcost::inline frame_model
