#include "rules/facts/shader_facts.h"

namespace drawcost::inline rules {
namespace {

constexpr Threshold divergent_share{"divergent_share", 0.1,
                                    "the share of a shader's budget that such a branch or loop may take"};

void check_shader(const ShaderFacts& shader, const Target& target, Problems& problems) {
    const auto matters = [&](Cycles cost) {
        return cost > shader.budget(target) * target[divergent_share] && shader.notable(cost, target);
    };
    for (const PartCost& part : shader.cost.parts) {
        for (const BranchCost& branch : part.branches) {
            if (!branch.divergent || !matters(branch.cheaper_side)) continue;
            problems.push_back({fmt::format("pixels or vertices may disagree here, and then pay for both sides: {:.1f} "
                                            "cycles on top of {:.1f}",
                                            branch.cheaper_side.value, branch.dearer_side.value),
                                branch.cheaper_side.value, 0, branch.where, "branch"});
        }
        for (const OpenLoop& loop : part.open_loops) {
            const Cycles each = loop.per_trip.bound();
            // A dispatch is sized for its work, so a count that all its threads share is no fault.
            const bool is_work_size = shader.module.stage == Stage::compute && !loop.bound_by.empty();
            if (!loop.assumed || loop.most_trips || is_work_size || !matters(each * loop.trips)) continue;
            const std::string ended_by = loop.bound_by.empty() ? "each thread's own data" : loop.bound_by;
            problems.push_back(
                {.message = fmt::format(
                     "this loop has no known bound, as {} ends it; a trip takes {:.2f} cycles, and {} were assumed",
                     ended_by, each.value, loop.trips),
                 .value = each.value,
                 .where = loop.where,
                 .aspect = "loop",
                 .fix = "Give it a constant bound, or state the uniform's highest value under `assume` in "
                        "drawcost.toml."});
        }
    }
}

}  // namespace

extern const Rule divergent_flow_rule{
    .name = "divergent-flow",
    .group = "shader",
    .summary = "Threads of one warp take different ways, or a loop has no known bound",
    .why =
        "A warp runs both sides of a branch on which its threads disagree, and every trip that any one of them needs. "
        "A loop with no bound has no known cost.",
    .when =
        "The cheaper side of a divergent branch, or a loop whose trips had to be assumed, takes more than "
        "`divergent_share`. A compute shader's loops over a uniform are left alone.",
    .fix = "Move what both sides share out of the branch, or choose between them with a define.",
    .source = "Arm's GPU counter guides; Meta's Quest guidance",
    .thresholds = {&divergent_share},
    .side_effects = {{{Measure::cycles, any_factor, "loop"}}},
    .shader = check_shader};

}  // namespace drawcost::inline rules
