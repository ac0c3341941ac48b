#include "models/catalog/gpu.h"
#include "rules/facts/frame_facts.h"
#include "rules/facts/texture_facts.h"

namespace drawcost::inline rules {
namespace {

constexpr Threshold anisotropy{"anisotropy", 1, "the degree of anisotropic filtering"};

void check_texture(const TextureFacts& texture, const Target& target, Problems& problems) {
    const TextureLayout& shipped = texture.shipped;
    const double degree = texture.info.import ? texture.info.import->anisotropy : 1;
    if (degree > target[anisotropy] && shipped.levels > 1) {
        problems.push_back(
            {.message = fmt::format("{}x anisotropic filtering; the limit is {}x", degree, target[anisotropy]),
             .value = degree,
             .limit = target[anisotropy],
             .aspect = "anisotropy"});
    }
    const double bits = shipped.format.bits_per_texel();
    if (bits > 32 && shipped.gpu_bytes() > target.notable_memory() && target.device.gpu->pipeline.filter.wide > 1) {
        problems.push_back({.message = fmt::format("{} has {} bits a texel; over 32, a sample costs {}x or more",
                                                   shipped.format.name, bits, target.device.gpu->pipeline.filter.wide),
                            .value = bits,
                            .limit = 32,
                            .aspect = "format",
                            .fix = "Use rgb9e5 or rg11b10f for HDR colour, or fewer channels."});
    }
}

void check_frame(const FrameFacts& facts, const Target& target, Problems& problems) {
    Cycles wasted;
    const SampledTexture* dearest = nullptr;
    for (const PassCost& pass : facts.frame.passes) {
        for (const DrawCost& draw : pass.draws) {
            if (draw.cost.limit != Limit::texture) continue;
            double taps = 0;
            for (const SampledTexture& sampled : draw.textures) {
                taps += sampled.filter_cost;
                if (!dearest || sampled.filter_cost > dearest->filter_cost) dearest = &sampled;
            }
            if (taps > 0)
                wasted += draw.cost.counters[Limit::texture] * (1 - static_cast<double>(draw.textures.size()) / taps);
        }
    }
    if (!dearest || !facts.notable(wasted, target)) return;
    problems.push_back(
        {fmt::format("filtering beyond one bilinear tap takes up to {} clocks; a sample of '{}' costs {:.1f} taps",
                     to_text(wasted), dearest->name, dearest->filter_cost),
         wasted.value, 0});
}

}  // namespace

extern const Rule costly_sampling_rule{
    .name = "costly-sampling",
    .group = "texture",
    .summary = "A filter or a format multiplies the cost of each sample",
    .why =
        "Trilinear filtering, a volume and a format of over 32 bits a texel each take two cycles in place of one. "
        "Anisotropic filtering takes up to its degree.",
    .when =
        "An engine's import file asks for more than `anisotropy`; a texture of notable size has over 32 bits a texel; "
        "or, in a frame, filtering costs a notable time in draws that the texture unit limits.",
    .fix =
        "Filter bilinearly with mipmaps, and keep trilinear and anisotropic filtering for the ground and other "
        "surfaces seen at a slant.",
    .engine_fixes = {{{Engine::unity, "In its import settings, set Aniso Level to 1.", "anisotropy"},
                      {Engine::godot, "In the Import dock, set Compress > Mode to VRAM Compressed.", "format"},
                      {Engine::godot, ""}}},
    .source = "Unity's Project Auditor; Arm's description of the Valhall texture unit",
    .thresholds = {&anisotropy},
    .texture = check_texture,
    .frame = check_frame};

}  // namespace drawcost::inline rules
