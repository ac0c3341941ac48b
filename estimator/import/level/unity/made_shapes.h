// Geometry that Unity makes from settings as the game runs.
#pragma once

#include <vector>

#include "estimator/import/level/unity/prefabs.h"

namespace drawcost::unity {

/// Where a looping system's particles are in the world, facing the camera. One that plays once has none.
[[nodiscard]] std::vector<glm::mat4> particles_of(const Part& system, const glm::mat4& world, const Camera& camera,
                                                  float mesh_scale);

/// In units. `texels` is the size of the sprite's whole texture.
[[nodiscard]] glm::vec2 sprite_size(const Value& importer, const Value& sprite, glm::vec2 texels);

struct Terrain {
    MeshData mesh;  ///< As fine all over as the pixel error makes it on average.
    bool has_plants = false;
};
/// Throws InputError.
[[nodiscard]] Terrain terrain_of(const Part& component, Assets& assets);

}  // namespace drawcost::unity
