// The cameras that a frame can name, and those of them that are its views.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "estimator/import/frame_file/frame_reader.h"

namespace drawcost::inline importers {
namespace {

Camera read_camera(const TomlValue& table) {
    table.allow_keys({"enabled", "position", "target", "up", "fov", "height", "near", "far"});
    const auto real = [&](std::string_view key, double least, double most, double usual) {
        return static_cast<float>(number_in(table, key, least, most).value_or(usual));
    };
    const glm::vec3 position = *vector_in(table, table.at("position").key());
    const glm::vec3 direction = *vector_in(table, table.at("target").key()) - position;
    if (glm::length(direction) < 1e-9F) table.at("target").fail("'target' is where the camera stands");
    Camera camera{.name = table.key(),
                  .world = looking_along(position, direction, vector_in(table, "up").value_or(glm::vec3(0, 1, 0))),
                  .orthographic = table.find("height") != nullptr,
                  .vertical_fov = real("fov", 1, 179, 60) * std::numbers::pi_v<float> / 180,
                  .half_height = real("height", 1e-6, 1e12, 0) / 2,
                  .near_plane = real("near", 1e-6, 1e12, 0.1),
                  .far_plane = real("far", 1e-6, 1e12, 10000)};
    if (camera.far_plane <= camera.near_plane) table.fail("'far' must be beyond 'near'");
    return camera;
}

bool can_see(const Camera& camera) {
    const float volume =
        glm::dot(glm::cross(glm::vec3(camera.world[0]), glm::vec3(camera.world[1])), glm::vec3(camera.world[2]));
    const bool has_lens =
        camera.orthographic
            ? camera.half_height > 0 && std::isfinite(camera.far_plane)
            : camera.vertical_fov > 0 && camera.vertical_fov < std::numbers::pi_v<float> && camera.near_plane > 0;
    return std::isnormal(volume) && has_lens && camera.far_plane > camera.near_plane;
}

void add_scene_cameras(FrameReader& reader, const Scene& scene) {
    for (std::size_t i = 0; i < scene.cameras.size(); ++i) {
        Camera camera = scene.cameras[i];
        if (camera.name.empty() || std::ranges::count(reader.cameras, camera.name, &Camera::name) > 0)
            camera.name = fmt::format("camera {}", i + 1);
        if (can_see(camera))
            reader.cameras.push_back(std::move(camera));
        else
            reader.frame.assumptions.push_back(
                {"camera", fmt::format("'{}' has no view, and is left out", camera.name), {scene.file}});
    }
}

Orbit read_orbit(const TomlValue& table) {
    table.allow_keys({"enabled", "views", "elevation", "distance"});
    const Orbit usual;
    return {integer_in(table, "views", 1, max_frame_views).value_or(usual.views),
            number_in(table, "elevation", -90, 90).value_or(usual.elevation_degrees),
            number_in(table, "distance", 0.001, 1000).value_or(usual.distance)};
}

}  // namespace

std::optional<glm::vec3> vector_in(const TomlValue& table, std::string_view key) {
    const TomlValue* value = table.find(key);
    if (!value) return std::nullopt;
    const std::vector<TomlValue>& items = value->items();
    if (items.size() != 3) value->fail(fmt::format("'{}' must be three numbers: [x, y, z]", key));
    const auto at = [&](std::size_t axis) { return items[axis].number(-1e12, 1e12); };
    return glm::vec3(at(0), at(1), at(2));
}

const Camera& FrameReader::camera(const std::string& name, const SourceLocation& where) const {
    if (cameras.empty()) throw InputError(where, fmt::format("unknown camera '{}': the frame has none", name));
    std::vector<std::string_view> names;
    names.reserve(cameras.size());
    for (const Camera& known : cameras) names.emplace_back(known.name);
    return cameras[index_of_name("camera", name, names, where)];
}

void read_cameras(FrameReader& reader) {
    for (const TomlValue& table : members_of(reader.document, "camera")) {
        if (!table.is_table()) table.fail("each camera has a name: write [camera.NAME]");
        if (is_enabled(table)) reader.cameras.push_back(read_camera(table));
    }
    reader.frame.cameras = reader.cameras;
    if (!reader.frame.scenes.empty()) add_scene_cameras(reader, reader.frame.scenes.front().scene);
}

void choose_views(FrameReader& reader, const std::string& only) {
    Frame& frame = reader.frame;
    if (!reader.document.find("scene") && !frame.scenes.empty()) add_scene_cameras(reader, frame.scenes.front().scene);
    if (!only.empty()) {
        frame.cameras = {reader.camera(only, {frame.file})};
        return;
    }
    if (const TomlValue* orbit = reader.document.find("orbit"); orbit && is_enabled(*orbit))
        frame.orbit = read_orbit(*orbit);
    if (const TomlValue* chosen = reader.document.find("cameras")) {
        frame.cameras.clear();
        for (const std::string& name : chosen->strings()) frame.cameras.push_back(reader.camera(name, chosen->where()));
    } else {
        const auto serves_a_pass = [&](const Camera& camera) {
            return std::ranges::any_of(
                frame.passes, [&](const Pass& pass) { return pass.camera && pass.camera->name == camera.name; });
        };
        std::erase_if(frame.cameras, serves_a_pass);
        if (frame.cameras.empty() && !frame.orbit) frame.cameras = reader.cameras;
        std::erase_if(frame.cameras, serves_a_pass);
    }
    if (frame.cameras.size() > max_frame_views)
        throw InputError(
            {frame.file},
            fmt::format("the frame has over {} cameras, which is the limit; choose some with 'cameras' or --camera",
                        max_frame_views));
}

}  // namespace drawcost::inline importers
