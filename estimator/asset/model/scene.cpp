#include "estimator/asset/model/scene.h"

namespace drawcost::inline assets {
namespace {

void add_morphs(const Placement& placement, const Primitive& primitive, std::span<glm::vec3> positions) {
    for (std::size_t target = 0; target < std::min(primitive.targets.size(), placement.morph_weights.size());
         ++target) {
        const float weight = placement.morph_weights[target];
        if (weight == 0) continue;
        for (const Attribute& offsets : primitive.targets[target].attributes) {
            if (offsets.semantic != Semantic::position) continue;
            for (std::size_t vertex = 0; vertex < positions.size(); ++vertex)
                positions[vertex] += weight * glm::vec3(offsets.view.at(vertex));
        }
    }
}

void apply_skin(const Skin& skin, const Primitive& primitive, std::vector<glm::vec3>& positions) {
    std::vector<glm::vec4> moved(positions.size(), glm::vec4(0));
    const auto joint_count = static_cast<float>(skin.joints.size());
    for (const Attribute& joints : primitive.attributes) {
        const Attribute* weights = primitive.find(Semantic::weights, joints.set);
        if (joints.semantic != Semantic::joints || !weights) continue;
        for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
            const glm::vec4 joint = joints.view.at(vertex);
            const glm::vec4 weight = weights->view.at(vertex);
            for (int lane = 0; lane < std::min<int>(weights->view.format.count, 4); ++lane) {
                if (weight[lane] != 0 && joint[lane] >= 0 && joint[lane] < joint_count)
                    moved[vertex] += weight[lane] * (skin.joints[static_cast<std::size_t>(joint[lane])] *
                                                     glm::vec4(positions[vertex], 1));
            }
        }
    }
    // w is the sum of the weights. Engines make that 1, and leave a vertex with none where it is.
    for (std::size_t vertex = 0; vertex < positions.size(); ++vertex)
        if (moved[vertex].w > 0) positions[vertex] = glm::vec3(moved[vertex]) / moved[vertex].w;
}

bool is_skinned(const Placement& placement, const Primitive& primitive) {
    return placement.skin && primitive.find(Semantic::joints) != nullptr &&
           primitive.find(Semantic::weights) != nullptr;
}

}  // namespace

bool is_posed(const Placement& placement, const Primitive& primitive) {
    return is_skinned(placement, primitive) ||
           (!primitive.targets.empty() &&
            std::ranges::any_of(placement.morph_weights, [](float weight) { return weight != 0; }));
}

std::vector<glm::vec3> posed_positions(const Scene& scene, const Placement& placement, const Primitive& primitive) {
    std::vector<glm::vec3> positions(primitive.vertex_count);
    primitive.position().view.read(0, 3, {reinterpret_cast<float*>(positions.data()), positions.size() * 3});
    add_morphs(placement, primitive, positions);
    if (is_skinned(placement, primitive)) apply_skin(scene.skins[*placement.skin], primitive, positions);
    return positions;
}

}  // namespace drawcost::inline assets
