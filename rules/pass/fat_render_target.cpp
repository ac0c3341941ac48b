#include <cmath>

#include "models/catalog/gpu.h"
#include "rules/facts/frame_facts.h"

namespace drawcost::inline rules {
namespace {

constexpr Threshold msaa_samples{"msaa_samples", 4, "samples a pixel"};
constexpr Threshold gbuffer_bits{
    "gbuffer_bits", {}, "bits of colour a pixel; what the GPU's tile memory holds unless set"};

void check_frame(const FrameFacts& facts, const Target& target, Problems& problems) {
    const double own = target.device.gpu->pipeline.merged_color_bits;
    const double most_bits = std::isinf(target[gbuffer_bits]) && own > 0 ? own : target[gbuffer_bits];
    for (const PassCost& pass : facts.frame.passes) {
        if (pass.samples > target[msaa_samples] && !pass.merged) {
            problems.push_back({fmt::format("pass {} has {}x MSAA; the limit is {}x", pass.label(), pass.samples,
                                            target[msaa_samples]),
                                static_cast<double>(pass.samples), target[msaa_samples], pass.where,
                                pass.name + " samples"});
        }
        if (pass.color_bits > most_bits && !pass.merged) {
            problems.push_back(
                {.message = fmt::format("pass {} keeps {} bits of colour for each pixel; the limit is {}", pass.label(),
                                        pass.color_bits, most_bits),
                 .value = static_cast<double>(pass.color_bits),
                 .limit = most_bits,
                 .where = pass.where,
                 .aspect = pass.name + " bits",
                 .fix = "Pack normals into rgb10a2, and rebuild positions from depth."});
        }
    }
}

}  // namespace

extern const Rule fat_render_target_rule{
    .name = "fat-render-target",
    .group = "pass",
    .summary = "A pass has too many samples or bits for each pixel",
    .why =
        "Tile memory is small. Past its size the GPU shrinks its tiles, or splits subpasses and sends the G-buffer "
        "through memory.",
    .when = "A pass has more than `msaa_samples`, or its colour attachments have more than `gbuffer_bits`.",
    .fix = "Use 4x MSAA at most.",
    .engine_fixes = {{{Engine::godot, "Lower `rendering/anti_aliasing/quality/msaa_3d` in the project settings."},
                      {Engine::unity,
                       "Lower Anti Aliasing (MSAA), or turn off HDR, in the URP asset or the quality level."}}},
    .source = "Arm's PerfDoc; the Khronos Vulkan samples",
    .thresholds = {&msaa_samples, &gbuffer_bits},
    .side_effects = {{{Measure::clocks, 1.25}}},
    .frame = check_frame};

}  // namespace drawcost::inline rules
