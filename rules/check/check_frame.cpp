#include "estimator/advice/texture_memory.h"
#include "rules/check/check_asset.h"
#include "rules/frame_facts.h"
#include "rules/frame_setup.h"

namespace drawcost {
namespace {

void add_frame_costs(const FrameCost& frame, const Target& target, AssetCheck& check) {
    const Counters& counters = frame.cost.counters;
    check.add_costs("", target, name_of(frame.cost.limit),
                    {{Measure::triangles, static_cast<double>(counters.primitives.input()), target.frame_triangles()},
                     {Measure::draws, static_cast<double>(counters.draw_calls)},
                     {Measure::clocks, frame.cost.clocks.value, frame.verdict.budget_clocks.value},
                     {Measure::bandwidth_bytes, counters.bytes().real(), frame.verdict.budget_bytes.real()},
                     {Measure::time_ms, frame.cost.time.value * 1e3, 1e3 / frame.budget.fps},
                     {Measure::power_mw, frame.power.total().value * 1e3},
                     {Measure::overdraw, frame.cost.overdraw}});
    // Passes hold no measure that a baseline records: work may move between them freely.
    for (const PassCost& pass : frame.passes)
        check.add_costs(pass.name, target, name_of(pass.cost.limit),
                        {{Measure::time_ms, pass.cost.time.value * 1e3}, {Measure::overdraw, pass.cost.overdraw}});
}

void check_on_tier(AssetCheck& check, const TierSettings& tier) {
    const Frame frame = read_frame(check.report.file, check.files, frame_options(*tier.tier, tier.settings));
    std::vector<FrameTarget> targets;
    for (const Device* device : frame_devices(frame, *tier.tier, *tier.catalog))
        targets.push_back(frame_target(tier.on(*device)));
    const std::vector<FrameCost> costs = estimate_frame(frame, targets);
    for (std::size_t i = 0; i < costs.size(); ++i) {
        check.judge.run(&Rule::frame, FrameFacts{costs[i], texture_memory(frame)}, tier, *targets[i].device);
        add_frame_costs(costs[i], tier.on(*targets[i].device), check);
        check.assume(costs[i].assumptions);
    }
}

}  // namespace

void check_frame(AssetCheck& check) {
    refuse_unknown_tiers(outline_frame(check.report.file, check.files), check.tiers.front().project_tiers);
    // One tier's failure must not cost the others their results, nor may an unsupported input hide a fault.
    std::optional<InputError> failure;
    for (const TierSettings& tier : check.tiers) {
        try {
            check_on_tier(check, tier);
        } catch (const InputError& error) {
            if (!failure || failure->kind() == ErrorKind::unsupported) failure = error;
        }
    }
    if (failure) throw InputError(*failure);
}

}  // namespace drawcost
