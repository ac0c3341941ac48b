#pragma once

// Texture coordinates on a triangle, and the mip level that they choose. It is all inline: it runs for every quad.

#include <bit>
#include <cmath>

#include "estimator/frame/raster/lanes.h"
#include "estimator/frame/raster/setup.h"

namespace drawcost::raster {

/// Coordinates at a point, and how they change from one pixel to the next.
struct UvSample {
    glm::vec2 uv;
    glm::vec2 dx;
    glm::vec2 dy;
};

/// One texture's coordinates over one triangle. Positions are relative to the planes' origin.
class UvMapping {
public:
    [[gnu::always_inline]] UvMapping(const Plane* planes, const MappedTexture& texture) : inverse_w_(planes[0]) {
        const Plane& u = planes[1 + 2 * texture.uv];
        const Plane& v = planes[2 + 2 * texture.uv];
        const auto transformed = [&](float Plane::* term) {
            const UvTransform& transform = texture.transform;
            return transform.u_axis * (u.*term) + transform.v_axis * (v.*term) + transform.offset * (inverse_w_.*term);
        };
        over_w_ = {transformed(&Plane::origin), transformed(&Plane::dx), transformed(&Plane::dy)};
    }

    [[nodiscard]] UvSample at(float x, float y) const {
        const float w = 1 / inverse_w_.at(x, y);
        const glm::vec2 uv = (over_w_.uv + over_w_.dx * x + over_w_.dy * y) * w;
        return {uv, (over_w_.dx - uv * inverse_w_.dx) * w, (over_w_.dy - uv * inverse_w_.dy) * w};
    }

    /// u and v at four points.
    [[nodiscard]] std::pair<Floats, Floats> at(Floats x, Floats y) const {
        const Floats w = 1 / (inverse_w_.origin + inverse_w_.dx * x + inverse_w_.dy * y);
        return {(over_w_.uv.x + over_w_.dx.x * x + over_w_.dy.x * y) * w,
                (over_w_.uv.y + over_w_.dx.y * x + over_w_.dy.y * y) * w};
    }

private:
    Plane inverse_w_;
    UvSample over_w_;
};

struct MipChoice {
    std::uint32_t level = 0;
    bool two_levels = false;
    int probes = 1;   ///< Along the longer axis, for anisotropic filtering.
    glm::vec2 steps;  ///< Squared texels of the first level from a pixel to the next, across and down.
};

/// Vulkan's rules, with the logarithm read from a float's exponent.
[[nodiscard, gnu::always_inline]] inline MipChoice choose_mip(const UvSample& sample, const MappedTexture& texture) {
    const glm::vec2 size(texture.layout.width, texture.layout.height);
    const auto squared = [&](glm::vec2 step) {
        const glm::vec2 texels = step * size;
        const float length = texels.x * texels.x + texels.y * texels.y;
        return length < 1e12F ? length : 1e12F;  // Not a number, too.
    };
    MipChoice choice{.steps = {squared(sample.dx), squared(sample.dy)}};
    float longest = std::max(choice.steps.x, choice.steps.y);
    // Hardware keeps few bits of the level's fraction, so one texel for each pixel stays on the first level.
    constexpr float just_over_one = 1.02F;
    if (longest <= just_over_one) return choice;

    if (texture.anisotropy > 1) {
        const float ratio = std::sqrt(longest / std::max(std::min(choice.steps.x, choice.steps.y), 1.0F));
        choice.probes = std::min(static_cast<int>(ratio + 0.95F), texture.anisotropy);
        longest /= static_cast<float>(choice.probes * choice.probes);
    }
    if (texture.sampler.mip == MipFilter::none || longest <= just_over_one) return choice;
    const std::uint32_t exponent = (std::bit_cast<std::uint32_t>(longest) >> 23U) - 127;
    const bool blends = texture.sampler.mip == MipFilter::linear;
    choice.level = std::min((exponent + (blends ? 0 : 1)) / 2, texture.layout.levels - 1);
    choice.two_levels = blends && choice.level + 1 < texture.layout.levels;
    return choice;
}

inline constexpr unsigned uv_fraction_bits = 24;

/// Where a coordinate falls within the texture, out of 2^24.
[[nodiscard]] inline std::uint64_t wrapped(float coordinate, Wrap wrap) {
    constexpr std::int64_t one = 1 << uv_fraction_bits;
    const std::int64_t fixed = std::abs(coordinate) < 1e9F ? static_cast<std::int64_t>(coordinate * float{one}) : 0;
    if (wrap == Wrap::clamp) return static_cast<std::uint64_t>(std::clamp<std::int64_t>(fixed, 0, one - 1));
    return static_cast<std::uint64_t>((wrap == Wrap::mirror && (fixed & one) != 0 ? ~fixed : fixed) & (one - 1));
}

}  // namespace drawcost::raster
