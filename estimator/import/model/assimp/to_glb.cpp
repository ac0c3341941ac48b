#include "estimator/import/model/assimp/to_glb.h"

#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <cmath>
#include <utility>

#include "estimator/import/model/assimp/parts.h"
#include "estimator/import/model/lod_names.h"
#include "models/base/input_error.h"

namespace drawcost {
namespace {

std::array<float, 16> columns_of(const aiMatrix4x4& m) {
    return {m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2, m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4};
}

/// glTF's cameras and lights point along -Z.
std::string facing(const aiVector3D& position, aiVector3D forward, aiVector3D up) {
    const aiVector3D back = -forward.NormalizeSafe();
    if ((up ^ back).SquareLength() == 0) up = std::abs(back.y) < 0.9F ? aiVector3D(0, 1, 0) : aiVector3D(1, 0, 0);
    const aiVector3D right = (up ^ back).NormalizeSafe();
    up = back ^ right;
    return json_numbers(std::array<float, 16>{right.x, right.y, right.z, 0, up.x, up.y, up.z, 0, back.x, back.y, back.z,
                                              0, position.x, position.y, position.z, 1});
}

JsonMembers camera_of(const aiCamera& camera) {
    const float aspect = camera.mAspect > 0 ? camera.mAspect : 1;
    JsonMembers lens{{"znear", json_number(camera.mClipPlaneNear)}, {"zfar", json_number(camera.mClipPlaneFar)}};
    const bool orthographic = camera.mOrthographicWidth > 0;
    if (orthographic) {
        lens["xmag"] = json_number(camera.mOrthographicWidth);
        lens["ymag"] = json_number(camera.mOrthographicWidth / aspect);
    } else {
        // The header calls it half of the angle, but the FBX and Collada importers store the whole.
        lens["yfov"] = json_number(2 * std::atan(std::tan(camera.mHorizontalFOV / 2) / aspect));
        lens["aspectRatio"] = json_number(camera.mAspect);
    }
    const char* type = orthographic ? "orthographic" : "perspective";
    return {{"type", json_string(type)}, {type, json_object(lens)}};
}

std::string light_of(const aiLight& light) {
    const char* type = light.mType == aiLightSource_SPOT ? "spot" : "point";
    if (light.mType == aiLightSource_DIRECTIONAL) type = "directional";
    return json_object({{"name", json_string(light.mName.C_Str())},
                        {"type", json_string(type)},
                        {"spot", json_object({{"outerConeAngle", json_number(light.mAngleOuterCone / 2)}})}});
}

std::string punctual(const char* key, const std::string& value) {
    return json_object({{"KHR_lights_punctual", json_object({{key, value}})}});
}

class SceneWriter {
public:
    SceneWriter(GlbWriter& glb, const aiScene& scene) : glb_(&glb), scene_(&scene) {}

    /// Assimp ties cameras, lights and bones to nodes by name.
    JsonMembers write() {
        std::vector<std::string> lights;
        for (const aiCamera* camera : std::span(scene_->mCameras, scene_->mNumCameras))
            attached_[camera->mName.C_Str()].push_back(
                glb_->add("nodes", {{"name", json_string(camera->mName.C_Str())},
                                    {"camera", glb_->add("cameras", camera_of(*camera))},
                                    {"matrix", facing(camera->mPosition, camera->mLookAt, camera->mUp)}}));
        for (const aiLight* light : std::span(scene_->mLights, scene_->mNumLights)) {
            if (light->mType == aiLightSource_AMBIENT) continue;
            attached_[light->mName.C_Str()].push_back(
                glb_->add("nodes", {{"extensions", punctual("light", std::to_string(lights.size()))},
                                    {"matrix", facing(light->mPosition, light->mDirection, light->mUp)}}));
            lights.push_back(light_of(*light));
        }

        std::vector<const aiMesh*> skinned;
        for (const aiMesh* mesh : std::span(scene_->mMeshes, scene_->mNumMeshes)) {
            skins_.push_back(mesh->HasBones() ? std::to_string(skinned.size()) : "");
            if (mesh->HasBones()) skinned.push_back(mesh);
        }
        glb_->add("scenes", {{"nodes", json_array({add_node(*scene_->mRootNode)})}});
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
    std::vector<std::string> skins_;  ///< For each mesh.
    std::map<std::string, std::string> nodes_;
    std::map<std::string, std::vector<std::string>> attached_;
};

}  // namespace

std::string assimp_to_glb(Assimp::Importer& importer, const std::string& model) {
    const aiScene* scene = importer.GetScene();
    std::vector<std::vector<std::uint32_t>> fans;
    bool has_polygons = false;
    for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
        fans.push_back(fan_triangles(*mesh));
        if (std::ranges::any_of(fans.back(), [mesh](std::uint32_t index) { return index >= mesh->mNumVertices; }))
            throw InputError({model}, "is damaged: a face names a vertex that it does not have");
        has_polygons = has_polygons || std::ranges::any_of(std::span(mesh->mFaces, mesh->mNumFaces),
                                                           [](const aiFace& face) { return face.mNumIndices > 3; });
    }
    if (has_polygons) scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
    if (!scene || !scene->mRootNode) throw InputError({model}, "cannot be imported: it holds no scene");

    GlbWriter glb;
    MaterialWriter materials(glb, *scene);
    for (unsigned index = 0; index < scene->mNumMeshes; ++index) {
        const aiMesh& mesh = *scene->mMeshes[index];
        add_mesh(glb, mesh, std::move(fans.at(index)), materials.add(mesh.mMaterialIndex));
    }
    return glb.finish(SceneWriter(glb, *scene).write());
}

}  // namespace drawcost
