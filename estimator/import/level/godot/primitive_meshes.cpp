#include "estimator/import/level/godot/primitive_meshes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

namespace drawcost::godot {
namespace {

using Properties = std::function<const Value&(std::string_view)>;
using Vertex = MeshData::Vertex;
constexpr float pi = std::numbers::pi_v<float>;

class Shapes {
public:
    Shapes(const Properties& property, const SourceLocation& where) : property_(property), where_(where) {}

    MeshData mesh;

    void plane(glm::vec2 usual_size, int usual_axis) {
        const glm::vec2 size = property_("size").vec2(usual_size);
        const int axis = std::clamp(property_("orientation").integer(usual_axis), 0, 2);
        const std::array rights{glm::vec3(0, 0, -1), glm::vec3(1, 0, 0), glm::vec3(1, 0, 0)};
        const std::array downs{glm::vec3(0, -1, 0), glm::vec3(0, 0, 1), glm::vec3(0, -1, 0)};
        face(property_("center_offset").vec3(), rights.at(static_cast<std::size_t>(axis)) * size.x,
             downs.at(static_cast<std::size_t>(axis)) * size.y, cells("subdivide_width"), cells("subdivide_depth"));
    }

    void box() {
        const glm::vec3 size = property_("size").vec3(glm::vec3(1));
        const glm::vec3 x(size.x, 0, 0);
        const glm::vec3 y(0, size.y, 0);
        const glm::vec3 z(0, 0, size.z);
        for (const float side : {1.0F, -1.0F}) {
            face(side * z / 2.0F, side * x, -y, cells("subdivide_width"), cells("subdivide_height"));
            face(side * x / 2.0F, -side * z, -y, cells("subdivide_depth"), cells("subdivide_height"));
            face(side * y / 2.0F, x, side * z, cells("subdivide_width"), cells("subdivide_depth"));
        }
    }

    void prism() {
        const glm::vec3 half = property_("size").vec3(glm::vec3(1)) / 2.0F;
        const glm::vec3 top(half.x * (2 * property_("left_to_right").real(0.5F) - 1), half.y, 0);
        for (const float side : {1.0F, -1.0F}) {
            const glm::vec3 foot(side * half.x, -half.y, 0);
            face((top + foot) / 2.0F, {0, 0, -2 * side * half.z}, foot - top, cells("subdivide_depth"),
                 cells("subdivide_height"));
            const std::size_t first = mesh.indices.size();
            mesh.add_grid(
                cells("subdivide_width"), cells("subdivide_height"),
                [&](glm::vec2 uv) {
                    return Vertex{glm::mix(top, glm::vec3(side * half.x * (2 * uv.x - 1), -half.y, 0), uv.y) +
                                      glm::vec3(0, 0, side * half.z),
                                  {0, 0, side}};
                },
                where_);
            mesh.indices.erase(mesh.indices.begin() + static_cast<std::ptrdiff_t>(first),
                               mesh.indices.begin() + static_cast<std::ptrdiff_t>(first) + 3);  // It has no area.
        }
        face({0, -half.y, 0}, {2 * half.x, 0, 0}, {0, 0, -2 * half.z}, cells("subdivide_width"),
             cells("subdivide_depth"));
    }

    void sphere(double around, double down, float radius, float height) {
        const bool is_half = property_("is_hemisphere").flag();
        lathe(around, down, [&](float v) {
            const glm::vec2 way(std::sin(pi * v), std::cos(pi * v));
            return glm::vec4(way.x * radius, is_half ? std::max(way.y, 0.0F) * height : way.y * height / 2, way);
        });
    }

    void capsule() {
        const float radius = property_("radius").real(0.5F);
        const float middle = property_("height").real(2) / 2 - radius;
        const double around = property_("radial_segments").number(64);
        const double down = property_("rings").number(8) + 1;
        for (const float half : {0.0F, 1.0F})
            lathe(around, down, [&](float v) {
                const glm::vec2 way(std::sin(pi * (v + half) / 2), std::cos(pi * (v + half) / 2));
                return glm::vec4(way * radius + glm::vec2(0, middle * (1 - 2 * half)), way);
            });
        lathe(around, down, [&](float v) { return glm::vec4(radius, middle * (1 - 2 * v), 1, 0); });
    }

    void cylinder(int around, double down, float top, float bottom) {
        const float half = property_("height").real(2) / 2;
        lathe(around, down, [&](float v) { return glm::vec4(glm::mix(top, bottom, v), half * (1 - 2 * v), 1, 0); });
        if (top > 0 && property_("cap_top").flag(true)) mesh.add_disc(std::max(around, 3), top, half, true);
        if (bottom > 0 && property_("cap_bottom").flag(true)) mesh.add_disc(std::max(around, 3), bottom, -half, false);
    }

