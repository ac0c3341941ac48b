#pragma once

// A model or a level. Space is glTF's: right-handed, Y up, with counter-clockwise front faces.

#include <cstdint>
#include <glm/mat4x4.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/files/file_source.h"
#include "estimator/asset/assumption.h"
#include "estimator/asset/image/texture_info.h"
#include "estimator/asset/model/geometry.h"
#include "estimator/asset/model/material.h"

namespace drawcost::inline assets {

struct Mesh {
    std::string name;
    std::vector<Primitive> primitives;
    bool is_uploaded = true;  ///< False for one that only physics or the editor uses.
};

struct Skin {
    /// For each joint, from mesh space to the world, in the pose that the file is saved in.
    std::vector<glm::mat4> joints;
};

/// An engine draws something only while a measure of how far it is from the camera lies in a range.
struct ViewRange {
    enum class Measure : std::uint8_t {
        distance,     ///< To the middle of `bounds`.
        view_height,  ///< What the view spans there, from top to bottom.
        pixel_size,   ///< What one pixel spans at the nearest point of `bounds`.
    };
    Measure measure = Measure::distance;
    Box bounds;
    float from = 0;
    float to = std::numeric_limits<float>::infinity();
};

/// A mesh in the world: one draw call for each of its primitives.
struct Placement {
    std::string name;  ///< The node's.
    std::uint32_t mesh = 0;
    glm::mat4 world{1};  ///< The identity when there is a skin, whose joints place the mesh.
    /// With GPU instancing, each copy's transform, which applies before `world`. Otherwise empty.
    std::vector<glm::mat4> instances;
    std::optional<std::uint32_t> skin;
    std::vector<float> morph_weights;
    std::optional<std::uint32_t> lod_chain;
    /// An engine's own box in the world, by which it draws all the copies or none. Empty to cull each by its mesh.
    Box bounds;
    std::vector<ViewRange> ranges;
    bool is_alternative = false;  ///< It is a coarser form of another placement.

    [[nodiscard]] std::size_t copies() const { return instances.empty() ? 1 : instances.size(); }
    [[nodiscard]] glm::mat4 transform(std::size_t copy) const {
        return instances.empty() ? world : world * instances[copy];
    }
};

/// What is drawn from afar in place of the scene's placements that name this chain.
struct LodChain {
    std::string name;
    std::vector<std::vector<Placement>> coarser;  ///< LOD1, LOD2 and so on.
    /// From LOD0 on, the least share of the screen at which each level is drawn. Empty when the file does not say.
    std::vector<float> min_coverage;
};

/// A node of the file's hierarchy, which an engine's scene can name.
struct ModelNode {
    std::string name;
    std::optional<std::uint32_t> parent;  ///< Earlier in the list.
    glm::mat4 local{1};
    std::optional<Placement> placement;
};

/// Looks along its own -Z.
struct Camera {
    std::string name;
    glm::mat4 world{1};
    bool orthographic = false;
    float vertical_fov = 0;  ///< Radians.
    float aspect = 0;        ///< Width over height; 0 leaves it to the screen.
    float half_height = 0;   ///< Orthographic only.
    float near_plane = 0;
    float far_plane = 0;  ///< Infinity when there is none.
};

enum class LightKind : std::uint8_t { directional, point, spot };

/// Shines along its own -Z.
struct Light {
    std::string name;
    LightKind kind = LightKind::point;
    glm::mat4 world{1};
    float range = 0;       ///< 0 for no limit.
    float outer_cone = 0;  ///< Radians from the axis of a spot.
    float inner_cone = 0;
    glm::vec3 color{1};
    float intensity = 1;  ///< Lux for a directional light, and candela for the others.
};

/// An image that a material samples. Each file is listed once.
struct Image {
    std::string name;  ///< The file's path, or "MODEL#NUMBER:NAME" for one that the model holds.
    bool embedded = false;
    FileData data;
    TextureInfo info;
    TextureUse use = TextureUse::color;  ///< By the slots that sample it.
    /// How an embedded one is damaged, located at the model. `data` and `info` are then empty.
    std::optional<InputError> error;
};

/// A file that a model names wrongly.
struct BadLink {
    std::string reference;  ///< As the model has it.
    std::string message;
};
/// The kind of the assumption that each missing link also gives.
inline constexpr std::string_view missing_texture_kind = "missing-texture";

/// Every index in it is valid. Copies share the vertex data.
struct Scene {
    std::string file;
    std::string format;            ///< "glb", "gltf", "obj", "fbx" and so on.
    Engine engine = Engine::none;  ///< That imports it, and lays its vertices out anew.
    bool engine_makes_lods = false;
    std::vector<Mesh> meshes;
    std::vector<Placement> placements;  ///< Those of the scene that was chosen, at full detail, in the file's order.
    std::vector<LodChain> lod_chains;
    std::vector<Material> materials;
    std::vector<Image> images;
    std::vector<InputError> unread_images;  ///< Why others are left out. Each is also an assumption.
    std::vector<BadLink> missing_links;     ///< Textures and material libraries that the engine will not find.
    std::vector<BadLink> miscased_links;    ///< Files that are found only where letter case does not matter.
    std::vector<ModelNode> nodes;           ///< Only when SceneOptions asks for them.
    std::vector<Skin> skins;
    std::vector<Camera> cameras;
    std::vector<Light> lights;
    std::vector<std::string> scene_names;  ///< Of all the scenes in the file.
    std::vector<std::string> extensions;
    std::vector<Assumption> assumptions;
    std::vector<std::shared_ptr<const void>> storage;  ///< Keeps the views alive.
};

/// The primitive's positions after morphing and skinning, ready for `placement.transform(copy)`.
[[nodiscard]] std::vector<glm::vec3> posed_positions(const Scene& scene, const Placement& placement,
                                                     const Primitive& primitive);
/// Whether the placement's skin or morph weights move the primitive's vertices.
[[nodiscard]] bool is_posed(const Placement& placement, const Primitive& primitive);

/// The box around every vertex of the placements, in the world.
[[nodiscard]] Box world_bounds(const Scene& scene);

}  // namespace drawcost::inline assets
