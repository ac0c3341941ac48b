#include <fmt/core.h>

#include <glm/gtc/quaternion.hpp>
#include <map>
#include <set>

#include "base/text/names.h"
#include "estimator/import/model/gltf/gltf.h"
#include "estimator/import/model/gltf/gltf_claims.h"
#include "estimator/import/model/lod_names.h"
#include "estimator/import/model/undrawn_names.h"

namespace drawcost::inline importers {
namespace {

constexpr std::uint32_t no_parent = std::numeric_limits<std::uint32_t>::max();

glm::mat4 compose(glm::vec3 translation, glm::vec4 rotation, glm::vec3 scale) {
    glm::mat4 matrix = glm::mat4_cast(glm::normalize(glm::quat(rotation.w, rotation.x, rotation.y, rotation.z)));
    for (int axis = 0; axis < 3; ++axis) matrix[axis] *= scale[axis];
    matrix[3] = glm::vec4(translation, 1);
    return matrix;
}

std::span<float> lanes(glm::mat4& matrix) { return {reinterpret_cast<float*>(&matrix), 16}; }

glm::mat4 local_transform(const JsonValue& node) {
    if (node["matrix"]) {
        glm::mat4 matrix(1);
        node["matrix"].reals(lanes(matrix));
        return matrix;
    }
    std::array<float, 3> move{0, 0, 0};
    std::array<float, 4> turn{0, 0, 0, 1};
    std::array<float, 3> scale{1, 1, 1};
    node["translation"].reals(move);
    node["rotation"].reals(turn);
    node["scale"].reals(scale);
    return compose({move[0], move[1], move[2]}, {turn[0], turn[1], turn[2], turn[3]}, {scale[0], scale[1], scale[2]});
}

Camera camera_of(const JsonValue& json, const glm::mat4& world) {
    const bool orthographic = json["type"].text() == "orthographic";
    const JsonValue lens = json[orthographic ? "orthographic" : "perspective"];
    Camera camera{.name = name_of(json),
                  .world = world,
                  .orthographic = orthographic,
                  .vertical_fov = lens["yfov"].real(0),
                  .aspect = lens["aspectRatio"].real(0),
                  .half_height = std::abs(lens["ymag"].real(0)),
                  .near_plane = lens["znear"].real(0),
                  .far_plane = lens["zfar"].real(std::numeric_limits<float>::infinity())};
    if (camera.half_height > 0) camera.aspect = std::abs(lens["xmag"].real(0)) / camera.half_height;
    return camera;
}

Light light_of(const JsonValue& json, const glm::mat4& world) {
    Light light{.name = name_of(json), .world = world, .range = json["range"].real(0)};
    if (json["type"].text() == "directional") light.kind = LightKind::directional;
    if (json["type"].text() == "spot") {
        light.kind = LightKind::spot;
        light.outer_cone = json["spot"]["outerConeAngle"].real(glm::quarter_pi<float>());
        light.inner_cone = json["spot"]["innerConeAngle"].real(0);
    }
    std::array<float, 3> color{1, 1, 1};
    json["color"].reals(color);
    light.color = {color[0], color[1], color[2]};
    light.intensity = json["intensity"].real(1);
    return light;
}

std::string some_of(const std::set<std::string>& names) {
    constexpr std::size_t shown = 5;
    std::string list;
    auto name = names.begin();
    for (std::size_t count = 0; count < std::min(shown, names.size()); ++count)
        list += fmt::format("{}'{}'", count == 0 ? "" : ", ", *name++);
    return names.size() > shown ? fmt::format("{} and {} more", list, names.size() - shown) : list;
}

/// Hierarchies can be deeper than the call stack, so neither walk here recurses.
class NodeReader {
public:
    NodeReader(GltfData& data, Scene& scene)
        : data_(&data), scene_(&scene), root_(data.root()), nodes_(root_["nodes"]), meshes_(root_["meshes"]) {}

    void read(const SceneOptions& options) {
        keeps_nodes_ = options.keeps_nodes;
        hold_to(data_->limits().copies, "nodes, draws and instances", nodes_.size(), nodes_);
        const std::vector<std::uint32_t> order = link_nodes();
        for (const JsonValue& skin : root_["skins"].items()) read_skin(skin);
        const std::vector<std::uint32_t> roots = chosen_roots(options);
        refuse_large_scene(root_, order, roots, data_->limits());
        push_siblings(roots, Visit{});
        while (!pending_.empty()) {
            const Visit next = pending_.back();
            pending_.pop_back();
            visit(next);
        }
        note_left_out();
    }

private:
    struct Visit {
        std::uint32_t node = 0;
        glm::mat4 parent{1};
        bool visible = true;
        std::optional<std::uint32_t> chain;
        std::size_t level = 0;
        bool imported = true;
        bool hidden = false;  ///< By the file's own word, and not as a coarser level.
        std::optional<std::uint32_t> kept_parent;
    };