    void torus(double around, double down) {
        const float inner = property_("inner_radius").real(0.5F);
        const float thickness = (property_("outer_radius").real(1) - inner) / 2;
        lathe(around, down, [&](float v) {
            const glm::vec2 way(std::sin(2 * pi * v), std::cos(2 * pi * v));
            return glm::vec4(way * thickness + glm::vec2(inner + thickness, 0), way);
        });
    }

    /// Drawn out along its depth, whichever way Godot sweeps it.
    void polygon() {
        std::vector<double> corners = property_("polygon").numbers;
        if (corners.size() < 6) corners = {0, 0, 0, 1, 1, 1, 1, 0};
        const std::size_t count = corners.size() / 2;
        const auto corner = [&](std::size_t i) {
            return glm::vec3(Value::of_number(corners[i % count * 2]).real(),
                             Value::of_number(corners[i % count * 2 + 1]).real(), 0);
        };
        const glm::vec3 depth(0, 0, -property_("depth").real(1));
        float area = 0;
        for (std::size_t i = 0; i < count; ++i) area += glm::cross(corner(i), corner(i + 1)).z;
        for (std::size_t i = 0; i < count; ++i)
            face((corner(i) + corner(i + 1) + depth) / 2.0F, corner(i + 1) - corner(i), area > 0 ? -depth : depth, 1,
                 1);
        for (std::uint32_t i = 1; i + 1 < count; ++i) {
            const bool is_turned = area < 0;
            mesh.indices.insert(mesh.indices.end(), {0, 4 * (is_turned ? i + 1 : i), 4 * (is_turned ? i : i + 1), 2,
                                                     4 * (is_turned ? i : i + 1) + 2, 4 * (is_turned ? i + 1 : i) + 2});
        }
    }

private:
    [[nodiscard]] double cells(const char* key) const { return property_(key).number() + 1; }

    void face(glm::vec3 middle, glm::vec3 right, glm::vec3 down, double columns, double rows) {
        const glm::vec3 facing = glm::cross(down, right);
        const glm::vec3 normal = glm::length(facing) > 0 ? glm::normalize(facing) : glm::vec3(0, 1, 0);
        mesh.add_grid(
            columns, rows,
            [&](glm::vec2 uv) { return Vertex{middle + right * (uv.x - 0.5F) + down * (uv.y - 0.5F), normal}; },
            where_);
    }

    /// `outline` gives a radius and a height, and then the normal in those terms.
    void lathe(double around, double down, const std::function<glm::vec4(float)>& outline) {
        mesh.add_grid(
            std::max(around, 3.0), down,
            [&](glm::vec2 uv) {
                const glm::vec4 at = outline(uv.y);
                const glm::vec2 way(std::sin(2 * pi * uv.x), std::cos(2 * pi * uv.x));
                return Vertex{{at.x * way.x, at.y, at.x * way.y}, {at.z * way.x, at.w, at.z * way.y}};
            },
            where_);
    }

    const Properties& property_;
    const SourceLocation& where_;
};

}  // namespace

std::optional<MeshData> primitive_mesh(std::string_view type, const Properties& property, const SourceLocation& where) {
    Shapes shapes(property, where);
    const float radius = property("radius").real(0.5F);
    if (type == "PlaneMesh") shapes.plane({2, 2}, 1);
    if (type == "QuadMesh") shapes.plane({1, 1}, 2);
    if (type == "BoxMesh" || type == "CSGBox3D") shapes.box();
    if (type == "PrismMesh") shapes.prism();
    if (type == "SphereMesh")
        shapes.sphere(property("radial_segments").number(64), property("rings").number(32) + 1, radius,
                      property("height").real(1));
    if (type == "CSGSphere3D")
        shapes.sphere(property("radial_segments").number(12), property("rings").number(6), radius, 2 * radius);
    if (type == "CapsuleMesh") shapes.capsule();
    if (type == "CylinderMesh")
        shapes.cylinder(property("radial_segments").integer(64), property("rings").number(4) + 1,
                        property("top_radius").real(0.5F), property("bottom_radius").real(0.5F));
    if (type == "CSGCylinder3D")
        shapes.cylinder(property("sides").integer(8), 1, property("cone").flag() ? 0 : radius, radius);
    if (type == "TorusMesh") shapes.torus(property("rings").number(64), property("ring_segments").number(32));
    if (type == "CSGTorus3D") shapes.torus(property("sides").number(8), property("ring_sides").number(6));
    if (type == "CSGPolygon3D") shapes.polygon();
    std::vector<std::uint32_t>& indices = shapes.mesh.indices;
    if (indices.empty()) return std::nullopt;
    if (property("flip_faces").flag()) std::ranges::reverse(indices);
    return std::move(shapes.mesh);
}

MeshData quad_mesh(glm::vec2 size, int columns) {
    MeshData mesh;
    mesh.add_grid(columns, 1,
                  [&](glm::vec2 uv) { return Vertex{{(uv - 0.5F) * glm::vec2(size.x, -size.y), 0}, {0, 0, 1}}; });
    return mesh;
}

}  // namespace drawcost::godot
