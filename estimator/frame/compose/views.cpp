#include "estimator/frame/compose/views.h"

#include "estimator/frame/compose/engine_views.h"

#include <fmt/core.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

namespace drawcost::inline frame_model {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;
constexpr float framing_fov = 60 * radians_per_degree;

struct Sphere {
    glm::vec3 centre{0};
    float radius = 1;
};

Sphere around(const Box& box) {
    if (box.empty()) return {};
    const float radius = glm::length(box.max - box.min) / 2;
    return {(box.min + box.max) / 2.0F, radius > 0 ? radius : 1};
}

/// A camera's node may be scaled, and glTF says to ignore that.
glm::mat4 unscaled(const glm::mat4& world) {
    return looking_along(glm::vec3(world[3]), -glm::vec3(world[2]), glm::normalize(glm::vec3(world[1])));
}

Camera orbit_camera(const Box& bounds, double aspect, const Orbit& orbit, double azimuth_degrees) {
    const double azimuth = azimuth_degrees * radians_per_degree;
    const double elevation = orbit.elevation_degrees * radians_per_degree;
    const glm::vec3 back(std::sin(azimuth) * std::cos(elevation), std::sin(elevation),
                         std::cos(azimuth) * std::cos(elevation));
    const Sphere sphere = around(bounds);
    glm::mat4 world = looking_along(sphere.centre, -back);

    const float slope = std::tan(framing_fov / 2);
    float distance = sphere.radius / 10;
    for (unsigned corner = 0; corner < 8 && !bounds.empty(); ++corner) {
        const glm::vec3 offset = corner_of(bounds, corner) - sphere.centre;
        const float half_height = std::max(std::abs(glm::dot(offset, glm::vec3(world[0]))) / static_cast<float>(aspect),
                                           std::abs(glm::dot(offset, glm::vec3(world[1]))));
        distance = std::max(distance, glm::dot(offset, back) + std::max(half_height / slope, sphere.radius / 10));
    }
    distance *= static_cast<float>(orbit.distance);
    world[3] += glm::vec4(back * distance, 0);
    return {.name = fmt::format("orbit {:.0f}°", azimuth_degrees),
            .world = world,
            .vertical_fov = framing_fov,
            .near_plane = std::max((distance - sphere.radius) / 2, distance / 100),
            .far_plane = distance + 2 * sphere.radius};
}

/// Around the part of the view between two distances.
Sphere view_slice(const Camera& view, double aspect, float near, float far) {
    const float half_height = view.orthographic ? view.half_height : far * std::tan(view.vertical_fov / 2);
    const glm::mat4 world = unscaled(view.world);
    return {glm::vec3(world * glm::vec4(0, 0, -(near + far) / 2, 1)),
            glm::length(glm::vec3(half_height * static_cast<float>(aspect), half_height, (far - near) / 2))};
}

/// Cascade i of n ends at (i / n)^2 of the shadow distance. None is wider than the scene.
std::vector<Camera> cascade_cameras(const FramePlan& plan, const Pass& pass, const Camera& view, double aspect) {
    const Sphere scene = around(plan.bounds);
    const glm::vec3 direction = sunlight_direction(*plan.frame, &pass);
    const auto reach = static_cast<float>(pass.shadow_distance.value_or(
        std::min(glm::distance(glm::vec3(view.world[3]), scene.centre) + scene.radius, view.far_plane)));
    const auto end_of = [&](int cascade) {
        return reach * static_cast<float>(cascade * cascade) / static_cast<float>(pass.cascades * pass.cascades);
    };
    std::vector<Camera> cameras;
    for (int cascade = 0; cascade < pass.cascades; ++cascade) {
        Sphere lit = view_slice(view, aspect, end_of(cascade), end_of(cascade + 1));
        if (!pass.cascade_ends.empty()) {
            const auto [near, far] = cascade_range(pass, view, static_cast<std::size_t>(cascade));
            lit = view_slice(view, aspect, near, far);
        } else if (lit.radius > scene.radius) {
            lit = scene;
        }
        // Whatever lies between the light and the slice casts a shadow on it.
        const float behind = glm::dot(lit.centre - scene.centre, direction) + 1.01F * scene.radius;
        cameras.push_back({.world = looking_along(lit.centre - direction * behind, direction),
                           .orthographic = true,
                           .half_height = lit.radius,
                           .far_plane = std::max(behind, 0.0F) + 1.01F * lit.radius});
    }
    return cameras;
}

}  // namespace