    /// Checks that the nodes form trees, and gives each its world transform. Returns them, parents first.
    std::vector<std::uint32_t> link_nodes() {
        parents_.assign(nodes_.size(), no_parent);
        is_coarse_.assign(nodes_.size(), false);
        for (std::uint32_t index = 0; index < nodes_.size(); ++index) {
            for (const JsonValue& child : nodes_.item(index)["children"].items()) {
                std::uint32_t& parent = parents_[child.index_in(nodes_)];
                if (parent != no_parent) child.fail("names a node that already has a parent");
                parent = index;
            }
            for (const JsonValue& coarser : nodes_.item(index)["extensions"]["MSFT_lod"]["ids"].items())
                is_coarse_[coarser.index_in(nodes_)] = true;
        }
        std::vector<std::uint32_t> order = all_roots();
        worlds_.resize(nodes_.size());
        for (std::size_t next = 0; next < order.size(); ++next) {
            const std::uint32_t index = order[next];
            const glm::mat4 local = local_transform(nodes_.item(index));
            worlds_[index] = parents_[index] == no_parent ? local : worlds_[parents_[index]] * local;
            const std::vector<std::uint32_t> children = indices_of(nodes_.item(index)["children"]);
            order.insert(order.end(), children.begin(), children.end());
        }
        if (order.size() < nodes_.size()) nodes_.fail("form a cycle: a node is its own ancestor");
        return order;
    }

    [[nodiscard]] std::vector<std::uint32_t> all_roots() const {
        std::vector<std::uint32_t> roots;
        for (std::uint32_t index = 0; index < parents_.size(); ++index)
            if (parents_[index] == no_parent) roots.push_back(index);
        return roots;
    }

    [[nodiscard]] std::vector<std::uint32_t> indices_of(const JsonValue& list) const {
        std::vector<std::uint32_t> indices;
        for (const JsonValue& item : list.items()) indices.push_back(item.index_in(nodes_));
        return indices;
    }

    std::vector<std::uint32_t> chosen_roots(const SceneOptions& options) {
        const JsonValue scenes = root_["scenes"];
        for (const JsonValue& scene : scenes.items())
            scene_->scene_names.push_back(name_of(scene).empty() ? std::to_string(scene_->scene_names.size())
                                                                 : name_of(scene));
        if (options.scene) return indices_of(scenes.item(scene_named(*options.scene))["nodes"]);
        if (scenes.size() == 0) {
            assume("no-scene", "the file has no scene, so all of its nodes count as drawn");
            return all_roots();
        }
        const std::uint32_t chosen = root_["scene"] ? root_["scene"].index_in(scenes) : 0;
        if (scenes.size() > 1)
            assume("default-scene",
                   fmt::format("of its {} scenes, '{}' is the one drawn", scenes.size(), scene_->scene_names[chosen]));
        return indices_of(scenes.item(chosen)["nodes"]);
    }

    [[nodiscard]] std::size_t scene_named(const std::string& wanted) const {
        const std::vector<std::string>& names = scene_->scene_names;
        for (std::size_t index = 0; index < names.size(); ++index)
            if (lower_case(names[index]) == lower_case(wanted)) return index;
        for (std::size_t index = 0; index < names.size(); ++index)
            if (std::to_string(index) == wanted) return index;
        throw InputError({scene_->file}, unknown_name("scene", wanted, names));
    }

    void read_skin(const JsonValue& json) {
        const std::vector<std::uint32_t> joints = indices_of(json["joints"]);
        const JsonValue reference = json["inverseBindMatrices"];
        const AttributeView binds = reference ? data_->accessor(reference).view : AttributeView{};
        if (reference && (binds.count < joints.size() || binds.format.count != 16))
            reference.fail("should refer to a matrix for each joint");
        Skin& skin = scene_->skins.emplace_back();
        for (const std::uint32_t joint : joints) {
            glm::mat4 inverse_bind(1);
            if (reference) binds.read(skin.joints.size(), 16, lanes(inverse_bind));
            skin.joints.push_back(worlds_[joint] * inverse_bind);
        }
    }

    /// Exporters put the suffix on the node, or else on its mesh.
    [[nodiscard]] std::string lod_name(std::uint32_t index) const {
        const JsonValue node = nodes_.item(index);
        const std::string name = name_of(node);
        const std::string mesh = node["mesh"] ? name_of(node["mesh"].item_of(meshes_)) : "";
        return name.empty() || (!has_lod_suffix(name) && has_lod_suffix(mesh)) ? mesh : name;
    }

