#include "jobs/check/asset/check_asset.h"
#include "jobs/price/frame_job.h"
#include "rules/facts/frame_facts.h"

namespace drawcost::inline jobs {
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

void judge_on_tier(AssetCheck& check, const TierSettings& tier, const FrameResult& result) {
    for (std::size_t i = 0; i < result.costs.size(); ++i) {
        const FrameCost& cost = result.costs[i];
        const Device& device = *result.targets[i].device;
        check.judge.run(&Rule::frame, FrameFacts{cost}, tier, device);
        add_frame_costs(cost, tier.on(device), check);
        check.assume(cost.assumptions);
    }
}

}  // namespace

void check_frame(AssetCheck& check) {
    // One tier's failure must not cost the others their results, nor may an unsupported input hide a fault.
    std::optional<InputError> failure;
    std::vector<FrameJob> jobs;
    jobs.reserve(check.tiers.size());
    for (const TierSettings& tier : check.tiers)
        jobs.push_back({check.report.file, *tier.tier, tier.settings, *tier.catalog, tier.project_tiers});
    run_frame_jobs(
        jobs, check.files,
        [&](std::size_t tier, const FrameResult& result) { judge_on_tier(check, check.tiers[tier], result); },
        [&](std::size_t /*tier*/, const InputError& error) {
            if (!failure || failure->kind() == ErrorKind::unsupported) failure = error;
        });
    if (failure) throw InputError(*failure);
}

}  // namespace drawcost::inline jobs
