// What a scene's 3D nodes draw.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "estimator/import/level/godot/node_tree.h"
#include "estimator/import/level/godot/surfaces.h"

namespace drawcost::godot {

/// One of Godot's instances: it is culled, lit and given a level of detail as a whole.
struct Object {
    const Node* node = nullptr;
    const GpuMesh* mesh = nullptr;
    glm::mat4 world{1};
    std::vector<glm::mat4> copies;  ///< Of a MultiMesh or particles; empty for one.
    Box bounds;                     ///< In the world.
    std::vector<ViewRange> ranges;
    bool casts_shadow = true;
    bool is_seen = true;
};

struct Placed {
    const Node* node = nullptr;
    glm::mat4 world{1};
};

struct World {
    std::vector<Object> objects;
    std::vector<Placed> cameras;
    std::vector<Placed> suns;
    std::vector<Placed> lights;
    std::vector<Placed> probes;
    std::vector<Placed> decals;
    std::vector<Placed> viewports;
    std::vector<const Node*> particles;  ///< Those that the GPU moves.
    Asset environment;
    bool has_lightmap = false;
    /// What each is, and its node.
    std::vector<std::pair<std::string, const Node*>> unpriced;
    std::vector<Assumption> assumptions;

    std::deque<GpuMesh> meshes;
};

/// `size_of` gives a texture's size in texels. Throws InputError.
[[nodiscard]] World read_world(const Node& root, Library& library,
                               const std::function<glm::vec2(const Value&)>& size_of);

/// The mesh of a resource. Throws InputError.
[[nodiscard]] GpuMesh resource_mesh(const Asset& asset, Storage& storage);

}  // namespace drawcost::godot
