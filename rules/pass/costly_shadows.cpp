#include "rules/facts/frame_facts.h"

namespace drawcost::inline rules {
namespace {

constexpr Threshold shadow_map_size{"shadow_map_size", 1024, "the side of a shadow map"};
constexpr Threshold shadow_cascades{"shadow_cascades", 2, "cascades of one light"};
constexpr Threshold shadow_maps{"shadow_maps", 1, "lights that cast shadows"};

void check_frame(const FrameFacts& facts, const Target& target, Problems& problems) {
    const PassCost* last = nullptr;
    double lights = 0;
    for (const PassCost& pass : facts.frame.passes) {
        if (pass.kind != PassKind::shadow) continue;
        if (!facts.notable(pass.cost.clocks, target) && !facts.notable(pass.cost.counters.bytes(), target)) continue;
        last = &pass;
        ++lights;
        const std::string cost =
            fmt::format("It takes {} clocks and {}", to_text(pass.cost.clocks), to_text(pass.cost.counters.bytes()));
        if (const double side = std::max(pass.size.width, pass.size.height); side > target[shadow_map_size]) {
            problems.push_back({fmt::format("pass {} has a map of {}; the limit is {}. {}", pass.label(),
                                            to_text(pass.size), target[shadow_map_size], cost),
                                side, target[shadow_map_size], pass.where, pass.name + " size"});
        }
        if (const double cascades = pass.views; cascades > target[shadow_cascades]) {
            problems.push_back({fmt::format("pass {} has {} cascades; the limit is {}. {}", pass.label(), cascades,
                                            target[shadow_cascades], cost),
                                cascades, target[shadow_cascades], pass.where, pass.name + " cascades"});
        }
    }
    if (last && lights > target[shadow_maps])
        problems.push_back({fmt::format("{} lights cast shadows; the limit is {}", lights, target[shadow_maps]), lights,
                            target[shadow_maps], last->where, "lights"});
}

}  // namespace

extern const Rule costly_shadows_rule{
    .name = "costly-shadows",
    .group = "pass",
    .summary = "Shadow maps are too large or too many",
    .why = "Each light and each cascade draws the scene again, and its map goes to memory and back.",
    .when =
        "Shadows take a notable time or traffic, and a map is over `shadow_map_size`, a light has more than "
        "`shadow_cascades`, or the frame has more than `shadow_maps` shadow passes.",
    .fix =
        "Shorten the shadow distance, so that a smaller map and fewer cascades look the same, and bake the other "
        "lights.",
    .engine_fixes =
        {{{Engine::godot,
           "Lower `rendering/lights_and_shadows/directional_shadow/size.mobile` in the project settings.", " size"},
          {Engine::godot, "Set the light's Directional Shadow > Mode to PSSM 2 Splits, and shorten its Max Distance."},
          {Engine::unity, "Lower Shadow Resolution, in the URP asset or the quality level.", " size"},
          {Engine::unity, "Lower Cascade Count and the shadow distance, in the URP asset or the quality level."}}},
    .source = "UWA's mobile GPU analysis",
    .thresholds = {&shadow_map_size, &shadow_cascades, &shadow_maps},
    .frame = check_frame};

}  // namespace drawcost::inline rules
