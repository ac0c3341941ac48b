#include "estimator/import/model/fbx/transforms.h"

#include <algorithm>
#include <array>
#include <glm/gtc/matrix_transform.hpp>

namespace drawcost::fbx {
namespace {

const glm::dmat4 identity(1);

int choice(const Object& object, std::string_view property, int fallback, int last) {
    const double value = object.number(property, fallback);
    return value >= 0 && value <= last ? static_cast<int>(value) : fallback;
}

/// `order` is FBX's EFbxRotationOrder, which names the axis that turns first.
glm::dmat4 rotation(glm::dvec3 degrees, int order = 0) {
    constexpr std::array<std::string_view, 6> orders{"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
    glm::dmat4 matrix = identity;
    for (const char letter : orders[static_cast<std::size_t>(order)]) {
        const int axis = letter - 'x';
        if (degrees[axis] != 0)
            matrix = glm::rotate(identity, glm::radians(degrees[axis]), glm::dvec3(identity[axis])) * matrix;
    }
    return matrix;
}

}  // namespace

glm::dmat4 Pose::world() const { return glm::scale(unscaled, inherited_scale * own_scale); }

double metres_in_unit(const Object& global_settings) {
    const double centimetres = global_settings.number("UnitScaleFactor", 1);
    return (centimetres > 0 ? centimetres : 1) / 100;
}

Pose root_pose(const Object& global_settings) {
    const auto axis = [&](const std::string& name, int fallback) {
        const double sign = global_settings.number(name + "Sign", 1) < 0 ? -1 : 1;
        return glm::dvec3(identity[choice(global_settings, name, fallback, 2)]) * sign;
    };
    const glm::dvec3 up = axis("UpAxis", 1);
    glm::dvec3 right = axis("CoordAxis", 0);
    glm::dvec3 front = axis("FrontAxis", 2);
    // Some files give only the axis that is up.
    if (glm::dot(right, up) != 0) right = identity[1];
    if (glm::dot(front, up) != 0 || glm::dot(front, right) != 0) front = glm::cross(right, up);
    return {glm::dmat4(glm::transpose(glm::dmat3(right, up, front)) * metres_in_unit(global_settings))};
}

Pose pose_of(const Object& model, const Pose& parent) {
    glm::dmat4 turn = rotation(model.vector("Lcl Rotation", 0));
    if (model.number("RotationActive", 1) != 0)
        turn = rotation(model.vector("PreRotation", 0)) *
               rotation(model.vector("Lcl Rotation", 0), choice(model, "RotationOrder", 0, 5)) *
               glm::transpose(rotation(model.vector("PostRotation", 0)));
    const glm::dvec3 scale = model.vector("Lcl Scaling", 1);
    const glm::dvec3 rotation_pivot = model.vector("RotationPivot", 0);
    const glm::dvec3 scaled_origin = model.vector("ScalingOffset", 0) + model.vector("ScalingPivot", 0) * (1.0 - scale);
    const glm::dvec3 origin = model.vector("Lcl Translation", 0) + model.vector("RotationOffset", 0) + rotation_pivot +
                              glm::dmat3(turn) * (scaled_origin - rotation_pivot);

    // The parent's scale applies before this rotation (1), after it (0), or not at all (2).
    const int inheritance = choice(model, "InheritType", 0, 2);
    if (inheritance == 1) return {glm::translate(parent.world(), origin) * turn, glm::dvec3(1), scale};
    const glm::dvec3 parent_scale = parent.inherited_scale * parent.own_scale;
    return {glm::translate(parent.unscaled, origin * parent_scale) * turn,
            inheritance == 0 ? parent_scale : parent.inherited_scale, scale};
}

glm::dmat4 geometric_transform(const Object& model) {
    return glm::scale(glm::translate(identity, model.vector("GeometricTranslation", 0)) *
                          rotation(model.vector("GeometricRotation", 0)),
                      model.vector("GeometricScaling", 1));
}

}  // namespace drawcost::fbx