std::vector<Camera> frame_views(const FramePlan& plan, double aspect) {
    std::vector<Camera> views = plan.frame->cameras;
    if (const std::optional<Orbit>& orbit = plan.frame->orbit)
        for (int i = 0; i < orbit->views; ++i)
            views.push_back(orbit_camera(plan.bounds, aspect, *orbit, 360.0 * i / orbit->views));
    if (views.empty())
        views.emplace_back(orbit_camera(plan.bounds, aspect, {}, 0)).name = plan.bounds.empty() ? "" : "whole scene";
    return views;
}

std::vector<Camera> pass_cameras(const FramePlan& plan, const Pass& pass, const Camera& view, double view_aspect) {
    if (pass.kind == PassKind::shadow && !pass.camera) return cascade_cameras(plan, pass, view, view_aspect);
    std::vector<Camera> cameras(static_cast<std::size_t>(view_count(*plan.frame, pass)), pass.camera.value_or(view));
    if (pass.kind != PassKind::shadow && cameras.size() == 2) {
        const glm::vec4 half_apart = unscaled(cameras[0].world)[0] * (plan.frame->eye_distance / 2);
        cameras[0].world[3] -= half_apart;
        cameras[1].world[3] += half_apart;
    }
    return cameras;
}

const Light* sun_of(const Frame& frame) {
    for (const FrameScene& scene : frame.scenes)
        for (const Light& light : scene.scene.lights)
            if (light.kind == LightKind::directional) return &light;
    return nullptr;
}

glm::vec3 sunlight_direction(const Frame& frame, const Pass* shadows) {
    if (shadows && shadows->light_direction) return glm::normalize(*shadows->light_direction);
    const Light* sun = sun_of(frame);
    return glm::normalize(sun ? -glm::vec3(sun->world[2]) : glm::vec3(-0.5F, -1, -0.3F));
}

const Pass* shadow_pass_for(const Frame& frame, const Pass& pass) {
    if (pass.kind == PassKind::shadow) return &pass;
    const Pass* last = nullptr;
    const Pass* last_read = nullptr;
    for (const Pass* earlier = frame.passes.data(); earlier != &pass; ++earlier) {
        if (earlier->kind != PassKind::shadow) continue;
        last = earlier;
        if (std::ranges::count(pass.reads, earlier->targets.front().attachment) > 0) last_read = earlier;
    }
    return last_read ? last_read : last;
}

glm::dmat4 view_from_world(const Camera& camera) {
    const glm::dmat4 world(unscaled(camera.world));
    glm::dmat4 view(1);
    for (int axis = 0; axis < 3; ++axis) {
        for (int column = 0; column < 3; ++column) view[column][axis] = world[axis][column];
        view[3][axis] = -glm::dot(world[axis], world[3]);
    }
    return view;
}

glm::dmat4 clip_from_view(const Camera& camera, double aspect) {
    const double near = camera.near_plane;
    const double far = camera.far_plane;
    const double zoom = 1 / (camera.orthographic ? camera.half_height : std::tan(camera.vertical_fov / 2.0));
    glm::dmat4 projection(0);
    projection[0][0] = zoom / aspect;
    projection[1][1] = zoom;
    projection[2][2] = camera.orthographic ? 1 / (near - far) : 1 / (near / far - 1);
    projection[3][2] = near * projection[2][2];
    projection[2][3] = camera.orthographic ? 0 : -1;
    projection[3][3] = camera.orthographic ? 1 : 0;
    return projection;
}

}  // namespace drawcost::inline frame_model
