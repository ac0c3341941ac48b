#pragma once

#include <glm/mat4x4.hpp>
#include <set>

#include "estimator/import/model/convert/source_mesh.h"
#include "estimator/import/model/fbx/objects.h"

namespace drawcost::fbx {

struct Joint {
    const Object* bone = nullptr;  ///< Null for the mesh's own model, which holds the vertices that no bone moves.
    glm::mat4 mesh_to_bone{1};
};

/// Before FBX 7, textures belong to a model's polygons: a layer's name, and a place among the model's textures.
using LayerTextures = std::set<std::pair<std::string_view, std::size_t>>;

/// What the models that show one geometry share.
struct Geometry {
    std::vector<std::vector<JsonMembers>> primitives;  ///< For each of the model's materials.
    std::vector<LayerTextures> layer_textures;         ///< Likewise.
    std::vector<std::string_view> uv_sets;
    std::vector<Joint> joints;
    std::vector<float> morph_weights;
};

/// Whether the object, which before FBX 7 is the model itself, holds polygons or lines.
[[nodiscard]] bool has_geometry(const Object& object);
/// `materials` is at least 1. Throws InputError.
[[nodiscard]] Geometry add_geometry(GlbWriter& glb, const Object& object, std::size_t materials);

/// Each adds to the mesh and to the geometry, once the mesh has its control points.
void read_skin(const Object& object, SourceMesh& mesh, Geometry& geometry);
void read_blend_shapes(const Object& object, SourceMesh& mesh, Geometry& geometry);

}  // namespace drawcost::fbx
