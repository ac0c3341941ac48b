#include "estimator/frame/paint.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <utility>

#include "estimator/frame/count_frame.h"
#include "estimator/frame/raster/block_texels.h"
#include "estimator/frame/views.h"

namespace drawcost {
namespace {

constexpr std::uint32_t most_swatch_side = 512;

Pixels halved(const Pixels& image) {
    Pixels half{std::max(image.width / 2, 1U), std::max(image.height / 2, 1U)};
    half.rgba.resize(std::size_t{4} * half.width * half.height);
    const auto at = [&](std::size_t x, std::size_t y) {
        return &image.rgba[4 * (std::min<std::size_t>(y, image.height - 1) * image.width +
                                std::min<std::size_t>(x, image.width - 1))];
    };
    std::uint8_t* out = half.rgba.data();
    for (std::size_t y = 0; y < std::size_t{2} * half.height; y += 2) {
        for (std::size_t x = 0; x < std::size_t{2} * half.width; x += 2) {
            const std::array from{at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)};
            for (std::size_t c = 0; c < 4; ++c)
                *out++ = static_cast<std::uint8_t>((from[0][c] + from[1][c] + from[2][c] + from[3][c] + 2) / 4);
        }
    }
    return half;
}

/// `uv` is from 0 to under 1.
glm::vec4 texel_at(const Pixels& level, glm::vec2 uv) {
    const auto x = static_cast<std::size_t>(uv.x * static_cast<float>(level.width));
    const auto y = static_cast<std::size_t>(uv.y * static_cast<float>(level.height));
    const std::uint8_t* texel = &level.rgba[4 * (y * level.width + x)];
    return glm::vec4(texel[0], texel[1], texel[2], texel[3]) / 255.0F;
}

/// How one batch marks its pixels.
struct Brush {
    const Shading* shading = nullptr;  ///< Null when it leaves no mark.
    float cycles = 0;                  ///< For each lane of each quad.
    glm::vec4 tint{1};
    const Image* image = nullptr;
    const Swatch* swatch = nullptr;
};

Brush brush_for(const Shading& shading, const Swatches& swatches) {
    Brush brush{&shading};
    if (!shading.material) return brush;
    const glm::vec4 linear = glm::clamp(shading.material->base_color, 0.0F, 1.0F);
    brush.tint = {glm::sqrt(glm::vec3(linear)), linear.a};  // Near enough to sRGB.
    if (const TextureSlot* slot = shading.material->find(TextureRole::base_color)) {
        brush.image = &shading.scene->scene.images[slot->image];
        if (const auto found = swatches.find(brush.image); found != swatches.end() && !found->second.empty())
            brush.swatch = &found->second;
    }
    return brush;
}

/// Paints some of one batch's blocks.
class Painter {
public:
    /// One pixel in `step` is painted, across and down.
    Painter(const Brush& brush, const raster::Style& style, const glm::dmat4& to_clip, int step, Painting& painting)
        : brush_(brush), style_(style), to_clip_(to_clip), step_(step), painting_(painting) {
        for (const raster::MappedTexture& texture : style.textures) {
            const bool is_base =
                brush.image != nullptr && brush.shading->textures[texture.slot].name == brush.image->name;
            if (is_base || !texture_) texture_ = &texture;
            if (is_base && brush.swatch) {
                base_ = texture;
                const Pixels& top = brush.swatch->front();
                base_->layout.width = top.width;
                base_->layout.height = top.height;
                base_->layout.levels = static_cast<std::uint32_t>(brush.swatch->size());
                base_->sampler.mip = MipFilter::nearest;
            }
        }
    }

