#include "estimator/import/model/assimp/to_glb.h"

#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <cmath>
#include <utility>

#include "base/files/path.h"
#include "base/input_error.h"
#include "estimator/import/model/assimp/parts.h"
#include "estimator/import/model/assimp/stated_space.h"
#include "estimator/import/model/convert/source_nodes.h"
#include "estimator/import/model/lod_names.h"

namespace drawcost::inline importers {
namespace {

std::array<float, 16> columns_of(const aiMatrix4x4& m) {
    return {m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2, m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4};
}

template <class Viewer>
std::string matrix_of(const Viewer& viewer, const aiVector3D& forward) {
    return facing(vector_of(viewer.mPosition), vector_of(forward), vector_of(viewer.mUp));
}

JsonMembers camera_of(const aiCamera& camera, float metres) {
    const float aspect = camera.mAspect > 0 ? camera.mAspect : 1;
    JsonMembers lens{{"znear", json_number(camera.mClipPlaneNear * metres)},
                     {"zfar", json_number(camera.mClipPlaneFar * metres)}};
    const bool orthographic = camera.mOrthographicWidth > 0;
    if (orthographic) {
        lens["xmag"] = json_number(camera.mOrthographicWidth * metres);
        lens["ymag"] = json_number(camera.mOrthographicWidth * metres / aspect);
    } else {
        // The header calls it half of the angle, but the Collada importer stores the whole.
        lens["yfov"] = json_number(2 * std::atan(std::tan(camera.mHorizontalFOV / 2) / aspect));
        lens["aspectRatio"] = json_number(camera.mAspect);
    }
    const char* type = orthographic ? "orthographic" : "perspective";
    return {{"type", json_string(type)}, {type, json_object(lens)}};
}

std::string light_of(const aiLight& light) {
    LightKind kind = light.mType == aiLightSource_SPOT ? LightKind::spot : LightKind::point;
    if (light.mType == aiLightSource_DIRECTIONAL) kind = LightKind::directional;
    return light_json(light.mName.C_Str(), kind, light.mAngleOuterCone);
}

/// Files of animation, cameras or lights alone are ordinary.
bool may_hold_geometry(const FileData& model, const aiScene& scene) {
    if (extension_of(model.path) == ".dae") return model.text().find("<geometry") != std::string_view::npos;
    return !scene.HasAnimations();
}

class SceneWriter {
public:
    SceneWriter(GlbWriter& glb, const aiScene& scene, StatedSpace space) : glb_(&glb), scene_(&scene) {
        aiMatrix4x4::Scaling(aiVector3D(space.metres), to_world_);
        if (space.z_up) to_world_ *= aiMatrix4x4(1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1);
    }

