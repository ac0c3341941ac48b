#include "rules/facts/texture_facts.h"

namespace drawcost::inline rules {
namespace {

constexpr Threshold solid_texture_kb{"solid_texture_kb", 32, "a texture of one colour, as shipped"};

void check_texture(const TextureFacts& texture, const Target& target, Problems& problems) {
    const TextureLayout& shipped = texture.shipped;
    const Bytes limit = Bytes{1000} * target[solid_texture_kb];
    if (shipped.gpu_bytes() <= limit || !texture.pixels().value_or(PixelFacts{}).one_color) return;
    problems.push_back({fmt::format("{}x{} texels of one colour ship in {}; the limit is {}", shipped.width,
                                    shipped.height, to_text(shipped.gpu_bytes()), to_text(limit)),
                        shipped.gpu_bytes().real(), limit.real()});
}

}  // namespace

extern const Rule solid_texture_rule{
    .name = "solid-texture",
    .group = "texture",
    .summary = "A texture is one colour",
    .why = "It takes memory, and a sample for every pixel, to say what a constant would.",
    .when = "Every texel of a source image is the same, and it ships in more than `solid_texture_kb`.",
    .fix = "Use a material constant, or shrink the image to 4x4.",
    .source = "Unity's Project Auditor",
    .thresholds = {&solid_texture_kb},
    .texture = check_texture};

}  // namespace drawcost::inline rules