    void push_siblings(std::vector<std::uint32_t> siblings, const Visit& from) {
        std::erase_if(siblings, [this](std::uint32_t node) { return is_coarse_[node]; });
        std::vector<Visit> visits(siblings.size(), from);
        std::vector<std::string> names;
        for (std::size_t index = 0; index < siblings.size(); ++index) {
            visits[index].node = siblings[index];
            if (siblings.size() > 1) names.push_back(lod_name(siblings[index]));
        }
        for (const NamedLods& lods : find_named_lods(names)) {
            note_once(scene_->assumptions,
                      {"lod-by-name", "parts named LOD1, LOD2 and so on replace LOD0, and do not count as drawn"});
            const std::string name = lods.name.empty() ? names[lods.levels[0][0]] : lods.name;
            const std::optional<std::uint32_t> chain = start_chain(from, name, lods.levels.size());
            for (std::size_t level = 0; level < lods.levels.size(); ++level)
                for (const std::size_t member : lods.levels[level]) enter(visits[member], chain, level);
        }
        pending_.insert(pending_.end(), visits.rbegin(), visits.rend());
    }

    /// Within another chain's coarser level there is no new chain: only its finest level is drawn.
    std::optional<std::uint32_t> start_chain(const Visit& from, const std::string& name, std::size_t levels) {
        if (from.level > 0 || !from.visible) return std::nullopt;
        scene_->lod_chains.push_back({name, std::vector<std::vector<Placement>>(levels - 1)});
        return static_cast<std::uint32_t>(scene_->lod_chains.size() - 1);
    }

    static void enter(Visit& visit, std::optional<std::uint32_t> chain, std::size_t level) {
        if (chain) {
            visit.chain = chain;
            visit.level = level;
        } else if (level > 0) {
            visit.visible = false;
        }
    }

    void start_declared_chain(const JsonValue& node, Visit& visit) {
        const std::vector<std::uint32_t> coarser = indices_of(node["extensions"]["MSFT_lod"]["ids"]);
        const auto chain = coarser.empty() ? std::nullopt : start_chain(visit, name_of(node), coarser.size() + 1);
        if (!chain) return;
        if (node["extras"].is_object()) {
            const JsonValue shares = node["extras"]["MSFT_screencoverage"];
            for (std::size_t level = 0; level < shares.size() && level <= coarser.size(); ++level)
                scene_->lod_chains[*chain].min_coverage.push_back(shares.item(level).real(0));
        }
        for (std::size_t level = 1; level <= coarser.size(); ++level)
            pending_.push_back({coarser[level - 1], visit.parent, true, chain, level});
        visit.chain = chain;
    }

    bool has_node(const std::string& lower_name) {
        if (lower_names_.empty())
            for (const JsonValue& list : {nodes_, meshes_})
                for (const JsonValue& item : list.items()) {
                    const std::string name = lower_case(name_of(item));
                    lower_names_.insert(name.substr(name.rfind(':') + 1));
                }
        return lower_names_.contains(lower_name);
    }

    void visit(Visit visit) {
        const JsonValue node = nodes_.item(visit.node);
        const JsonValue extensions = node["extensions"];
        const std::string name =
            name_of(node).empty() && node["mesh"] ? name_of(node["mesh"].item_of(meshes_)) : name_of(node);
        const Undrawn undrawn = undrawn_by_name(name, [this](const std::string& other) { return has_node(other); });
        visit.imported = visit.imported && undrawn != Undrawn::subtree;
        visit.hidden = visit.hidden || !extensions["KHR_node_visibility"]["visible"].flag(true);
        visit.visible = visit.visible && visit.imported && !visit.hidden;
        start_declared_chain(node, visit);
        const glm::mat4 world = visit.parent * local_transform(node);
        if (keeps_nodes_) {
            scene_->nodes.push_back({name, visit.kept_parent, local_transform(node)});
            visit.kept_parent = static_cast<std::uint32_t>(scene_->nodes.size() - 1);
        }

        if (node["mesh"]) {
            const bool is_helper = !visit.imported || undrawn == Undrawn::mesh;
            uploads_[node["mesh"].index_in(meshes_)] |= !is_helper;
            if (is_helper || visit.hidden)
                (is_helper ? helpers_ : hidden_).insert(name);
            else if (visit.visible)
                place(node, world, visit);
        }
        if (node["camera"] && visit.level == 0)
            scene_->cameras.push_back(camera_of(node["camera"].item_of(root_["cameras"]), world));
        if (const JsonValue light = extensions["KHR_lights_punctual"]["light"];
            light && visit.visible && visit.level == 0)
            scene_->lights.push_back(
                light_of(light.item_of(root_["extensions"]["KHR_lights_punctual"]["lights"]), world));
        if (node["camera"] && visit.level == 0 && !name_of(node).empty()) scene_->cameras.back().name = name_of(node);

        visit.parent = world;
        push_siblings(indices_of(node["children"]), visit);
    }