    /// Assimp ties cameras, lights and bones to nodes by name.
    JsonMembers write() {
        std::vector<std::string> lights;
        // Assimp puts Collada's unit in the root, and a camera's planes do not scale with its node.
        const float metres = std::cbrt(std::abs((to_world_ * scene_->mRootNode->mTransformation).Determinant()));
        for (const aiCamera* camera : std::span(scene_->mCameras, scene_->mNumCameras))
            attached_[camera->mName.C_Str()].push_back(
                glb_->add("nodes", {{"name", json_string(camera->mName.C_Str())},
                                    {"camera", glb_->add("cameras", camera_of(*camera, metres))},
                                    {"matrix", matrix_of(*camera, camera->mLookAt)}}));
        for (const aiLight* light : std::span(scene_->mLights, scene_->mNumLights)) {
            if (light->mType == aiLightSource_AMBIENT) continue;
            attached_[light->mName.C_Str()].push_back(
                glb_->add("nodes", {{"extensions", punctual("light", std::to_string(lights.size()))},
                                    {"matrix", matrix_of(*light, light->mDirection)}}));
            lights.push_back(light_of(*light));
        }

        std::vector<const aiMesh*> skinned;
        for (const aiMesh* mesh : std::span(scene_->mMeshes, scene_->mNumMeshes)) {
            skins_.push_back(mesh->HasBones() ? std::to_string(skinned.size()) : "");
            if (mesh->HasBones()) skinned.push_back(mesh);
        }
        const std::string root = glb_->add("nodes", {{"matrix", json_numbers(columns_of(to_world_))},
                                                     {"children", json_array({add_node(*scene_->mRootNode)})}});
        glb_->add("scenes", {{"nodes", json_array({root})}});
        for (const aiMesh* mesh : skinned) add_skin(*mesh);
        return {{"extensions", punctual("lights", json_array(lights))}};
    }

private:
    std::string add_node(const aiNode& node) {
        const std::string name = node.mName.C_Str();
        std::vector<std::string> children = std::exchange(attached_[name], {});
        for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes))
            children.push_back(glb_->add(
                "nodes", {{"name", json_string(name)}, {"mesh", std::to_string(mesh)}, {"skin", skins_.at(mesh)}}));
        for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) children.push_back(add_node(*child));
        // Where only the mesh's name says which LOD this is, its siblings must see that name.
        const bool lends_name = node.mNumMeshes == 1 && !has_lod_suffix(name) &&
                                has_lod_suffix(scene_->mMeshes[node.mMeshes[0]]->mName.C_Str());
        const char* shown = lends_name ? scene_->mMeshes[node.mMeshes[0]]->mName.C_Str() : name.c_str();
        return nodes_[name] = glb_->add("nodes", {{"name", json_string(shown)},
                                                  {"matrix", json_numbers(columns_of(node.mTransformation))},
                                                  {"children", json_array(children)}});
    }

    void add_skin(const aiMesh& mesh) {
        std::vector<std::string> joints;
        std::vector<std::array<float, 16>> inverse_binds;
        for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
            const auto node = nodes_.find(bone->mName.C_Str());
            const bool is_placed = node != nodes_.end();
            joints.push_back(is_placed ? node->second : glb_->add("nodes", {}));
            inverse_binds.push_back(columns_of(is_placed ? bone->mOffsetMatrix : aiMatrix4x4()));
        }
        const std::string binds = glb_->add_accessor(std::as_bytes(std::span(inverse_binds)), {Component::float32, 16});
        glb_->add("skins", {{"joints", json_array(joints)}, {"inverseBindMatrices", binds}});
    }

    GlbWriter* glb_;
    const aiScene* scene_;
    aiMatrix4x4 to_world_;
    std::vector<std::string> skins_;  ///< For each mesh.
    std::map<std::string, std::string> nodes_;
    std::map<std::string, std::vector<std::string>> attached_;
};

}  // namespace

ConvertedModel assimp_to_glb(Assimp::Importer& importer, const FileData& model) {
    const aiScene* scene = importer.GetScene();
    std::vector<std::vector<std::uint32_t>> fans;
    bool has_polygons = false;
    for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
        fans.push_back(fan_triangles(*mesh));
        if (std::ranges::any_of(fans.back(), [mesh](std::uint32_t index) { return index >= mesh->mNumVertices; }))
            throw InputError({model.path}, "is damaged: a face names a vertex that it does not have");
        has_polygons = has_polygons || std::ranges::any_of(std::span(mesh->mFaces, mesh->mNumFaces),
                                                           [](const aiFace& face) { return face.mNumIndices > 3; });
    }
    if (has_polygons) scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
    if (!scene || !scene->mRootNode) throw InputError({model.path}, "cannot be imported: it holds no scene");

    GlbWriter glb;
    MaterialWriter materials(glb, *scene);
    for (unsigned index = 0; index < scene->mNumMeshes; ++index) {
        const aiMesh& mesh = *scene->mMeshes[index];
        add_mesh(glb, mesh, std::move(fans.at(index)), materials.add(mesh.mMaterialIndex));
    }
    std::string bytes = glb.finish(SceneWriter(glb, *scene, stated_space(model)).write());
    ConvertedModel converted{FileData::from_text(model.path, std::move(bytes))};
    const auto has_vertices = [](const aiMesh* mesh) { return mesh->mNumVertices > 0; };
    if (std::ranges::none_of(std::span(scene->mMeshes, scene->mNumMeshes), has_vertices) &&
        may_hold_geometry(model, *scene))
        converted.omissions.emplace_back(
            "the importer found no mesh in it, so any geometry that it holds is not counted");
    return converted;
}

}  // namespace drawcost::inline importers
