#include "rules/rule.h"

namespace drawcost::inline rules {

extern const Rule cost_regression_rule{
    .name = "cost-regression",
    .group = "baseline",
    .severity = Severity::error,
    .summary = "An asset costs more than its baseline records",
    .why = "Costs creep up a little at a time, and each step looks harmless.",
    .when =
        "Cycles, on the expected or the longest path, or triangles, draws, bytes or clocks rose by more than "
        "`tolerance` under `[baseline]`, or more loops have no bound. A rise does not count when it comes from a new "
        "drawcost model, or from the "
        "fix that a finding asked for.",
    .fix = "Win the cost back, or accept it with `drawcost check --update-baseline`.",
    .source = "Our own"};

}  // namespace drawcost::inline rules