    void paint(const raster::ShadedBlock& block) {
        const unsigned painted = painted_lanes(block) & raster::quads_of(block.shaded) * 15;
        bool looked = false;
        for (unsigned left = painted; left != 0; left &= left - 1) {
            const auto lane = static_cast<std::size_t>(std::countr_zero(left));
            const glm::ivec2 at(block.x + raster::block_columns[lane], block.y + raster::block_rows[lane]);
            const int index = at.y / step_ * painting_.size.width + at.x / step_;
            PaintedPixel& pixel = painting_.pixels[static_cast<std::size_t>(index)];
            pixel.cycles += brush_.cycles;
            if (!brush_.shading->material || (unsigned{block.shaded} >> lane & 1U) == 0) continue;
            ++pixel.layers;
            if ((unsigned{block.kept} >> lane & 1U) == 0) continue;
            if (!std::exchange(looked, true)) look_at(block);
            mark(pixel, lane, at - glm::ivec2(block.triangle->box.left, block.triangle->box.top));
        }
    }

private:
    [[nodiscard]] unsigned painted_lanes(const raster::ShadedBlock& block) const {
        unsigned columns = 0;
        unsigned rows = 0;
        for (int x = (block.x + step_ - 1) / step_ * step_; x < std::min(block.x + 4, painting_.drawn.width);
             x += step_)
            columns |= std::array{0x0505U, 0x0A0AU, 0x5050U, 0xA0A0U}[static_cast<std::size_t>(x - block.x)];
        for (int y = (block.y + step_ - 1) / step_ * step_; y < std::min(block.y + 4, painting_.drawn.height);
             y += step_)
            rows |= std::array{0x0033U, 0x00CCU, 0x3300U, 0xCC00U}[static_cast<std::size_t>(y - block.y)];
        return columns & rows;
    }

    void look_at(const raster::ShadedBlock& block) {
        if (texture_) texels_ = raster::texels_of(block, *texture_);
        if (base_) base_texels_ = raster::texels_of(block, *base_);
        if (std::exchange(triangle_, block.triangle) == block.triangle) return;
        area_ = area_of(*triangle_);
        if (!brush_.shading->material->unlit) light_ = light_on(*triangle_, to_clip_, painting_.drawn);
    }

    /// `at` is relative to the origin of the triangle's planes.
    void mark(PaintedPixel& pixel, std::size_t lane, glm::vec2 at) const {
        const float depth = triangle_->depth.at(at.x, at.y);
        if (style_.late_test && style_.depth_test != DepthTest::always && depth > pixel.depth) return;
        if (style_.depth_write) pixel.depth = depth;

        glm::vec4 color = brush_.tint;
        if (base_)
            color *= texel_at((*brush_.swatch)[static_cast<std::size_t>(base_texels_.level[lane])],
                              {base_texels_.u[lane], base_texels_.v[lane]});
        else if (brush_.swatch)
            color *= texel_at(brush_.swatch->back(), {0, 0});
        const float opacity = *brush_.shading->look.blend ? color.a : 1;
        pixel.color = glm::mix(pixel.color, glm::vec3(color) * light_, opacity);
        if (opacity < 0.5F && pixel.triangle_area > 0) return;
        pixel.triangle_area = area_;
        pixel.mip_level = texture_ ? texels_.level[lane] : -1;
    }

    static float area_of(const raster::ScreenTriangle& screen) {
        const auto corner = [&](std::size_t i) { return glm::dvec2(screen.x.at(i), screen.y.at(i)); };
        const glm::dvec2 a = corner(1) - corner(0);
        const glm::dvec2 b = corner(2) - corner(0);
        return static_cast<float>(std::abs(a.x * b.y - a.y * b.x) / (2.0 * raster::subpixels * raster::subpixels));
    }

    /// The triangle's depth is a plane in clip space, which gives its normal in the world.
    static float light_on(const raster::ScreenTriangle& screen, const glm::dmat4& to_clip, Resolution size) {
        const raster::Plane& depth = screen.depth;
        const glm::vec2 middle = glm::vec2(size.width, size.height) / 2.0F;
        const glm::dvec4 plane(
            depth.dx * middle.x, -depth.dy * middle.y, -1,
            depth.at(middle.x - static_cast<float>(screen.box.left), middle.y - static_cast<float>(screen.box.top)));
        const glm::dvec3 normal = glm::normalize(glm::dvec3(plane * to_clip));
        const double facing = glm::dot(normal, glm::dvec3(0.42, 0.78, 0.46));
        return std::isfinite(facing) ? static_cast<float>(0.72 + 0.3 * facing) : 1;
    }

