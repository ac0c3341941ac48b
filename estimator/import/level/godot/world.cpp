#include "estimator/import/level/godot/world.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <tuple>

#include <fmt/format.h>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include "base/text/names.h"
#include "estimator/import/level/godot/emitters.h"
#include "estimator/import/level/godot/primitive_meshes.h"

namespace drawcost::godot {
namespace {

/// The editor saves `transform`. A scene that a person or a script wrote may set its parts instead.
glm::mat4 local_transform(const Node& node) {
    glm::mat4 local = node.part != nullptr && !node["transform"] ? node.part->local : transform_of(node["transform"]);
    const auto has = [&](const char* name) { return node[name].numbers.size() == 3; };
    if (has("position")) local[3] = glm::vec4(node["position"].vec3(), 1);
    std::optional<glm::mat4> turn;
    if (has("rotation") || has("rotation_degrees")) {
        const glm::vec3 angles =
            has("rotation") ? node["rotation"].vec3() : glm::radians(node["rotation_degrees"].vec3());
        turn =
            glm::mat4_cast(glm::angleAxis(angles.y, glm::vec3(0, 1, 0)) * glm::angleAxis(angles.x, glm::vec3(1, 0, 0)) *
                           glm::angleAxis(angles.z, glm::vec3(0, 0, 1)));
    } else if (node["quaternion"].numbers.size() == 4) {
        const glm::vec4 parts = node["quaternion"].vec4();
        turn = glm::mat4_cast(glm::quat(parts.w, parts.x, parts.y, parts.z));
    }
    for (int axis = 0; axis < 3 && (turn || has("scale")); ++axis) {
        const float size = has("scale") ? node["scale"].vec3()[axis] : glm::length(local[axis]);
        local[axis] = size * (turn ? (*turn)[axis] : glm::normalize(local[axis]));
    }
    return local;
}

/// A GridMap's 24 turns, in the order of its cells' numbers. Each gives the images of X and Y, with 1 for X, 2 for Y
/// and 3 for Z.
constexpr std::array<std::array<int, 2>, 24> cell_turns{
    {{1, 2},  {2, -1}, {-1, -2}, {-2, 1},  {1, 3},  {2, 3},   {-1, 3},  {-2, 3}, {1, -2}, {2, 1}, {-1, 2}, {-2, -1},
     {1, -3}, {2, -3}, {-1, -3}, {-2, -3}, {-3, 2}, {-3, -1}, {-3, -2}, {-3, 1}, {3, -2}, {3, 1}, {3, 2},  {3, -1}}};

glm::mat4 cell_turn(std::size_t number) {
    glm::mat3 turn(0);
    for (int axis = 0; axis < 2; ++axis) {
        const int image = cell_turns.at(number % cell_turns.size()).at(static_cast<std::size_t>(axis));
        turn[axis][std::abs(image) - 1] = image > 0 ? 1 : -1;
    }
    turn[2] = glm::cross(turn[0], turn[1]);
    return {turn};
}

Box box_of(const Value& aabb) {
    if (aabb.numbers.size() != 6) return {};
    const glm::vec3 size = Value{.numbers = {aabb.numbers.begin() + 3, aabb.numbers.end()}}.vec3();
    return size == glm::vec3(0) ? Box() : Box{aabb.vec3(), aabb.vec3() + size};
}

void add_surface(GpuMesh& mesh, Surface surface) {
    mesh.bounds.add(bounds_of(surface.levels.front().primitive));
    mesh.surfaces.push_back(std::move(surface));
}

Surface made_surface(MeshData data, Value material, Storage& storage) {
    const Primitive primitive = packed(make_primitive(std::move(data), storage), false);
    return {{{primitive, primitive}}, std::move(material)};
}

class Reader {
public:
    Reader(Library& library, const std::function<glm::vec2(const Value&)>& size_of)
        : library_(library), size_of_(size_of) {}

    World world;

    void visit(const Node& node, const glm::mat4& above, const glm::mat4& model_root) {
        const std::string& type = node.type;
        const bool is_apart = type == "SubViewport" && std::exchange(has_begun_, true);
        has_begun_ = true;
        if (is_apart) world.viewports.push_back({&node, above});
        if (is_apart || (type.find("Camera3D") == std::string::npos && is_spatial(node) && !node["visible"].flag(true)))
            return;
        glm::mat4 local = local_transform(node);
        if (node.model != nullptr && node.part == nullptr)
            local = glm::scale(local, glm::vec3(node.model->settings["params/nodes/root_scale"].real(1)));
        const glm::mat4 own = is_spatial(node) && !node["top_level"].flag() ? above * local : local;
        const glm::mat4 root = node.part ? model_root : own;
        if (node.part != nullptr && node.part->placement && !node["mesh"])
            add_part(node, node.part->placement->skin ? root : own);
        else
            add_drawn(node, own);
        add_other(node, own);
        for (const std::unique_ptr<Node>& child : node.children) visit(*child, own, root);
    }

private:
    bool has_begun_ = false;  ///< A viewport that is the root is drawn here.

