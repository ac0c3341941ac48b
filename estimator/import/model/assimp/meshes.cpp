#include <assimp/mesh.h>

#include <cstring>
#include <numeric>
#include <optional>

#include "estimator/asset/equal_vertices.h"
#include "estimator/import/model/assimp/parts.h"

namespace drawcost {
namespace {

constexpr std::uint32_t unused = std::numeric_limits<std::uint32_t>::max();

/// One attribute of every vertex.
struct Column {
    std::string name;
    std::optional<std::size_t> target;
    VertexFormat format;
    std::vector<std::byte> bytes;
};

template <class Make>
Column column(std::string name, VertexFormat format, std::size_t count, const Make& value_of) {
    Column made{std::move(name), {}, format, std::vector<std::byte>(count * format.size())};
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        const auto value = value_of(vertex);
        std::memcpy(&made.bytes[vertex * sizeof value], &value, sizeof value);
    }
    return made;
}

/// Adding zero turns -0 into 0, so that the two weld.
std::array<float, 3> lanes(const aiVector3D& vector) { return {vector.x + 0.0F, vector.y + 0.0F, vector.z + 0.0F}; }

void add_surface(const aiMesh& mesh, std::vector<Column>& columns) {
    const auto add = [&](std::string name, std::uint8_t width, const auto& value_of) {
        columns.push_back(column(std::move(name), {Component::float32, width}, mesh.mNumVertices, value_of));
    };
    add("POSITION", 3, [&](std::size_t vertex) { return lanes(mesh.mVertices[vertex]); });
    if (mesh.mNormals) add("NORMAL", 3, [&](std::size_t vertex) { return lanes(mesh.mNormals[vertex]); });
    if (mesh.mNormals && mesh.mTangents && mesh.mBitangents) {
        add("TANGENT", 4, [&](std::size_t vertex) {
            const aiVector3D& tangent = mesh.mTangents[vertex];
            const bool mirrored = (mesh.mNormals[vertex] ^ tangent) * mesh.mBitangents[vertex] < 0;
            return std::array{tangent.x, tangent.y, tangent.z, mirrored ? -1.0F : 1.0F};
        });
    }
    for (unsigned set = 0; mesh.HasTextureCoords(set); ++set) {
        const aiVector3D* uvs = mesh.mTextureCoords[set];
        add("TEXCOORD_" + std::to_string(set), 2,
            [&](std::size_t vertex) { return std::array{uvs[vertex].x + 0.0F, 1 - uvs[vertex].y}; });
    }
    for (unsigned set = 0; mesh.HasVertexColors(set); ++set) {
        const aiColor4D* colors = mesh.mColors[set];
        add("COLOR_" + std::to_string(set), 4, [&](std::size_t vertex) {
            return std::array{colors[vertex].r, colors[vertex].g, colors[vertex].b, colors[vertex].a};
        });
    }
}

void add_morph_targets(const aiMesh& mesh, std::vector<Column>& columns) {
    for (std::size_t target = 0; target < mesh.mNumAnimMeshes; ++target) {
        const aiAnimMesh& shape = *mesh.mAnimMeshes[target];
        const auto add = [&](const char* name, const aiVector3D* moved, const aiVector3D* base) {
            if (!moved || !base || shape.mNumVertices != mesh.mNumVertices) return;
            columns.push_back(column(name, {}, mesh.mNumVertices,
                                     [&](std::size_t vertex) { return lanes(moved[vertex] - base[vertex]); }));
            columns.back().target = target;
        };
        add("POSITION", shape.mVertices, mesh.mVertices);
        add("NORMAL", shape.mNormals, mesh.mNormals);
    }
}

void add_weights(const aiMesh& mesh, std::vector<Column>& columns) {
    using Influence = std::pair<float, std::uint16_t>;
    std::vector<std::vector<Influence>> influences(mesh.mNumVertices);
    for (std::size_t bone = 0; bone < mesh.mNumBones; ++bone)
        for (const aiVertexWeight& weight : std::span(mesh.mBones[bone]->mWeights, mesh.mBones[bone]->mNumWeights))
            if (weight.mWeight > 0 && weight.mVertexId < influences.size())
                influences[weight.mVertexId].emplace_back(weight.mWeight, bone);
    std::size_t most = 0;
    for (std::vector<Influence>& list : influences) {
        std::ranges::sort(list, std::greater());
        most = std::max(most, list.size());
    }

    constexpr std::size_t max_sets = 8;
    for (std::size_t set = 0; set < max_sets && set * 4 < most; ++set) {
        const auto add = [&]<class Number>(const char* name, Component component, Number /*type*/, auto member) {
            const auto four = [&](std::size_t vertex) {
                std::array<Number, 4> values{};
                for (std::size_t index = set * 4; index < std::min(set * 4 + 4, influences[vertex].size()); ++index)
                    values[index % 4] = static_cast<Number>(influences[vertex][index].*member);
                return values;
            };
            columns.push_back(column(name + std::to_string(set), {component, 4}, mesh.mNumVertices, four));
        };
        if (mesh.mNumBones <= 256)
            add("JOINTS_", Component::uint8, std::uint8_t{}, &Influence::second);
        else
            add("JOINTS_", Component::uint16, std::uint16_t{}, &Influence::second);
        add("WEIGHTS_", Component::float32, float{}, &Influence::first);
    }
}

/// For each vertex, the first that equals it in every column.
std::vector<std::uint32_t> weld(const std::vector<Column>& columns, std::uint32_t count) {
    std::vector<AttributeView> views(columns.size());
    std::ranges::transform(columns, views.begin(), [count](const Column& each) {
        return AttributeView{each.bytes.data(), count, each.format.size(), each.format};
    });
    std::vector<std::uint32_t> firsts(count);
    std::iota(firsts.begin(), firsts.end(), 0);
    find_equal_vertices(views, [&firsts](std::uint32_t vertex, std::uint32_t first) { firsts[vertex] = first; });
    return firsts;
}

/// Keeps the vertices that `indices` use, in their order in the file.
JsonMembers primitive(GlbWriter& glb, const std::vector<Column>& columns, const std::vector<std::uint32_t>& firsts,
                      std::vector<std::uint32_t> indices) {
    std::vector<std::uint32_t> places(firsts.size(), unused);
    for (const std::uint32_t index : indices) places[firsts.at(index)] = 0;
    std::vector<std::uint32_t> kept;
    for (std::uint32_t vertex = 0; vertex < places.size(); ++vertex) {
        if (places[vertex] == unused) continue;
        places[vertex] = static_cast<std::uint32_t>(kept.size());
        kept.push_back(vertex);
    }
    for (std::uint32_t& index : indices) index = places[firsts[index]];

    JsonMembers attributes;
    std::map<std::size_t, JsonMembers> targets;
    for (const Column& each : columns) {
        const std::size_t size = each.format.size();
        std::vector<std::byte> bytes(kept.size() * size);
        for (std::size_t place = 0; place < kept.size(); ++place)
            std::memcpy(&bytes[place * size], &each.bytes[kept[place] * size], size);
        (each.target ? targets[*each.target] : attributes)[each.name] = glb.add_accessor(bytes, each.format);
    }
    std::vector<std::string> target_list;
    target_list.reserve(targets.size());
    for (const auto& [index, target] : targets) target_list.push_back(json_object(target));
    return {{"attributes", json_object(attributes)},
            {"targets", json_array(target_list)},
            {"indices", glb.add_accessor(std::as_bytes(std::span(indices)), {Component::uint32, 1})}};
}

}  // namespace

