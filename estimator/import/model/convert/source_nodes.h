#pragma once

// Cameras and lights, as glTF's JSON.

#include <glm/vec3.hpp>
#include <string>

#include "estimator/asset/model/scene.h"

namespace drawcost::inline importers {

/// The matrix of a node whose -Z, along which glTF's cameras and lights point, is `forward`.
[[nodiscard]] std::string facing(glm::vec3 position, glm::vec3 forward, glm::vec3 up);
/// `cone` is the whole angle of a spot, in radians.
[[nodiscard]] std::string light_json(std::string_view name, LightKind kind, float cone);
/// The "extensions" that hold one member of KHR_lights_punctual.
[[nodiscard]] std::string punctual(const char* key, const std::string& value);

}  // namespace drawcost::inline importers
