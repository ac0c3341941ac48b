// Skins and blend shapes.

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>

#include "estimator/import/model/fbx/geometry.h"

namespace drawcost::fbx {
namespace {

constexpr std::size_t max_joints = 65'535;

/// A shape lists only the control points that it moves.
Column offsets_of(const Document& document, const Record& shape, const char* record, const char* name,
                  std::uint32_t points) {
    const auto indices = document.numbers<std::int32_t>(shape["Indexes"]);
    const auto values = document.numbers<float>(shape[record]);
    Column column{name, {}, std::vector<std::byte>(points * sizeof(glm::vec3))};
    for (std::size_t at = 0; at < std::min(indices.size(), values.size() / 3); ++at) {
        const auto point = static_cast<std::size_t>(indices[at]);
        const glm::vec3 offset = weldable(glm::make_vec3(&values[at * 3]));
        if (point < points) std::memcpy(&column.bytes[point * sizeof offset], &offset, sizeof offset);
    }
    return column;
}

/// Each shape of a channel is in full at its step, and the base mesh at 0. The two nearest to `percent` blend.
std::vector<double> shares_of(const std::vector<float>& steps, double percent) {
    std::vector<double> shares(steps.size() + 1);
    std::map<double, std::size_t> by_step{{0, steps.size()}};
    for (std::size_t shape = 0; shape < steps.size(); ++shape)
        if (std::isfinite(steps[shape])) by_step.emplace(steps[shape], shape);
    if (by_step.size() < 2) return shares;
    auto above = by_step.lower_bound(percent);
    if (above == by_step.begin()) ++above;
    if (above == by_step.end()) --above;
    const auto below = std::prev(above);
    shares[above->second] = (percent - below->first) / (above->first - below->first);
    shares[below->second] = 1 - shares[above->second];
    return shares;
}

}  // namespace

void read_skin(const Object& object, SourceMesh& mesh, Geometry& geometry) {
    const std::vector<const Object*> skins = object.all("Deformer", "Skin");
    if (skins.empty()) return;
    const Document& document = *object.document;
    std::vector<std::vector<Influence>> influences(mesh.point_count);
    for (const Object* cluster : skins[0]->all("Deformer", "Cluster")) {
        const std::vector<const Object*> bones = cluster->all("Model");
        const auto indices = document.numbers<std::int32_t>((*cluster->record)["Indexes"]);
        const auto weights = document.numbers<float>((*cluster->record)["Weights"]);
        const auto bind = document.numbers<float>((*cluster->record)["Transform"]);
        if (bones.empty()) continue;
        if (geometry.joints.size() == max_joints)
            document.fail(cluster->type(), "is past the limit of 65,535 bones in a skin");
        for (std::size_t at = 0; at < std::min(indices.size(), weights.size()); ++at)
            if (const auto point = static_cast<std::size_t>(indices[at]); point < influences.size() && weights[at] > 0)
                influences[point].emplace_back(weights[at], geometry.joints.size());
        geometry.joints.push_back({bones[0], bind.size() == 16 ? glm::make_mat4(bind.data()) : glm::mat4(1)});
    }
    if (std::ranges::all_of(influences, [](const auto& list) { return list.empty(); })) {
        geometry.joints.clear();
        return;
    }
    const std::size_t own = geometry.joints.size();
    for (const std::uint32_t point : mesh.points) {
        if (!influences[point].empty()) continue;
        influences[point].emplace_back(1, own);
        geometry.joints.resize(own + 1);
    }
    mesh.set_skin(std::move(influences), geometry.joints.size());
}

void read_blend_shapes(const Object& object, SourceMesh& mesh, Geometry& geometry) {
    // An engine works out the normals that a shape lacks, and so stores them all the same.
    const bool has_normals = std::ranges::count(mesh.columns, "NORMAL", &Column::name) > 0;
    const auto add = [&](const Record& shape, double share) {
        std::vector<Column>& target = mesh.targets.emplace_back();
        target.push_back(offsets_of(*object.document, shape, "Vertices", "POSITION", mesh.point_count));
        if (has_normals) target.push_back(offsets_of(*object.document, shape, "Normals", "NORMAL", mesh.point_count));
        geometry.morph_weights.push_back(static_cast<float>(share));
    };
    for (const Record& shape : object.record->children)  // Before FBX 7.
        if (shape.name == "Shape") add(shape, object.number(shape.text(), 0) / 100);
    for (const Object* deformer : object.all("Deformer", "BlendShape")) {
        for (const Object* channel : deformer->all("Deformer", "BlendShapeChannel")) {
            const double percent =
                channel->number("DeformPercent", object.document->number((*channel->record)["DeformPercent"], 0, 0));
            const std::vector<const Object*> shapes = channel->all("Geometry", "Shape");
            std::vector<float> steps = object.document->numbers<float>((*channel->record)["FullWeights"]);
            // Blender puts the weights of vertices there.
            if (shapes.size() == 1 || steps.size() != shapes.size()) steps.assign(shapes.size(), 100);
            const std::vector<double> shares = shares_of(steps, percent);
            for (std::size_t step = 0; step < shapes.size(); ++step) add(*shapes[step]->record, shares[step]);
        }
    }
}

}  // namespace drawcost::fbx
