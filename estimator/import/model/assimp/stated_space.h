#pragma once

#include "estimator/platform/file_source.h"

namespace drawcost {

/// What a file says of its unit and its axes, where Assimp does not apply that itself.
struct StatedSpace {
    float metres = 1;
    bool z_up = false;
};

[[nodiscard]] StatedSpace stated_space(const FileData& model);

}  // namespace drawcost
