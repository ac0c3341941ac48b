#include "estimator/import/level/unity/assets.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

#include <fmt/format.h>
#include <xxhash.h>

#include "base/files/path.h"
#include "estimator/import/engine/unity/yaml.h"
#include "estimator/import/level/unity/saved_objects.h"
#include "estimator/import/model/convert/fbx_job.h"
#include "estimator/import/model/read_model.h"

namespace drawcost::unity {
namespace {

/// A ball, or a capsule when its halves are `apart`.
MeshData ball(int columns, int rows, float apart) {
    MeshData mesh;
    mesh.add_grid(columns, rows, [&](glm::vec2 uv) {
        const float around = 2 * std::numbers::pi_v<float> * uv.x;
        const float down = std::numbers::pi_v<float> * uv.y;
        const glm::vec3 normal(std::sin(around) * std::sin(down), std::cos(down), std::cos(around) * std::sin(down));
        return MeshData::Vertex{normal / 2.0F + glm::vec3(0, uv.y < 0.5F ? apart / 2 : -apart / 2, 0), normal};
    });
    return mesh;
}

void add_face(MeshData& mesh, glm::vec3 middle, glm::vec3 right, glm::vec3 down, int cells) {
    mesh.add_grid(cells, cells, [&](glm::vec2 uv) {
        return MeshData::Vertex{middle + right * (uv.x - 0.5F) + down * (uv.y - 0.5F),
                                glm::normalize(glm::cross(down, right))};
    });
}

/// With as many triangles as Unity's has.
std::pair<const char*, MeshData> built_in_mesh(int id) {
    enum : std::uint16_t { cube = 10202, cylinder = 10206, sphere = 10207, capsule = 10208, plane = 10209 };
    MeshData mesh;
    switch (id) {
        case cube:
            for (const glm::vec3 out : {glm::vec3(1, 0, 0), {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}) {
                const glm::vec3 right(out.y, out.z, out.x);
                add_face(mesh, out / 2.0F, right, glm::cross(right, out), 1);
            }
            return {"Cube", mesh};
        case cylinder:
            mesh.add_grid(20, 1, [](glm::vec2 uv) {
                const glm::vec3 normal(std::sin(2 * std::numbers::pi_v<float> * uv.x), 0,
                                       std::cos(2 * std::numbers::pi_v<float> * uv.x));
                return MeshData::Vertex{normal / 2.0F + glm::vec3(0, 1 - (2 * uv.y), 0), normal};
            });
            for (const float end : {1.0F, -1.0F}) mesh.add_disc(20, 0.5F, end, end > 0);
            return {"Cylinder", mesh};
        case sphere: return {"Sphere", ball(24, 16, 0)};
        case capsule: return {"Capsule", ball(32, 13, 1)};
        case plane: add_face(mesh, {}, {10, 0, 0}, {0, 0, 10}, 10); return {"Plane", mesh};
        default: return {"Quad", quad()};
    }
}

Primitive mirrored(Primitive primitive, Storage& storage) {
    MeshData data{.positions = positions_of(primitive), .indices = triangle_indices(primitive)};
    for (glm::vec3& position : data.positions) position.x = -position.x;
    std::ranges::reverse(data.indices);
    const Primitive turned = make_primitive(std::move(data), storage);
    primitive.attributes.front().view = turned.position().view;
    primitive.indices = turned.indices;
    primitive.topology = Topology::triangles;
    return primitive;
}

void finish(Shape& shape) {
    for (Primitive& part : shape.parts) {
        // Skinning comes before drawing, and the pose is the one that the mesh was bound in.
        std::erase_if(part.attributes, [](const Attribute& one) {
            return one.semantic == Semantic::joints || one.semantic == Semantic::weights;
        });
        part.targets.clear();
        shape.bounds.add(bounds_of(part));
    }
}

}  // namespace

MeshData quad() {
    MeshData mesh;
    add_face(mesh, {}, {-1, 0, 0}, {0, -1, 0}, 1);
    return mesh;
}

std::string Model::id_of(int class_id, std::string_view type, const std::string& name, const std::string& place) const {
    if (const auto listed = ids.find(fmt::format("{} {}", class_id, name)); listed != ids.end()) return listed->second;
    const std::string text = fmt::format("Type:{}->{}0", type, place);
    return std::to_string(static_cast<std::int64_t>(XXH64(text.data(), text.size(), 0)));
}

std::string Assets::path_of(const Value& reference, const SourceLocation& where) {
    std::string path = file_named_by(reference, project, files);
    if (path.empty() && reference["guid"] && !is_built_in(reference)) missing.emplace(reference["guid"].text, where);
    return path;
}

const Value& Assets::importer(const std::string& path) {
    if (const auto known = importers_.find(path); known != importers_.end()) return known->second;
    const std::string meta = path + ".meta";
    const Value all = files.exists(meta) ? read_yaml(meta, files.read(meta).text()) : Value();
    return importers_[path] = all.either("ModelImporter", "TextureImporter");
}

const Material& Assets::material(const std::string& path) {
    if (const auto known = materials_.find(path); known != materials_.end()) return known->second;
    Material read = read_material(path, project, files);
    return materials_[path] = std::move(read);
}

const Model& Assets::model(const std::string& path) {
    if (const auto known = models_.find(path); known != models_.end()) return known->second;
    Model read{read_model(files.read(path), files, {.keeps_nodes = true}), importer(path)};
    const Value& settings = read.importer["meshes"];
    const auto unit = std::ranges::find(read.scene.nodes, fbx_unit_node, &ModelNode::name);
    const float metres = unit == read.scene.nodes.end() ? 1 : largest_scale(unit->local);
    read.scale = settings["globalScale"].real(1) * (settings["useFileScale"].flag(true) ? metres : 1);
    // The nodes are in metres, and Unity's are in the same unit as its meshes.
    for (ModelNode& node : read.scene.nodes) {
        if (!node.placement) continue;
        glm::mat4 world = node.local;
        for (auto above = node.parent; above; above = read.scene.nodes[*above].parent)
            world = read.scene.nodes[*above].local * world;
        for (int column = 0; column < 4; ++column)
            world[column] *= glm::vec4(glm::vec3((column == 3 ? read.scale : 1) / metres), 1);
        node.placement->world = world;
    }
    const Value& old = read.importer["fileIDToRecycleName"];
    constexpr int ids_in_class = 100'000;
    for (std::size_t i = 0; i < old.keys.size(); ++i)
        read.ids.emplace(fmt::format("{} {}", Value::of_text(old.keys[i]).integer() / ids_in_class, old.item(i).text),
                         old.keys[i]);
    for (const Value& entry : read.importer["internalIDToNameTable"].items)
        if (!entry["first"].keys.empty())
            read.ids.emplace(entry["first"].keys[0] + ' ' + entry["second"].text, entry["first"].item(0).text);
    storage.insert(storage.end(), read.scene.storage.begin(), read.scene.storage.end());
    return models_[path] = std::move(read);
}

Shape Assets::from_file(const std::string& path, const std::string& id) {
    if (extension_of(path) == ".asset" || extension_of(path) == ".mesh") {
        const Scene saved = read_saved_objects(files.read(path));
        storage.insert(storage.end(), saved.storage.begin(), saved.storage.end());
        const auto node = std::ranges::find(saved.nodes, id, &ModelNode::name);
        if (node == saved.nodes.end()) return {};
        const Mesh& mesh = saved.meshes[static_cast<std::size_t>(node - saved.nodes.begin())];
        Shape shape{mesh.name};
        for (const Primitive& part : mesh.primitives) shape.parts.push_back(mirrored(part, storage));
        return shape;
    }
    const Model& whole = model(path);
    constexpr int mesh_class = 43;
    for (const ModelNode& node : whole.scene.nodes) {
        if (!node.placement) continue;
        const Mesh& mesh = whole.scene.meshes[node.placement->mesh];
        const auto is_named = [&](const std::string& name) {
            return whole.id_of(mesh_class, "Mesh", name, name) == id;
        };
        if (is_named(node.name) || is_named(mesh.name) || whole.scene.meshes.size() == 1)
            return {node.name, mesh.primitives, whole.scale};
    }
    return {};
}

const Shape* Assets::shape(const Value& reference, const SourceLocation& where) {
    const std::string& id = reference["fileID"].text;
    const std::string path = reference["path"] ? reference["path"].text : path_of(reference, where);
    if (path.empty() && !is_built_in(reference)) return nullptr;
    const auto [known, is_new] = shapes_.try_emplace({path, id});
    if (is_new && path.empty()) {
        auto [name, data] = built_in_mesh(reference["fileID"].integer());
        known->second = keep(name, std::move(data));
    } else if (is_new) {
        finish(known->second = from_file(path, id));
        if (known->second.parts.empty()) missing.emplace(fmt::format("the mesh {} of {}", id, last_part(path)), where);
    }
    return &known->second;
}

const Shape& Assets::keep(std::string name, MeshData data) {
    Shape& shape = made_.emplace_back(Shape{std::move(name), {make_primitive(std::move(data), storage)}});
    finish(shape);
    return shape;
}

}  // namespace drawcost::unity
