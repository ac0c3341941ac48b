#pragma once

#include <optional>

namespace drawcost::inline assets {

/// A frame's clocks and bytes. A measurement may lack any of them.
struct FrameFigures {
    std::optional<double> clocks;
    std::optional<double> read_bytes;
    std::optional<double> written_bytes;
};

}  // namespace drawcost::inline assets
