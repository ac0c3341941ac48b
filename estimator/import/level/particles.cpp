#include "estimator/import/level/particles.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace drawcost::inline levels {

std::vector<glm::mat4> steady_particles(const Emitter& emitter) {
    const int count = std::clamp(emitter.count, 0, max_particles);
    const glm::vec3 ahead = glm::length(emitter.direction) > 0 ? glm::normalize(emitter.direction) : glm::vec3(0, 1, 0);
    const glm::vec3 side =
        glm::normalize(glm::cross(ahead, std::abs(ahead.z) < 0.9F ? glm::vec3(0, 0, 1) : glm::vec3(1, 0, 0)));
    std::vector<glm::mat4> particles;
    particles.reserve(static_cast<std::size_t>(count));
    for (int i = 0; i < count; ++i) {
        // Additive sequences spread them evenly.
        const auto share = [i](double step) { return static_cast<float>(std::fmod((i + 0.5) * step, 1.0)); };
        const float age = emitter.lifetime * (static_cast<float>(i) + 0.5F) / static_cast<float>(count);
        const float tilt = emitter.spread * std::sqrt(share(0.7548776662));
        const float turn = 2 * std::numbers::pi_v<float> * share(0.5698402910);
        const glm::vec3 way = ahead * std::cos(tilt) +
                              (side * std::cos(turn) + glm::cross(ahead, side) * std::sin(turn)) * std::sin(tilt);
        const glm::vec3 start =
            emitter.extent * (2.0F * glm::vec3(share(0.8191725134), share(0.6710436067), share(0.5497004779)) - 1.0F);
        glm::mat4& particle = particles.emplace_back(emitter.scale);
        particle[3] = glm::vec4(start + way * emitter.speed * age + emitter.gravity * (age * age / 2), 1);
    }
    return particles;
}

}  // namespace drawcost::inline levels
