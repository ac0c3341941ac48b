#include "tests/frames/scenes.h"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "estimator/estimate/frame/frame_files.h"
#include "estimator/estimate/frame/frame_targets.h"
#include "models/catalog/catalog.h"

namespace drawcost::test {

TestMesh sheet(std::uint32_t cells, float z) {
    TestMesh mesh;
    const auto at = [&](std::uint32_t i) { return 2 * static_cast<float>(i) / static_cast<float>(cells) - 1; };
    for (std::uint32_t y = 0; y <= cells; ++y) {
        for (std::uint32_t x = 0; x <= cells; ++x) {
            const std::uint32_t i = y * (cells + 1) + x;
            mesh.positions.emplace_back(at(x), at(y), z);
            if (x < cells && y < cells)
                mesh.triangles.insert(mesh.triangles.end(),
                                      {{i, i + 1, i + cells + 2}, {i, i + cells + 2, i + cells + 1}});
        }
    }
    return mesh;
}

TestMesh ball(std::uint32_t rings) {
    TestMesh mesh = sheet(rings);
    for (glm::vec3& point : mesh.positions) {
        // The seam and the poles must come out as the very same points.
        const float around = point.x == 1 ? -std::numbers::pi_v<float> : point.x * std::numbers::pi_v<float>;
        const float up = point.y * std::numbers::pi_v<float> / 2;
        const float radius = std::abs(point.y) == 1 ? 0 : std::cos(up);
        point = {radius * std::sin(around), std::sin(up), radius * std::cos(around)};
    }
    return mesh;
}

FrameFolder::FrameFolder() {
    write("sample.frag", R"(#version 320 es
        precision mediump float;
        layout(binding = 0) uniform sampler2D image;
        layout(location = 0) in highp vec2 uv;
        layout(location = 0) out vec4 color;
        void main() { color = texture(image, uv); })");
    write_scene("sheet.gltf", {sheet(1)});
}

std::string FrameFolder::write_scene(const std::string& name, const std::vector<TestMesh>& meshes,
                                     const std::vector<std::string>& names) const {
    std::string data;
    std::array<std::string, 6> lists;
    auto& [views, accessors, entries, nodes, materials, roots] = lists;
    const auto append = [](std::string& list, const std::string& item) { list += (list.empty() ? "" : ",") + item; };
    int count = 0;
    const auto add = [&](const auto& values, int component, const char* type, std::size_t elements) {
        const std::size_t size = values.size() * sizeof(values[0]);
        append(views, fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}}})", data.size(), size));
        append(accessors, fmt::format(R"({{"bufferView":{},"componentType":{},"type":"{}","count":{}}})", count,
                                      component, type, elements));
        data.append(reinterpret_cast<const char*>(values.data()), size);
        return count++;
    };
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        const TestMesh& mesh = meshes[i];
        std::vector<glm::vec2> uvs;
        uvs.reserve(mesh.positions.size());
        for (const glm::vec3& point : mesh.positions) uvs.push_back((glm::vec2(point) + 1.0F) / 2.0F);
        const int position = add(mesh.positions, 5126, "VEC3", uvs.size());
        add(uvs, 5126, "VEC2", uvs.size());
        add(mesh.triangles, 5125, "SCALAR", 3 * mesh.triangles.size());
        const std::string label = names.empty() ? fmt::format("part {}", i) : names[i];
        append(
            entries,
            fmt::format(
                R"({{"primitives":[{{"attributes":{{"POSITION":{},"TEXCOORD_0":{}}},"indices":{},"material":{}}}]}})",
                position, position + 1, position + 2, i));
        append(nodes, fmt::format(R"({{"name":"{}","mesh":{}}})", label, i));
        append(materials, fmt::format(R"({{"name":"{}"}})", label));
        append(roots, std::to_string(i));
    }
    write(name + ".bin", data);
    return write(
        name,
        fmt::format(
            R"({{"asset":{{"version":"2.0"}},"buffers":[{{"uri":"{}.bin","byteLength":{}}}],"bufferViews":[{}],"accessors":[{}],)"
            R"("meshes":[{}],"nodes":[{}],"materials":[{}],"scenes":[{{"nodes":[{}]}}]}})",
            name, data.size(), views, accessors, entries, nodes, materials, roots));
}

FrameDescription FrameFolder::frame(const std::string& text, const std::string& tier) const {
    const bool has_camera = text.find("[camera") != std::string::npos || text.find("[orbit") != std::string::npos;
    const std::string camera =
        has_camera ? "" : "\n[camera.square]\nposition = [0, 0, 10]\ntarget = [0, 0, 0]\nheight = 2\nfar = 20\n";
    FrameDescription read = read_frame(write("test.frame.toml", text + camera), FileSource(), {.tier = tier});
    if (!read.targets.resolution) read.targets.resolution = {256, 256};
    return read;
}

FrameCost FrameFolder::cost(const std::string& text, const std::string& device) const {
    return cost_of(frame(text), device_named(device));
}

const Device& device_named(const std::string& name) {
    static const Catalog catalog;
    return catalog.device(name);
}

FrameCost cost_of(const FrameDescription& frame, const Device& device) {
    const FrameTarget target = resolve_target(frame, {&device});
    return estimate_frame(frame.content, {&target, 1}).front();
}

}  // namespace drawcost::test
