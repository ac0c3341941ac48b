#include <assimp/mesh.h>

#include <numeric>

#include "estimator/import/model/assimp/parts.h"
#include "estimator/import/model/convert/source_mesh.h"

namespace drawcost::inline importers {
namespace {

glm::vec3 lanes(const aiVector3D& vector) { return weldable(vector_of(vector)); }

void add_surface(const aiMesh& mesh, std::vector<Column>& columns) {
    const auto add = [&](std::string name, std::uint8_t width, const auto& value_of) {
        columns.push_back(make_column(std::move(name), {Component::float32, width}, mesh.mNumVertices, value_of));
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

void add_morph_targets(const aiMesh& mesh, SourceMesh& source) {
    for (const aiAnimMesh* shape : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
        std::vector<Column> target;
        const auto add = [&](const char* name, const aiVector3D* moved, const aiVector3D* base) {
            if (!moved || !base || shape->mNumVertices != mesh.mNumVertices) return;
            target.push_back(make_column(name, {}, mesh.mNumVertices,
                                         [&](std::size_t vertex) { return lanes(moved[vertex] - base[vertex]); }));
        };
        add("POSITION", shape->mVertices, mesh.mVertices);
        add("NORMAL", shape->mNormals, mesh.mNormals);
        if (!target.empty()) source.targets.push_back(std::move(target));
    }
}

void add_weights(const aiMesh& mesh, SourceMesh& source) {
    std::vector<std::vector<Influence>> influences(mesh.mNumVertices);
    for (std::size_t bone = 0; bone < mesh.mNumBones; ++bone)
        for (const aiVertexWeight& weight : std::span(mesh.mBones[bone]->mWeights, mesh.mBones[bone]->mNumWeights))
            if (weight.mWeight > 0 && weight.mVertexId < influences.size())
                influences[weight.mVertexId].emplace_back(weight.mWeight, bone);
    source.set_skin(std::move(influences), mesh.mNumBones);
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
    SourceMesh source{.vertex_count = mesh.mNumVertices,
                      .points = std::vector<std::uint32_t>(mesh.mNumVertices),
                      .point_count = mesh.mNumVertices};
    std::iota(source.points.begin(), source.points.end(), 0);
    add_surface(mesh, source.columns);
    if (mesh.HasBones()) add_weights(mesh, source);
    add_morph_targets(mesh, source);

    SourceMesh::Part& by_corners = source.parts.emplace_back();
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        if (face.mNumIndices < 1 || face.mNumIndices > 3) continue;
        std::vector<std::uint32_t>& indices = by_corners[face.mNumIndices - 1];
        indices.insert(indices.end(), face.mIndices, face.mIndices + face.mNumIndices);
    }
    if (by_corners[2].size() != fans.size()) by_corners[2] = std::move(fans);
    if (mesh.mNumFaces == 0) by_corners[0] = source.points;  // A point cloud.

    std::vector<std::string> primitives;
    std::vector<std::vector<JsonMembers>> parts = add_primitives(glb, source);
    for (JsonMembers& members : parts[0]) {
        members["material"] = material;
        primitives.push_back(json_object(members));
    }
    return glb.add("meshes", {{"name", json_string(mesh.mName.C_Str())}, {"primitives", json_array(primitives)}});
}

}  // namespace drawcost::inline importers