    static bool is_spatial(const Node& node) {
        return node.type.ends_with("3D") || node["transform"].numbers.size() == 12 || node.type == "GridMap" ||
               node.type == "Decal" || node.type == "ReflectionProbe";
    }

    void assume(const char* kind, const char* message, const Node& node) {
        if (std::ranges::count(world.assumptions, kind, &Assumption::kind) == 0)
            world.assumptions.push_back({kind, message, node.where});
    }

    void add_other(const Node& node, const glm::mat4& own) {
        const std::string& type = node.type;
        if (type == "Camera3D" || type == "XRCamera3D") world.cameras.push_back({&node, own});
        if (type == "DirectionalLight3D" && !node["editor_only"].flag()) world.suns.push_back({&node, own});
        if ((type == "OmniLight3D" || type == "SpotLight3D" || type == "AreaLight3D") && !node["editor_only"].flag())
            world.lights.push_back({&node, own});
        if (type == "Decal") world.decals.push_back({&node, own});
        if (type == "ReflectionProbe") world.probes.push_back({&node, own});
        if (type == "ReflectionProbe" && node["update_mode"].integer() == 1)
            world.unpriced.emplace_back("these probes draw the scene again, which is not priced", &node);
        if (type == "WorldEnvironment" && !world.environment) world.environment = library_.find(node["environment"]);
        if (type == "WorldEnvironment" && node["compositor"])
            world.unpriced.emplace_back("compositor effects are not priced", &node);
        if (type == "LightmapGI" && node["light_data"]) world.has_lightmap = true;
        if (type == "OccluderInstance3D")
            assume("occlusion", "occluders hide nothing, so more may be drawn here than in Godot", node);
    }

    void add_drawn(const Node& node, const glm::mat4& own) {
        const std::string& type = node.type;
        if (type == "MeshInstance3D" || type == "SoftBody3D" || type == "CSGMesh3D")
            add(node, mesh_of(node["mesh"], node), own);
        else if (type == "MultiMeshInstance3D")
            add_multimesh(node, own);
        else if (type == "GridMap")
            add_grid_map(node, own);
        else if (type.ends_with("Particles3D"))
            add_particles(node, own);
        else if (type.ends_with("Sprite3D") || type == "Label3D")
            add_sprite(node, own);
        else if (type.starts_with("CSG"))
            add_shape(node, own);
    }

    Object* add(const Node& node, const GpuMesh* mesh, const glm::mat4& own, std::vector<glm::mat4> copies = {}) {
        if (!mesh || mesh->surfaces.empty()) return nullptr;
        Box bounds = box_of(node["custom_aabb"]);
        if (bounds.empty() && copies.empty())
            bounds = mesh->bounds;
        else if (bounds.empty())
            for (const glm::mat4& copy : copies) bounds.add(moved(mesh->bounds, copy));
        const float margin = node["extra_cull_margin"].real();
        const int shadows = node["cast_shadow"].integer(node.type == "Label3D" ? 0 : 1);
        Object& object = world.objects.emplace_back(Object{&node,
                                                           mesh,
                                                           own,
                                                           std::move(copies),
                                                           moved({bounds.min - margin, bounds.max + margin}, own),
                                                           {},
                                                           shadows != 0,
                                                           shadows != 3});
        const float begin = node["visibility_range_begin"].real();
        const float end = node["visibility_range_end"].real();
        if (begin > 0 || end > 0)
            object.ranges.push_back(
                {ViewRange::Measure::distance, object.bounds, begin, end > 0 ? end : ViewRange().to});
        return &object;
    }

    const GpuMesh* imported_mesh(const Model& model, const Placement& placement) {
        const Mesh& source = model.scene.meshes[placement.mesh];
        const GpuMesh*& known = imported_[{&source, placement.skin}];
        if (known) return known;
        GpuMesh& mesh = world.meshes.emplace_back(GpuMesh{source.name.empty() ? placement.name : source.name});
        const Value& settings = model.settings;
        for (const Primitive& primitive : source.primitives) {
            const bool moves = placement.skin || !primitive.targets.empty();
            Surface surface = imported_surface(
                posed(model.scene, placement, primitive, library_.storage),
                settings.either("params/meshes/generate_lods", "params/generate_lods").flag(true),
                !moves &&
                    settings.either("params/meshes/create_shadow_meshes", "params/generate_shadow_mesh").flag(true),
                !moves && !settings["params/meshes/force_disable_compression"].flag(), library_.storage);
            surface.material = model.materials[primitive.material];
            if (moves) mesh.skinned_vertices += primitive.vertex_count;
            add_surface(mesh, std::move(surface));
        }
        return known = &mesh;
    }

