#pragma once

#include "base/files/file_source.h"

namespace drawcost::inline importers {

/// What a file says of its unit and its axes, where Assimp does not apply that itself.
struct StatedSpace {
    float metres = 1;
    bool z_up = false;
};

[[nodiscard]] StatedSpace stated_space(const FileData& model);

}  // namespace drawcost::inline importers