    const Brush& brush_;
    const raster::Style& style_;
    const glm::dmat4& to_clip_;
    int step_;
    Painting& painting_;
    const raster::MappedTexture* texture_ = nullptr;  ///< The base colour, or else the first.
    std::optional<raster::MappedTexture> base_;       ///< With the shape of the swatch.

    const raster::ScreenTriangle* triangle_ = nullptr;
    float area_ = 0;
    float light_ = 1;
    raster::BlockTexels texels_{};
    raster::BlockTexels base_texels_{};
};

Resolution drawn_size(const Frame& frame, const FrameCounts& counts) {
    for (std::size_t i = 0; i < frame.passes.size(); ++i) {
        const Pass& pass = frame.passes[i];
        if (!pass.depth_only() && !pass.camera && std::ranges::count(pass.draws, DrawKind::scene, &Draw::kind) > 0)
            return counts.passes[i].size;
    }
    return counts.resolution;
}

}  // namespace

Swatch make_swatch(Pixels image) {
    while (std::max(image.width, image.height) > most_swatch_side) image = halved(image);
    Swatch levels;
    levels.push_back(std::move(image));
    while (levels.back().rgba.size() > 4) levels.push_back(halved(levels.back()));
    return levels;
}

Painting paint_view(const Pricing& pricing, const Camera& view, Resolution resolution, const Swatches& swatches,
                    int most_width) {
    const FramePlan& plan = pricing.plan;
    const CountOptions options = count_options(pricing.machine.pipeline, resolution);
    const FrameCounts counts = count_frame(plan, view, options);
    std::vector<PassCost> priced;
    std::ignore = price_frame(pricing, counts, &priced);

    Painting painting{drawn_size(*plan.frame, counts)};
    const int step = (painting.drawn.width - 1) / most_width + 1;
    painting.size = {(painting.drawn.width - 1) / step + 1, (painting.drawn.height - 1) / step + 1};
    painting.pixels.resize(static_cast<std::size_t>(painting.size.pixels()));

    const double aspect = aspect_of(resolution);
    std::vector<std::vector<Brush>> brushes;
    std::vector<glm::dmat4> to_clip;
    for (std::size_t index = 0; index < plan.passes.size(); ++index) {
        const Pass& pass = plan.frame->passes[index];
        to_clip.push_back(clip_from_world(pass_cameras(plan, pass, view, aspect).front(), aspect));
        brushes.emplace_back(plan.passes[index].size());
        if (pass.depth_only() || counts.passes[index].size != painting.drawn) continue;
        auto cost = priced[index].draws.begin();
        for (std::size_t batch = 0; batch < plan.passes[index].size(); ++batch) {
            const DrawCounts& draw = counts.passes[index].draws[batch];
            if (draw.calls == 0) continue;
            Brush& brush = brushes[index][batch] =
                brush_for(plan.shadings[plan.passes[index][batch].shading], swatches);
            const double cycles = (cost++)->cost.counters.fragment_queue.value * pricing.machine.device.cores;
            brush.cycles = static_cast<float>(share_of(cycles, 4 * real(draw.early.quads)));
        }
    }
    std::ignore = count_frame(plan, view, options,
                              [&](std::size_t pass, std::uint32_t batch, const raster::Style& style, auto blocks) {
                                  if (!brushes[pass][batch].shading) return;
                                  Painter painter(brushes[pass][batch], style, to_clip[pass], step, painting);
                                  for (const raster::ShadedBlock& block : blocks) painter.paint(block);
                              });
    return painting;
}

}  // namespace drawcost