    void add_part(const Node& node, const glm::mat4& own) {
        add(node, imported_mesh(*node.model, *node.part->placement), own, node.part->placement->instances);
    }

    /// Godot imports an OBJ file as one mesh.
    GpuMesh whole_model(const Model& model) {
        GpuMesh whole{std::string(Asset{model.scene.file}.name())};
        for (const Placement& placement : model.scene.placements)
            for (const Surface& surface : imported_mesh(model, placement)->surfaces) add_surface(whole, surface);
        return whole;
    }

    const GpuMesh* mesh_of(const Value& reference, const Node& node) {
        const Asset asset = library_.find(reference);
        if (!asset) return nullptr;
        const GpuMesh*& known = by_asset_[{asset.path, asset.resource}];
        if (!known)
            known = &world.meshes.emplace_back(asset.resource ? resource_mesh(asset, library_.storage)
                                                              : whole_model(library_.model(asset.path)));
        if (known->surfaces.empty() && asset.type() != "ArrayMesh" && asset.type() != "ImmediateMesh")
            world.unpriced.emplace_back(fmt::format("a {} is not priced", asset.type()), &node);
        return known;
    }

    void add_multimesh(const Node& node, const glm::mat4& own) {
        const Asset multi = library_.find(node["multimesh"]);
        const std::vector<double>& buffer = multi["buffer"].numbers;
        const int all = std::clamp(multi["instance_count"].integer(), 0, 2 * max_particles + 1);
        const int visible = multi["visible_instance_count"].integer(-1);
        const std::size_t stride =
            12U + (multi["use_colors"].flag() ? 4U : 0U) + (multi["use_custom_data"].flag() ? 4U : 0U);
        std::vector<glm::mat4> copies(static_cast<std::size_t>(visible < 0 ? all : std::min(visible, all)),
                                      glm::mat4(1));
        for (std::size_t i = 0; i < std::min(copies.size(), buffer.size() / stride); ++i)
            for (std::size_t at = 0; at < 12; ++at)
                copies[i][static_cast<int>(at % 4)][static_cast<int>(at / 4)] =
                    Value::of_number(buffer[i * stride + at]).real();
        if (!copies.empty()) add(node, mesh_of(multi["mesh"], node), own, std::move(copies));
    }

    /// Each cube of cells has one MultiMesh for each item in it.
    void add_grid_map(const Node& node, const glm::mat4& own) {
        const Asset items = library_.find(node["mesh_library"]);
        const std::vector<double>& cells = node["data"]["cells"].numbers;
        const glm::vec3 size = node["cell_size"].vec3(glm::vec3(2));
        const glm::vec3 middle = glm::vec3(node["cell_center_x"].flag(true), node["cell_center_y"].flag(true),
                                           node["cell_center_z"].flag(true)) /
                                 2.0F;
        const float octant = std::max(node["cell_octant_size"].real(8), 1.0F);
        std::map<std::tuple<float, float, float, std::uint32_t>, std::vector<glm::mat4>> groups;
        for (std::size_t i = 0; i + 2 < cells.size(); i += 3) {
            const auto word = [&](std::size_t at) {
                return static_cast<std::uint32_t>(Value::of_number(cells[i + at]).integer());
            };
            const glm::vec3 cell(static_cast<std::int16_t>(word(0)), static_cast<std::int16_t>(word(0) >> 16U),
                                 static_cast<std::int16_t>(word(1)));
            const glm::vec3 cube = glm::floor(cell / octant);
            groups[{cube.x, cube.y, cube.z, word(2) & 0xFFFFU}].push_back(
                glm::scale(glm::translate(glm::mat4(1), (cell + middle) * size) * cell_turn(word(2) >> 16U & 31U),
                           glm::vec3(node["cell_scale"].real(1))));
        }
        for (auto& [key, copies] : groups) {
            const std::string item = fmt::format("item/{}/mesh", std::get<3>(key));
            for (glm::mat4& copy : copies) copy *= transform_of(items[item + "_transform"]);
            if (Object* object = add(node, mesh_of(items[item], node), own, std::move(copies)))
                object->casts_shadow = items[item + "_cast_shadow"].integer(1) != 0;
        }
    }

