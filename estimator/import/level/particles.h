#pragma once

#include <vector>

#include "estimator/import/level/mesh_data.h"

namespace drawcost::inline levels {

/// What both engines' particle systems have, in metres and seconds.
struct Emitter {
    int count = 0;
    float lifetime = 1;
    glm::vec3 extent{0};  ///< Half of the box that they start in.
    glm::vec3 direction{0, 1, 0};
    float spread = 0;  ///< Radians.
    float speed = 0;
    glm::vec3 gravity{0};
    float scale = 1;
};

inline constexpr int max_particles = 1'000'000;

/// Where each particle is once the system has run for a while, with its size. It is the same on every run.
[[nodiscard]] std::vector<glm::mat4> steady_particles(const Emitter& emitter);

}  // namespace drawcost::inline levels