std::vector<std::uint32_t> fan_triangles(const aiMesh& mesh) {
    std::vector<std::uint32_t> indices;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces))
        for (unsigned corner = 2; corner < face.mNumIndices; ++corner)
            indices.insert(indices.end(), {face.mIndices[0], face.mIndices[corner - 1], face.mIndices[corner]});
    return indices;
}

std::string add_mesh(GlbWriter& glb, const aiMesh& mesh, std::vector<std::uint32_t> fans, const std::string& material) {
    if (!mesh.mVertices) return glb.add("meshes", {});
    std::vector<Column> columns;
    add_surface(mesh, columns);
    if (mesh.HasBones()) add_weights(mesh, columns);
    add_morph_targets(mesh, columns);
    const std::vector<std::uint32_t> firsts = weld(columns, mesh.mNumVertices);

    std::array<std::vector<std::uint32_t>, 3> by_corners;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        if (face.mNumIndices < 1 || face.mNumIndices > 3) continue;
        std::vector<std::uint32_t>& indices = by_corners[face.mNumIndices - 1];
        indices.insert(indices.end(), face.mIndices, face.mIndices + face.mNumIndices);
    }
    if (by_corners[2].size() != fans.size()) by_corners[2] = std::move(fans);
    if (mesh.mNumFaces == 0) by_corners[0] = firsts;  // A point cloud.

    constexpr std::array modes{"0", "1", "4"};
    std::vector<std::string> primitives;
    for (std::size_t kind = 0; kind < modes.size(); ++kind) {
        if (by_corners[kind].empty()) continue;
        JsonMembers members = primitive(glb, columns, firsts, std::move(by_corners[kind]));
        members.insert({{"mode", modes[kind]}, {"material", material}});
        primitives.push_back(json_object(members));
    }
    return glb.add("meshes", {{"name", json_string(mesh.mName.C_Str())}, {"primitives", json_array(primitives)}});
}

}  // namespace drawcost