    void place(const JsonValue& node, const glm::mat4& world, const Visit& visit) {
        Placement placement{name_of(node), node["mesh"].index_in(meshes_), world};
        placement.lod_chain = visit.chain;
        const std::vector<Primitive>& primitives = scene_->meshes[placement.mesh].primitives;
        const auto has_joints = [](const Primitive& primitive) { return primitive.find(Semantic::joints) != nullptr; };
        if (node["skin"] && std::ranges::any_of(primitives, has_joints)) {
            placement.skin = node["skin"].index_in(root_["skins"]);
            placement.world = glm::mat4(1);
        }
        const JsonValue weights = node["weights"] ? node["weights"] : meshes_.item(placement.mesh)["weights"];
        for (const JsonValue& weight : weights.items()) placement.morph_weights.push_back(weight.real(0));
        count_posed(node, placement);

        if (const JsonValue attributes = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
            !attributes.members().empty()) {
            placement.instances = read_instances(attributes);
            if (placement.instances.empty()) return;
        }
        if (keeps_nodes_) scene_->nodes.back().placement = placement;
        (visit.level == 0 ? scene_->placements : scene_->lod_chains[*visit.chain].coarser[visit.level - 1])
            .push_back(std::move(placement));
    }

    std::vector<glm::mat4> read_instances(const JsonValue& attributes) {
        const std::uint32_t count = data_->accessor(attributes.members().front()).view.count;
        for (const JsonValue& reference : attributes.members())
            if (data_->accessor(reference).view.count != count) attributes.fail("differ in their number of instances");

        const auto view_of = [&](std::string_view name) {
            return attributes[name] ? &data_->accessor(attributes[name]).view : nullptr;
        };
        const AttributeView* moves = view_of("TRANSLATION");
        const AttributeView* turns = view_of("ROTATION");
        const AttributeView* scales = view_of("SCALE");
        std::vector<glm::mat4> instances(count);
        for (std::size_t index = 0; index < count; ++index)
            instances[index] =
                compose(moves ? moves->at(index) : glm::vec4(0), turns ? turns->at(index) : glm::vec4(0, 0, 0, 1),
                        scales ? scales->at(index) : glm::vec4(1));
        return instances;
    }

    void count_posed(const JsonValue& node, const Placement& placement) {
        const auto in_use = std::ranges::count_if(placement.morph_weights, [](float weight) { return weight != 0; });
        const auto passes = static_cast<double>(std::max<std::ptrdiff_t>(in_use + (placement.skin ? 1 : 0), 1));
        for (const Primitive& primitive : scene_->meshes[placement.mesh].primitives)
            if (is_posed(placement, primitive)) posed_vertices_ += passes * primitive.vertex_count;
        hold_to(data_->limits().posed_vertices, "posed vertices", posed_vertices_, node);
    }

    void note_left_out() {
        for (const auto& [mesh, is_uploaded] : uploads_) scene_->meshes[mesh].is_uploaded = is_uploaded;
        if (!helpers_.empty())
            assume("not-drawn", "by their names, these are collision shapes or helpers, and do not count as drawn: " +
                                    some_of(helpers_));
        if (!hidden_.empty()) assume("hidden", "these are hidden, and do not count as drawn: " + some_of(hidden_));
        if (uploads_.empty() && !scene_->meshes.empty())
            assume("unplaced-meshes", "the scene places none of the file's meshes, so nothing counts as drawn");
    }

    void assume(const std::string& kind, const std::string& message) {
        note_once(scene_->assumptions, {kind, message, {scene_->file}});
    }

    GltfData* data_;
    Scene* scene_;
    JsonValue root_;
    JsonValue nodes_;
    JsonValue meshes_;
    std::vector<std::uint32_t> parents_;
    std::vector<bool> is_coarse_;  ///< Named by MSFT_lod, and so drawn only in another node's place.
    std::vector<glm::mat4> worlds_;
    std::vector<Visit> pending_;
    std::map<std::uint32_t, bool> uploads_;  ///< For each mesh that the scene names.
    std::set<std::string> helpers_;
    std::set<std::string> hidden_;
    std::set<std::string> lower_names_;  ///< Of all nodes and meshes, once they are asked for.
    double posed_vertices_ = 0;
    bool keeps_nodes_ = false;
};

}  // namespace

void read_gltf_nodes(GltfData& data, const SceneOptions& options, Scene& scene) {
    NodeReader(data, scene).read(options);
}

}  // namespace drawcost::inline importers
