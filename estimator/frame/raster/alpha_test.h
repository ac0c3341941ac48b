#pragma once

#include <optional>

#include "estimator/frame/raster/texturing.h"

namespace drawcost::raster {

/// A style's alpha test over one triangle.
class AlphaTester {
public:
    AlphaTester(const AlphaTest& test, const Plane* planes) : test_(&test), mapping_(planes, test.texture) {}

    [[nodiscard]] static std::optional<AlphaTester> of(const Style& style, const Plane* planes) {
        if (!style.alpha_test) return std::nullopt;
        return AlphaTester(*style.alpha_test, planes);
    }

    /// The lanes of a quad that pass. Its pixels are relative to the planes' origin.
    [[nodiscard]] Ints passing(Floats x, Floats y) const {
        const auto [u, v] = mapping_.at(x, y);
        const Floats across = within_texture(u, test_->texture.sampler.wrap_u);
        const Floats down = within_texture(v, test_->texture.sampler.wrap_v);
        if (!test_->map) return ((texel_of(across, 8) ^ texel_of(down, 8)) & 1) == 0;

        const UvSample steps{.dx = {u[1] - u[0], v[1] - v[0]}, .dy = {u[2] - u[0], v[2] - v[0]}};
        const AlphaMap::Level& level = test_->map->levels[choose_mip(steps, test_->texture).level];
        const Ints column = texel_of(across, level.width);
        const Ints row = texel_of(down, level.height);
        const auto alpha = [&](int lane) -> std::int32_t {
            return level
                .alpha[static_cast<std::size_t>(row[lane]) * level.width + static_cast<std::size_t>(column[lane])];
        };
        return __builtin_convertvector((Ints{alpha(0), alpha(1), alpha(2), alpha(3)}), Floats) >= test_->least;
    }

private:
    /// From 0 to just under 1, and 0 for what is not a number.
    static Floats within_texture(Floats coordinate, Wrap wrap) {
        Floats at = pick((coordinate > -1e6F) & (coordinate < 1e6F), coordinate, Floats{});
        if (wrap != Wrap::clamp) {
            const float period = wrap == Wrap::mirror ? 2 : 1;
            at -= __builtin_convertvector(__builtin_convertvector(at * (1 / period), Ints), Floats) * period;
            at += pick(at < 0, Floats{} + period, Floats{});
            at = pick(at > 1, 2 - at, at);
        }
        constexpr float under_one = 0.999999F;
        return pick(at > 0, pick(at < under_one, at, Floats{} + under_one), Floats{});
    }

    static Ints texel_of(Floats within, std::uint32_t side) {
        return __builtin_convertvector(within * static_cast<float>(side), Ints);
    }

    const AlphaTest* test_;
    UvMapping mapping_;
};

}  // namespace drawcost::raster
