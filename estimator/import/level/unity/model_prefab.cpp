#include "estimator/import/level/unity/model_prefab.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include "base/files/path.h"
#include "base/text/text.h"

namespace drawcost::unity {
namespace {

enum Class : std::uint8_t {
    game_object = 1,
    transform = 4,
    mesh_renderer = 23,
    mesh_filter = 33,
    mesh = 43,
    skinned_renderer = 137
};
constexpr const char* root_name = "//RootNode";

Value vector_of(glm::vec4 lanes) {
    Value value{.kind = Value::Kind::map};
    for (int lane = 0; lane < 4; ++lane)
        value.add(std::string(1, std::string_view("xyzw")[static_cast<std::size_t>(lane)]),
                  Value::of_number(lanes[lane]));
    return value;
}

Value transform_fields(const glm::mat4& world) {
    glm::vec3 scale = glm::max(glm::vec3(glm::length(world[0]), glm::length(world[1]), glm::length(world[2])), 1e-12F);
    if (glm::determinant(world) < 0) scale.x = -scale.x;
    const glm::quat turn = glm::quat_cast(glm::mat3(world[0] / scale.x, world[1] / scale.y, world[2] / scale.z));
    Value fields;
    fields.add("m_LocalPosition", vector_of(world[3] * glm::vec4(-1, 1, 1, 1)));
    fields.add("m_LocalRotation", vector_of({turn.x, -turn.y, -turn.z, turn.w}));
    fields.add("m_LocalScale", vector_of({scale, 1}));
    return fields;
}

Value one_field(const char* key, Value value) {
    Value fields;
    fields.add(key, std::move(value));
    return fields;
}

class Builder {
public:
    Builder(const std::string& path, Assets& assets) : path_(path), assets_(assets), model_(assets.model(path)) {}

    Parts run() {
        const std::vector<ModelNode>& nodes = model_.scene.nodes;
        const auto has_mesh = [](const ModelNode& node) { return node.placement.has_value(); };
        const auto first = std::ranges::find_if(nodes, has_mesh);
        // A file of one mesh has it for its root.
        const bool is_single = std::ranges::count_if(nodes, has_mesh) == 1 &&
                               !first->placement.value_or(Placement()).skin &&
                               place_of(*first) == "//RootNode/root/" + first->name;
        add_object(root_name, "//RootNode/root", is_single ? &*first : nullptr);
        for (const ModelNode& node : nodes)
            if (has_mesh(node) && !is_single) add_object(node.name, place_of(node), &node);
        return std::move(parts_);
    }

private:
    [[nodiscard]] std::string place_of(const ModelNode& node) const {
        std::string place = '/' + node.name;
        for (auto above = node.parent; above; above = model_.scene.nodes[*above].parent)
            if (const std::string& name = model_.scene.nodes[*above].name; !name.empty() && name != node.name)
                place.insert(0, '/' + name);
        return "//RootNode/root" + place;
    }

    /// The file that the import settings put in the place of one of the model's materials, or the one of its name.
    [[nodiscard]] Value material_named(const std::string& name) const {
        for (const Value& entry : model_.importer["externalObjects"].items)
            if (entry["first"]["name"].text == name && entry["first"]["type"].text.ends_with("Material"))
                return entry["second"];
        const std::string beside = path_beside(path_, fmt::format("Materials/{}.mat", name));
        return assets_.files.exists(beside) ? one_field("path", Value::of_text(beside)) : Value();
    }

    void add_object(const std::string& name, const std::string& place, const ModelNode* node) {
        FileId owner = 0;
        const auto add = [&](int class_id, const std::string& type, Value fields) {
            FileId id = to_number<FileId>(model_.id_of(class_id, type, name, owner == 0 ? place : place + '/' + type))
                            .value_or(1);
            while (parts_.contains(id)) id ^= static_cast<FileId>(parts_.size()) << 32;
            parts_[id] = {type, std::make_shared<const Value>(std::move(fields)), {path_}, owner};
            return id;
        };
        owner =
            add(game_object, "GameObject",
                one_field("m_Name",
                          Value::of_text(name == root_name ? std::string(without_extension(last_part(path_))) : name)));
        const Placement placement = node ? node->placement.value_or(Placement()) : Placement();
        const FileId own = add(transform, "Transform", transform_fields(placement.world));
        parts_[own].parent = root_;
        parts_[own].is_placed_by_model = root_ != 0;
        if (root_ == 0) root_ = own;
        if (!node) return;
        Value reference = one_field("path", Value::of_text(path_));
        reference.add("fileID", Value::of_text(model_.id_of(mesh, "Mesh", node->name, node->name)));
        Value renderer = one_field("m_Mesh", reference);
        Value& materials = renderer.member("m_Materials");
        for (const Primitive& part : model_.scene.meshes[placement.mesh].primitives)
            materials.items.push_back(material_named(model_.scene.materials[part.material].name));
        if (!placement.skin) add(mesh_filter, "MeshFilter", one_field("m_Mesh", reference));
        add(placement.skin ? skinned_renderer : mesh_renderer, placement.skin ? "SkinnedMeshRenderer" : "MeshRenderer",
            std::move(renderer));
    }

    const std::string& path_;
    Assets& assets_;
    const Model& model_;
    Parts parts_;
    FileId root_ = 0;
};

}  // namespace

Parts model_prefab(const std::string& path, Assets& assets) { return Builder(path, assets).run(); }

}  // namespace drawcost::unity
