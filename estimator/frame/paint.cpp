#include "estimator/frame/paint.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "estimator/frame/count_frame.h"
#include "estimator/frame/raster/alpha_test.h"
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

glm::vec4 texel_at(const Pixels& level, glm::vec2 uv, const Sampler& sampler) {
    const std::size_t x = raster::wrapped(uv.x, sampler.wrap_u) * level.width >> raster::uv_fraction_bits;
    const std::size_t y = raster::wrapped(uv.y, sampler.wrap_v) * level.height >> raster::uv_fraction_bits;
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

/// How one triangle looks.
class Face {
public:
    Face(const Brush& brush, const raster::ShadedTriangle& triangle, const glm::dmat4& to_clip, Resolution size)
        : brush_(brush), triangle_(triangle), area_(area_of(triangle.screen)) {
        for (const raster::MappedTexture& texture : triangle.style.textures) {
            const bool is_base =
                brush.image != nullptr && brush.shading->textures[texture.slot].name == brush.image->name;
            if (is_base || !texture_) texture_ = &texture;
            if (is_base && brush.swatch) {
                has_base_ = true;
                base_ = texture;
                const Pixels& top = brush.swatch->front();
                base_.layout.width = top.width;
                base_.layout.height = top.height;
                base_.layout.levels = static_cast<std::uint32_t>(brush.swatch->size());
                base_.sampler.mip = MipFilter::nearest;
            }
        }
        if (const Material* material = brush.shading->material; material && !material->unlit)
            light_ = light_on(triangle.screen, to_clip, size);
    }

    /// `x` and `y` are relative to the origin of the triangle's planes.
    void mark(PaintedPixel& pixel, float x, float y) const {
        const float depth = triangle_.screen.depth.at(x, y);
        if (triangle_.style.late_test && triangle_.style.depth_test != DepthTest::always && depth > pixel.depth) return;
        if (triangle_.style.depth_write) pixel.depth = depth;

        const raster::UvSample sample =
            texture_ ? raster::UvMapping(triangle_.planes, *texture_).at(x, y) : raster::UvSample{};
        glm::vec4 color = brush_.tint;
        if (has_base_)
            color *= texel_at((*brush_.swatch)[raster::choose_mip(sample, base_).level], sample.uv, base_.sampler);
        else if (brush_.swatch)
            color *= texel_at(brush_.swatch->back(), {0, 0}, {});
        const float opacity = *brush_.shading->look.blend ? color.a : 1;
        pixel.color = glm::mix(pixel.color, glm::vec3(color) * light_, opacity);
        if (opacity < 0.5F && pixel.triangle_area > 0) return;
        pixel.triangle_area = area_;
        pixel.mip_level = texture_ ? static_cast<int>(raster::choose_mip(sample, *texture_).level) : -1;
    }

private:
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
    const raster::ShadedTriangle& triangle_;
    float area_;
    float light_ = 1;
    const raster::MappedTexture* texture_ = nullptr;  ///< The base colour, or else the first.
    bool has_base_ = false;
    raster::MappedTexture base_;  ///< With the shape of the swatch.
};

void paint_quads(const Brush& brush, const raster::ShadedTriangle& triangle, std::span<const raster::ShadedQuad> quads,
                 const glm::dmat4& to_clip, int step, Painting& painting) {
    const Face face(brush, triangle, to_clip, painting.drawn);
    const std::optional<raster::AlphaTester> alpha = raster::AlphaTester::of(triangle.style, triangle.planes);
    for (const raster::ShadedQuad quad : quads) {
        const raster::Floats across =
            raster::Floats{0, 1, 0, 1} + static_cast<float>(quad.x - triangle.screen.box.left);
        const raster::Floats down = raster::Floats{0, 0, 1, 1} + static_cast<float>(quad.y - triangle.screen.box.top);
        const raster::Ints kept = alpha ? alpha->passing(across, down) : ~raster::Ints{};
        for (int lane = 0; lane < 4; ++lane) {
            const int x = quad.x + lane % 2;
            const int y = quad.y + lane / 2;
            if (x % step != 0 || y % step != 0 || x >= painting.drawn.width || y >= painting.drawn.height) continue;
            const int index = y / step * painting.size.width + x / step;
            PaintedPixel& pixel = painting.pixels[static_cast<std::size_t>(index)];
            pixel.cycles += brush.cycles;
            if (!brush.shading->material || (unsigned{quad.lanes} >> static_cast<unsigned>(lane) & 1U) == 0) continue;
            ++pixel.layers;
            if (kept[lane] != 0) face.mark(pixel, across[lane], down[lane]);
        }
    }
}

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
    std::ignore = count_frame(plan, view, options, [&](std::size_t pass, const auto& triangle, auto quads) {
        if (const Brush& brush = brushes[pass][triangle.draw]; brush.shading)
            paint_quads(brush, triangle, quads, to_clip[pass], step, painting);
    });
    return painting;
}

}  // namespace drawcost
