#pragma once

// What assimp_to_glb is made of. Each gives the index of what it added, as JSON text.

#include <assimp/vector3.h>

#include "estimator/import/model/convert/source_materials.h"

// NOLINTBEGIN(readability-identifier-naming): Assimp's names
struct aiMaterial;
struct aiMesh;
struct aiScene;
// NOLINTEND(readability-identifier-naming)

namespace drawcost::inline importers {

inline glm::vec3 vector_of(const aiVector3D& vector) { return {vector.x, vector.y, vector.z}; }

/// Before Assimp triangulates: the mesh's polygons as fans.
[[nodiscard]] std::vector<std::uint32_t> fan_triangles(const aiMesh& mesh);
/// `fans` stand in for Assimp's triangles where it has dropped any, so that the count never changes.
std::string add_mesh(GlbWriter& glb, const aiMesh& mesh, std::vector<std::uint32_t> fans, const std::string& material);

class MaterialWriter {
public:
    MaterialWriter(GlbWriter& glb, const aiScene& scene) : glb_(&glb), scene_(&scene) {}

    /// Adds it once. Only what meshes use is added, since one OBJ material library often serves many models.
    [[nodiscard]] std::string add(unsigned index);

private:
    [[nodiscard]] std::vector<SourceTexture> textures_of(const aiMaterial& material);
    [[nodiscard]] std::string image(const std::string& reference);

    GlbWriter* glb_;
    const aiScene* scene_;
    std::map<unsigned, std::string> materials_;
    std::map<std::string, std::string> images_;
};

}  // namespace drawcost::inline importers
