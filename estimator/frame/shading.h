#pragma once

// The shaders, state and textures that a draw ends up with, once the frame's defaults and rules are applied.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "estimator/asset/frame.h"
#include "estimator/asset/shader_traits.h"

namespace drawcost {

/// The most that the built-in vertex shader blends.
inline constexpr int max_morph_targets = 64;

/// What a mesh brings to the choice of built-in shaders.
struct MeshFeatures {
    unsigned uv_sets = 0;  ///< A bit for each.
    bool colors = false;
    bool skinned = false;
    bool instanced = false;
    int morph_targets = 0;  ///< With a weight that is not zero.

    [[nodiscard]] bool has_uv_set(int set) const {
        return set >= 0 && set < 32 && (uv_sets >> static_cast<unsigned>(set) & 1U) != 0;
    }
    auto operator<=>(const MeshFeatures&) const = default;
};

/// How the texels that a draw touches are found.
enum class Mapping : std::uint8_t {
    mesh,     ///< By following the mesh's coordinates.
    screen,   ///< An attachment lies over the screen.
    guessed,  ///< From the number of fragments.
    none,     ///< One texel serves the whole draw.
};

struct BoundTexture {
    std::string name;
    Mapping mapping = Mapping::guessed;
    std::optional<std::size_t> attachment;
    TextureLayout layout;  ///< For an attachment, only the format.
    Sampler sampler;
    int anisotropy = 1;
    int uv_set = 0;
    UvTransform transform;

    double samples = 1;  ///< For each fragment.
    bool filtered = true;
    bool dependent = false;
    bool depth_compare = false;
    bool input_attachment = false;  ///< The pass reads it with no sampler, so the shader's cost leaves it out.

    [[nodiscard]] FilterMode filter() const;
};

struct Shading {
    const Pass* pass = nullptr;
    const Draw* draw = nullptr;
    const FrameScene* scene = nullptr;  ///< Null unless a scene is drawn; so is `material`.
    const Material* material = nullptr;
    MeshFeatures mesh;
    /// With every shader that runs, and with `blend`, `depth_test`, `depth_write` and `cull` set.
    Look look;
    std::size_t program = 0;  ///< In FramePlan::programs.

    /// Known once the shaders are priced.
    ShaderTraits traits;  ///< Of the fragment or compute shader.
    std::vector<BoundTexture> textures;

    [[nodiscard]] const FrameShader& shader(Stage stage) const {
        return look.shaders.at(static_cast<std::size_t>(stage));
    }
    [[nodiscard]] bool has(Stage stage) const { return shader(stage).module != nullptr; }
    [[nodiscard]] bool alpha_tested() const { return look.alpha_test && traits.discards; }
    /// Whether hidden-surface removal can drop what lies beneath it, and drop it in turn.
    [[nodiscard]] bool opaque() const {
        return !*look.blend && !traits.late_depth_update() && !traits.reads_color_buffer && !traits.has_side_effects;
    }
};

/// Whether the frame draws the material with blending in a pass that does not say otherwise.
[[nodiscard]] bool is_transparent(const Frame& frame, const Material& material);

/// Fills in the look of a Shading that has the fields before it.
void choose_look(const Frame& frame, Shading& shading, std::vector<Assumption>& assumptions);

/// Fills in the textures of a Shading that has its traits.
void bind_textures(const Frame& frame, Shading& shading, std::vector<Assumption>& assumptions);

}  // namespace drawcost