    void add_particles(const Node& node, const glm::mat4& own) {
        const std::vector<glm::mat4> copies = steady_particles(emitter_of(node, library_));
        if (copies.empty()) return;
        assume("particles", "particles are all alive, and spread by their speed and gravity alone", node);
        if (node.type.starts_with("CPU")) {
            add(node, mesh_of(node["mesh"], node), own, copies);
            return;
        }
        world.particles.push_back(&node);
        const Box bounds = box_of(node["visibility_aabb"]);
        for (int pass = 1; pass <= std::min(node["draw_passes"].integer(1), 4); ++pass)
            if (Object* object = add(node, mesh_of(node[fmt::format("draw_pass_{}", pass)], node), own, copies))
                object->bounds = moved(bounds.empty() ? Box{glm::vec3(-4), glm::vec3(4)} : bounds, own);
    }

    void add_sprite(const Node& node, const glm::mat4& own) {
        const bool is_label = node.type == "Label3D";
        const Value& texture = sprite_texture(node, library_);
        const std::vector<std::string_view> lines = split(node["text"].text, '\n');
        if (is_label ? lines.empty() : !texture) return;
        const auto letters =
            static_cast<int>(std::ranges::count_if(node["text"].text, [](char letter) { return letter > ' '; }));
        glm::vec2 size =
            is_label ? glm::vec2(0.5F * static_cast<float>(std::ranges::max(lines, {}, &std::string_view::size).size()),
                                 lines.size()) *
                           node["font_size"].real(32)
                     : sprite_size(node, size_of_(texture));
        size *= node["pixel_size"].real(is_label ? 0.005F : 0.01F);

        Resource material{"StandardMaterial3D", node.name, node.where.line};
        const auto set = [&](const char* key, int number) { material.properties.add(key, Value::of_number(number)); };
        set("shading_mode", node["shaded"].flag() ? 1 : 0);
        set("transparency", std::array{node["transparent"].flag(true) ? 1 : 0, 2, 4, 3}.at(
                                static_cast<std::size_t>(std::clamp(node["alpha_cut"].integer(), 0, 3))));
        set("cull_mode", node["double_sided"].flag(true) ? 2 : 0);
        set("billboard_mode", node["billboard"].integer());
        set("no_depth_test", node["no_depth_test"].integer());
        material.properties.add("albedo_texture", texture);
        if (is_label)
            material.properties.add("albedo_color", {.kind = Value::Kind::numbers, .numbers = {1, 1, 1, 0.3}});
        GpuMesh& mesh = world.meshes.emplace_back(GpuMesh{node.name});
        for (int layer = is_label && node["outline_size"].integer(12) > 0 ? 2 : 1; layer > 0; --layer)
            add_surface(mesh, made_surface(quad_mesh(size, letters), library_.keep(material, node.where.file),
                                           library_.storage));
        add(node, &mesh, own);
    }

    void add_shape(const Node& node, const glm::mat4& own) {
        assume("csg", "CSG shapes are drawn whole, and those that subtract are left out", node);
        if (node["operation"].integer() == 2 && node.parent != nullptr && node.parent->type.starts_with("CSG")) return;
        std::optional<MeshData> data =
            primitive_mesh(node.type, [&](std::string_view key) -> const Value& { return node[key]; }, node.where);
        if (!data) return;
        GpuMesh& mesh = world.meshes.emplace_back(GpuMesh{node.name});
        add_surface(mesh, made_surface(std::move(*data), node["material"], library_.storage));
        add(node, &mesh, own);
    }

    Library& library_;
    const std::function<glm::vec2(const Value&)>& size_of_;
    std::map<std::pair<const Mesh*, std::optional<std::uint32_t>>, const GpuMesh*> imported_;
    std::map<std::pair<std::string, const Resource*>, const GpuMesh*> by_asset_;
};

}  // namespace

GpuMesh resource_mesh(const Asset& asset, Storage& storage) {
    GpuMesh mesh{asset.name()};
    for (Surface& surface : saved_surfaces(asset, storage)) add_surface(mesh, std::move(surface));
    if (std::optional<MeshData> data = primitive_mesh(
            asset.type(), [&](std::string_view key) -> const Value& { return asset[key]; }, asset.where()))
        add_surface(mesh, made_surface(std::move(*data), asset["material"], storage));
    return mesh;
}

World read_world(const Node& root, Library& library, const std::function<glm::vec2(const Value&)>& size_of) {
    Reader reader(library, size_of);
    reader.visit(root, glm::mat4(1), glm::mat4(1));
    return std::move(reader.world);
}

}  // namespace drawcost::godot
