#include "rules/facts/model_facts.h"
#include "rules/facts/texture_facts.h"

namespace drawcost::inline rules {
namespace {

constexpr Threshold texture_size{"texture_size", 2048, "the side of a texture"};
constexpr Threshold normal_map_size{"normal_map_size", 1024, "the side of a normal map"};
constexpr Threshold model_texture_mb{"model_texture_mb", {}, "a model's textures as shipped; none unless set"};

void check_model(const ModelFacts& model, const Target& target, Problems& problems) {
    const double budget = target[model_texture_mb] * 1e6;
    if (model.texture_bytes.real() <= budget) return;
    problems.push_back({fmt::format("its textures ship in {}; the budget is {}", to_text(model.texture_bytes),
                                    to_text(Bytes{1} * budget)),
                        model.texture_bytes.real(), budget});
}

void check_texture(const TextureFacts& texture, const Target& target, Problems& problems) {
    const TextureLayout& shipped = texture.shipped;
    const auto exceeds = [&](double side) { return shipped.longest_side() > side; };
    const bool is_advice = !exceeds(target[texture_size]);
    if (is_advice && (texture.use != TextureUse::normal || !exceeds(target[normal_map_size]))) return;
    if (is_advice && shipped.gpu_bytes() < target.notable_memory()) return;
    const double limit = target[is_advice ? normal_map_size : texture_size];
    problems.push_back({.message = fmt::format("{}{}x{} in {}; the limit is {}", is_advice ? "a normal map of " : "",
                                               shipped.width, shipped.height, to_text(shipped.gpu_bytes()), limit),
                        .value = static_cast<double>(shipped.longest_side()),
                        .limit = limit,
                        .aspect = is_advice ? "normal map" : "",
                        .advice = is_advice});
}

}  // namespace

extern const Rule oversized_texture_rule{
    .name = "oversized-texture",
    .group = "texture",
    .severity = Severity::error,
    .summary = "A texture, or all of a model's, is too large",
    .why = "Doubling a texture's side takes four times the memory, and a phone's screen seldom shows the top level.",
    .when =
        "As the tier ships it, a side is over `texture_size`, or a model's textures take more than `model_texture_mb`. "
        "A normal map over `normal_map_size` is a warning.",
    .fix = "Halve its size, or lower the tier's `max_size`.",
    .engine_fixes = {{{Engine::godot, "In the Import dock, set Process > Size Limit."},
                      {Engine::unity, "In its import settings, lower Max Size for this platform."},
                      {Engine::web, "Resize the file, since a browser uploads it at its full size."}}},
    .source = "Meta's Quest guidance; Khronos's asset creation guidelines; VRChat's performance ranks",
    .thresholds = {&texture_size, &normal_map_size, &model_texture_mb},
    .model = check_model,
    .texture = check_texture};

}  // namespace drawcost::inline rules
