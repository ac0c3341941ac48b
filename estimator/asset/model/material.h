#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "estimator/asset/image/texture_info.h"

namespace drawcost::inline assets {

enum class Wrap : std::uint8_t { repeat, mirror, clamp };
enum class Filter : std::uint8_t { nearest, linear };
enum class MipFilter : std::uint8_t { none, nearest, linear };

/// The defaults are what viewers use when a file gives no sampler.
struct Sampler {
    Filter magnify = Filter::linear;
    Filter minify = Filter::linear;
    MipFilter mip = MipFilter::linear;
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
};

/// An affine map of texture coordinates, whose origin is the image's top left corner.
struct UvTransform {
    glm::vec2 u_axis{1, 0};
    glm::vec2 v_axis{0, 1};
    glm::vec2 offset{0, 0};

    [[nodiscard]] glm::vec2 apply(glm::vec2 uv) const { return u_axis * uv.x + v_axis * uv.y + offset; }
};

enum class TextureRole : std::uint8_t { base_color, metallic_roughness, normal, occlusion, emissive, other };

struct TextureSlot {
    TextureRole role = TextureRole::other;
    std::string name;  ///< As the file calls it, such as "clearcoatNormalTexture".
    TextureUse use = TextureUse::color;
    std::uint32_t image = 0;  ///< In Scene::images.
    int uv_set = 0;
    UvTransform transform;
    Sampler sampler;
};

enum class AlphaMode : std::uint8_t { opaque, mask, blend };

struct Material {
    std::string name;
    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5F;
    bool double_sided = false;
    bool unlit = false;
    bool is_replaced = false;      ///< The engine draws one of the project's materials in its place.
    bool has_other_alpha = false;  ///< From an opacity map, or from a texture that could not be read.
    glm::vec4 base_color{1};
    glm::vec3 emissive{0};
    float metallic = 1;
    float roughness = 1;
    float normal_scale = 1;
    float occlusion_strength = 1;
    std::vector<TextureSlot> textures;
    std::vector<std::string> extensions;  ///< Such as "KHR_materials_clearcoat".

    [[nodiscard]] const TextureSlot* find(TextureRole role) const {
        for (const TextureSlot& slot : textures)
            if (slot.role == role) return &slot;
        return nullptr;
    }
};

}  // namespace drawcost::inline assets
