#include "estimator/import/level/godot/node_tree.h"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

#include "base/text/names.h"
#include "base/units.h"

namespace drawcost::godot {
namespace {

constexpr std::size_t max_depth = 512;

/// Godot's importer changes punctuation in a model's names, and drops hints such as "-col".
std::string plain_name(std::string_view name) {
    std::string plain = lower_case(name);
    for (const std::string_view hint : {"-col", "-convcol", "-rigid", "-occ"})
        if (plain.ends_with(hint)) plain.resize(plain.size() - hint.size());
    std::erase_if(plain,
                  [](char letter) { return std::string_view(" ._-:@/\"%").find(letter) != std::string_view::npos; });
    return plain;
}

Node* part_named(const Node& from, const std::string& name) {
    for (const std::unique_ptr<Node>& child : from.children)
        if (child->part != nullptr && plain_name(child->name) == name) return child.get();
    for (const std::unique_ptr<Node>& child : from.children)
        if (Node* found = child->part ? part_named(*child, name) : nullptr) return found;
    return nullptr;
}

Node* child_named(const Node& from, std::string_view name) {
    for (const std::unique_ptr<Node>& child : from.children)
        if (child->name == name) return child.get();
    return from.model ? part_named(from, plain_name(name)) : nullptr;
}

class Builder {
public:
    Builder(Library& library, Instances instances) : library_(library), instances_(instances) {}

    void fill(Node& root, const std::string& path) {
        if (std::ranges::count(open_, path) > 0)
            throw InputError({open_.back()}, fmt::format("instances '{}', which holds this scene in turn", path));
        open_.push_back(path);
        if (is_scene_file(path))
            fill_scene(root, library_.file(path));
        else
            fill_model(root, library_.model(path));
        open_.pop_back();
    }

private:
    Node& add_child(Node& parent, const std::string& name) {
        std::size_t depth = 0;
        for (const Node* above = &parent; above; above = above->parent) ++depth;
        if (++count_ > max_nodes || depth > max_depth)
            throw InputError({open_.front()}, fmt::format("is past the limit of {} nodes, or of {} within each other",
                                                          with_commas(max_nodes), max_depth));
        return *parent.children.emplace_back(
            std::make_unique<Node>(Node{.name = name, .where = parent.where, .parent = &parent}));
    }

    void fill_model(Node& root, const Model& model) {
        root.type = "Node3D";
        root.model = &model;
        std::vector<Node*> made;
        made.reserve(model.scene.nodes.size());
        for (const ModelNode& part : model.scene.nodes) {
            Node& node = *made.emplace_back(&add_child(part.parent ? *made[*part.parent] : root, part.name));
            node.type = part.placement ? "MeshInstance3D" : "Node3D";
            node.model = &model;
            node.part = &part;
        }
    }

    /// A step that is not found is one of the nodes that the importer adds, such as a skeleton.
    static Node& node_at(Node& root, std::string_view path) {
        Node* node = &root;
        for (const std::string_view step : split(path, '/'))
            if (Node* child = child_named(*node, step)) node = child;
        return *node;
    }

    void fill_scene(Node& root, const ResourceFile& file) {
        std::unordered_map<std::string, Node*> by_path{{".", &root}};
        for (const SceneNode& saved : file.nodes) {
            Node* node = &root;
            if (saved.parent) {
                Node*& parent = by_path[*saved.parent];
                if (!parent) parent = &node_at(root, *saved.parent);
                node = saved.type.empty() && !saved.instance ? child_named(*parent, saved.name)
                                                             : &add_child(*parent, saved.name);
                if (!node) continue;
                by_path[*saved.parent == "." ? saved.name : *saved.parent + '/' + saved.name] = node;
            }
            if (node->name.empty()) node->name = saved.name;
            if (open_.size() == 1) node->where = {file.path, saved.line};
            if (!saved.type.empty()) node->type = saved.type;
            if (instances_ == Instances::expanded)
                if (const Asset inner = library_.find(saved.instance)) fill(*node, inner.path);
            node->layers.push_back(&saved.properties);
        }
    }

    Library& library_;
    Instances instances_;
    std::vector<std::string> open_;
    std::size_t count_ = 0;
};

}  // namespace

const Value& Node::operator[](std::string_view key) const {
    static const Value nothing;
    for (std::size_t i = layers.size(); i-- > 0;)
        if (std::ranges::count(layers[i]->keys, key) > 0) return (*layers[i])[key];
    return nothing;
}

std::string Node::path() const {
    std::string whole = name;
    for (const Node* above = parent; above != nullptr && above->parent != nullptr; above = above->parent)
        whole.insert(0, above->name + '/');
    return whole;
}

std::unique_ptr<Node> instantiate(const std::string& scene, Library& library, Instances instances) {
    auto root = std::make_unique<Node>();
    Builder(library, instances).fill(*root, scene);
    return root;
}

}  // namespace drawcost::godot
