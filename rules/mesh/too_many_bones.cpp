#include "rules/facts/model_facts.h"

namespace drawcost::inline rules {
namespace {

constexpr Threshold bones{"bones", 150, "bones in one skin"};

void check_model(const ModelFacts& model, const Target& target, Problems& problems) {
    const double count = model.figures.bones;
    if (count > target[bones])
        problems.push_back({fmt::format("{} bones; the budget is {}", count, target[bones]), count, target[bones]});
}

}  // namespace

extern const Rule too_many_bones_rule{.name = "too-many-bones",
                                      .group = "mesh",
                                      .severity = Severity::error,
                                      .summary = "A skeleton has too many bones",
                                      .why =
                                          "Each bone is a matrix that is animated and uploaded every frame, and large "
                                          "palettes fall out of a GPU's fast uniform storage.",
                                      .when = "A skin has more than `bones`.",
                                      .fix = "Remove helper, twist and finger bones that this tier would not show.",
                                      .source = "VRChat's performance ranks",
                                      .thresholds = {&bones},
                                      .model = check_model};

}  // namespace drawcost::inline rules
