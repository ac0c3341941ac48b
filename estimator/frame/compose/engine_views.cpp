#include "estimator/frame/compose/engine_views.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "estimator/frame/compose/views.h"

namespace drawcost::inline frame_model {
namespace {

using Corners = std::array<glm::vec3, 8>;

float half_height_at(const Camera& view, float distance) {
    return view.orthographic ? view.half_height : distance * std::tan(view.vertical_fov / 2);
}

/// The bits of a corner's number choose right, top and far.
Corners corners_of(const Camera& view, double aspect, float near, float far) {
    const glm::mat4 world(glm::inverse(view_from_world(view)));
    Corners corners{};
    for (unsigned i = 0; i < corners.size(); ++i) {
        const float depth = (i & 4U) == 0 ? near : far;
        const float half = half_height_at(view, depth);
        corners.at(i) = world * glm::vec4(half * static_cast<float>((i & 1U) == 0 ? -aspect : aspect),
                                          (i & 2U) == 0 ? -half : half, -depth, 1);
    }
    return corners;
}

/// Adds the plane with this normal that touches the corners, unless it would cut off what lies towards the light.
void add_support(glm::vec3 normal, const Corners& corners, glm::vec3 light, Planes& planes) {
    if (!(glm::length(normal) > 1e-12F)) return;
    normal = glm::normalize(normal);
    if (glm::dot(normal, light) > 1e-4F) return;
    float least = std::numeric_limits<float>::infinity();
    for (const glm::vec3& corner : corners) least = std::min(least, glm::dot(normal, corner));
    planes.emplace_back(normal, -least);
}

}  // namespace

bool is_in_range(const ViewRange& range, const Camera& view, Resolution resolution) {
    const glm::vec3 eye(view.world[3]);
    float measure = glm::distance((range.bounds.min + range.bounds.max) / 2.0F, eye);
    if (range.measure == ViewRange::Measure::view_height) measure = 2 * half_height_at(view, measure);
    if (range.measure == ViewRange::Measure::pixel_size)
        measure =
            2 * half_height_at(view, glm::distance(glm::min(glm::max(eye, range.bounds.min), range.bounds.max), eye)) /
            static_cast<float>(resolution.height);
    return std::isnan(measure) ? range.from <= 0 : measure >= range.from && measure < range.to;
}

bool is_within(const Box& box, const Planes& planes) {
    return std::ranges::all_of(planes, [&](const glm::vec4& plane) {
        return glm::dot(plane, glm::vec4(glm::mix(box.min, box.max, glm::greaterThan(glm::vec3(plane), glm::vec3(0))),
                                         1)) >= 0;
    });
}

std::pair<float, float> cascade_range(const Pass& pass, const Camera& view, std::size_t cascade) {
    const double reach =
        std::min<double>(pass.shadow_distance.value_or(view.far_plane), view.far_plane) - view.near_plane;
    const auto at = [&](double share) { return static_cast<float>(view.near_plane + share * reach); };
    return {at(cascade == 0 ? 0 : pass.cascade_ends[cascade - 1]), at(pass.cascade_ends[cascade])};
}

Planes caster_planes(const FramePlan& plan, const Pass& pass, const Camera& view, double aspect, std::size_t cascade) {
    if (pass.cascade_ends.empty()) return {};
    const glm::vec3 light = sunlight_direction(*plan.frame, &pass);
    const auto [near, far] = cascade_range(pass, view, cascade);
    Planes planes;

    // The box around the slice, as the light sees it.
    const Light* sun = sun_of(*plan.frame);
    const glm::mat4 axes = looking_along({}, light, sun ? glm::vec3(sun->world[1]) : glm::vec3(0, 1, 0));
    const Corners slice = corners_of(view, aspect, near, far);
    for (int axis = 0; axis < 3; ++axis)
        for (const float side : {-1.0F, 1.0F}) add_support(side * glm::vec3(axes[axis]), slice, light, planes);

    // The whole view, drawn out towards the light: its faces, and a plane along the light through each edge.
    const Corners whole = corners_of(view, aspect, view.near_plane, std::min(view.far_plane, 1e6F));
    for (unsigned corner = 0; corner < whole.size(); ++corner) {
        for (unsigned bit = 1; bit < whole.size(); bit *= 2) {
            const glm::vec3 edge = whole.at(corner ^ bit) - whole.at(corner);
            const glm::vec3 other = whole.at(corner ^ (bit == 4 ? 1 : 2 * bit)) - whole.at(corner);
            if (corner >= 4) add_support(glm::cross(edge, other), whole, light, planes);
            if (corner >= 4) add_support(glm::cross(other, edge), whole, light, planes);
            add_support(glm::cross(edge, light), whole, light, planes);
        }
    }
    return planes;
}

}  // namespace drawcost::inline frame_model
