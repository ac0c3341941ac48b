#include "estimator/import/model/convert/source_nodes.h"

#include <glm/geometric.hpp>

#include "estimator/import/model/convert/glb_writer.h"

namespace drawcost::inline importers {

std::string facing(glm::vec3 position, glm::vec3 forward, glm::vec3 up) {
    const glm::vec3 back = glm::length(forward) > 0 ? -glm::normalize(forward) : glm::vec3(0, 0, 1);
    if (glm::length(glm::cross(up, back)) <= glm::length(up) * 1e-4F)
        up = std::abs(back.y) < 0.9F ? glm::vec3(0, 1, 0) : glm::vec3(1, 0, 0);
    const glm::vec3 right = glm::normalize(glm::cross(up, back));
    up = glm::cross(back, right);
    return json_numbers(std::array<float, 16>{right.x, right.y, right.z, 0, up.x, up.y, up.z, 0, back.x, back.y, back.z,
                                              0, position.x, position.y, position.z, 1});
}

std::string light_json(std::string_view name, LightKind kind, float cone) {
    constexpr std::array types{"directional", "point", "spot"};
    return json_object({{"name", json_string(name)},
                        {"type", json_string(types[static_cast<std::size_t>(kind)])},
                        {"spot", json_object({{"outerConeAngle", json_number(cone / 2)}})}});
}

std::string punctual(const char* key, const std::string& value) {
    return json_object({{"KHR_lights_punctual", json_object({{key, value}})}});
}

}  // namespace drawcost::inline importers
