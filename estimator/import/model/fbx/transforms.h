#pragma once

// Where FBX's models stand, in metres and with Y up.

#include <glm/mat4x4.hpp>

#include "estimator/import/model/fbx/objects.h"

namespace drawcost::fbx {

/// A model's own scale is kept apart, since its children may inherit it in three ways.
struct Pose {
    glm::dmat4 unscaled{1};
    glm::dvec3 inherited_scale{1};
    glm::dvec3 own_scale{1};

    [[nodiscard]] glm::dmat4 world() const;
};

/// The length of the file's unit.
[[nodiscard]] double metres_in_unit(const Object& global_settings);
[[nodiscard]] Pose root_pose(const Object& global_settings);
[[nodiscard]] Pose pose_of(const Object& model, const Pose& parent);
/// Moves a model's geometry, and not its children.
[[nodiscard]] glm::dmat4 geometric_transform(const Object& model);

}  // namespace drawcost::fbx
