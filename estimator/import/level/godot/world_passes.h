#pragma once

#include "estimator/import/level/godot/context.h"

namespace drawcost::godot {

/// Adds the cameras and the passes that draw a world into `viewport`, as the Mobile or the Compatibility renderer
/// would. Throws InputError.
void add_world_passes(const Context& context, const World& world, std::size_t viewport,
                      const std::string& wanted_camera);

}  // namespace drawcost::godot
