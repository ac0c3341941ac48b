#include "estimator/picture_frame.h"

#include <fmt/core.h>

#include <cmath>
#include <functional>

#include "estimator/frame/paint.h"
#include "estimator/frame/views.h"
#include "estimator/frame_programs.h"
#include "estimator/platform/parallel.h"
#include "estimator/texture_files.h"

namespace drawcost {
namespace {

/// Grey for nothing, and then a ramp that grows steadily lighter, so that it reads without its hues.
constexpr std::array<Rgb, 8> ramp{{{24, 26, 31},
                                   {44, 52, 120},
                                   {38, 100, 160},
                                   {40, 148, 158},
                                   {112, 184, 120},
                                   {226, 192, 72},
                                   {255, 222, 140},
                                   {255, 252, 235}}};
using Labels = std::array<std::string, ramp.size()>;

Swatches swatches_of(const FramePlan& plan) {
    Swatches swatches;
    std::vector<Swatches::iterator> wanted;
    for (const Shading& shading : plan.shadings) {
        const TextureSlot* slot = shading.material ? shading.material->find(TextureRole::base_color) : nullptr;
        if (!slot) continue;
        const auto [entry, added] = swatches.try_emplace(&shading.scene->scene.images[slot->image]);
        if (added) wanted.push_back(entry);
    }
    parallel_for_inputs(wanted.size(), [&](std::size_t i) {
        if (std::optional<Pixels> pixels = read_pixels(wanted[i]->first->data))
            wanted[i]->second = make_swatch(std::move(*pixels));
    });
    return swatches;
}

Pixels colored(const Painting& painting, const std::function<Rgb(const PaintedPixel&)>& color_of) {
    Pixels image{static_cast<std::uint32_t>(painting.size.width), static_cast<std::uint32_t>(painting.size.height)};
    image.rgba.assign(4 * painting.pixels.size(), 255);
    for (std::size_t i = 0; i < painting.pixels.size(); ++i)
        std::ranges::copy(color_of(painting.pixels[i]), &image.rgba[4 * i]);
    return image;
}

Picture banded(Picture picture, const Painting& painting, const Labels& labels,
               const std::function<std::ptrdiff_t(const PaintedPixel&)>& band_of) {
    std::array<std::size_t, ramp.size()> counts{};
    picture.pixels = colored(painting, [&](const PaintedPixel& pixel) {
        const std::size_t band = std::min(static_cast<std::size_t>(band_of(pixel)), ramp.size() - 1);
        ++counts.at(band);
        return ramp.at(band);
    });
    for (std::size_t band = 0; band < ramp.size(); ++band)
        picture.legend.push_back(
            {labels.at(band), ramp.at(band), real(counts.at(band)) / real(painting.pixels.size())});
    return picture;
}

Picture shaded_picture(const Painting& painting) {
    return {"shaded", "Shaded view", "Base colours under one fixed light. Your shaders are priced, but not run.",
            colored(painting, [](const PaintedPixel& pixel) {
                const auto byte = [](float value) { return static_cast<std::uint8_t>(std::min(value, 1.0F) * 255); };
                return Rgb{byte(pixel.color.r), byte(pixel.color.g), byte(pixel.color.b)};
            })};
}

Picture cycles_picture(const Painting& painting, double budget) {
    double cycles = 0;
    double drawn = 0;
    for (const PaintedPixel& pixel : painting.pixels) {
        cycles += pixel.cycles;
        drawn += pixel.cycles > 0 ? 1 : 0;
    }
    // Bands double from one to the next, around the picture's own mean, so that a light frame shows detail too.
    const double middle = std::exp2(std::round(std::log2(std::max(share_of(cycles, drawn), 0.5))));
    std::array<double, ramp.size() - 2> bounds{0.25, 0.5, 1, 2, 4, 8};
    Labels labels{"none"};
    for (std::size_t i = 0; i < bounds.size(); ++i)
        labels.at(i + 1) = fmt::format("up to {:g}", bounds.at(i) *= middle);
    labels.back() = fmt::format("over {:g}", bounds.back());
    return banded({"cycles", "Cycles per pixel",
                   fmt::format("Each draw's fragment work, spread over the pixels that it shades. The whole frame's "
                               "budget comes to {:.1f} cycles a pixel.",
                               budget)},
                  painting, labels, [&](const PaintedPixel& pixel) {
                      return pixel.cycles > 0 ? 1 + (std::ranges::lower_bound(bounds, pixel.cycles) - bounds.begin())
                                              : 0;
                  });
}

Picture density_picture(const Painting& painting) {
    static constexpr std::array<float, ramp.size() - 2> areas{10000, 1000, 100, 30, 10, 3};
    return banded({"triangles", "Triangle density",
                   "Pixels in the triangle that shows. Under about 10, much of the shading is wasted: use a LOD."},
                  painting,
                  {"none", "over 10,000", "over 1,000", "over 100", "over 30", "over 10", "over 3", "3 or less"},
                  [](const PaintedPixel& pixel) {
                      const auto within = [&](float area) { return pixel.triangle_area <= area; };
                      return pixel.triangle_area > 0 ? 1 + std::ranges::count_if(areas, within) : 0;
                  });
}

}  // namespace

std::vector<Picture> picture_frame(const Frame& frame, const Device& device, const FrameCost& cost, int most_width) {
    FramePlan plan = plan_frame(frame);
    const std::vector<ProgramCost> programs = std::move(price_programs(plan.programs, {&device.gpu, 1}).front());
    learn_shaders(plan, programs);
    const Pricing pricing{plan,
                          programs,
                          {device, device.gpu->pipeline.guesses(Outlook::likely)},
                          cost.calibration.value_or(Calibration{}).correction};
    const Camera view = frame_views(plan, aspect_of(cost.resolution)).at(cost.worst_view);
    const Painting painting = paint_view(pricing, view, cost.resolution, swatches_of(plan), most_width);
    const double pixels = real(painting.drawn.pixels()) * (frame.stereo == Stereo::off ? 1 : 2);
    return {shaded_picture(painting),
            banded({"overdraw", "Overdraw",
                    "Layers of the scene that pass the early depth test. A GPU that removes hidden surfaces shades "
                    "fewer of the opaque ones."},
                   painting, {"none", "1", "2", "3", "4", "5", "6", "7 or more"},
                   [](const PaintedPixel& pixel) { return pixel.layers; }),
            cycles_picture(painting, cost.verdict.budget_clocks.value * device.cores / pixels),
            density_picture(painting),
            banded({"mips", "Mip level",
                    "The level of the base-colour texture that is read. Where it is never 0, the texture is larger "
                    "than this view needs."},
                   painting, {"no texture", "0", "1", "2", "3", "4", "5", "6 or more"},
                   [](const PaintedPixel& pixel) { return pixel.mip_level + 1; })};
}

}  // namespace drawcost
