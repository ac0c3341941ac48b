#include "rules/rule.h"

namespace drawcost::inline rules {

extern const Rule baseline_not_applied_rule{
    .name = "baseline-not-applied",
    .group = "baseline",
    .summary = "An asset could not be compared with its baseline",
    .why = "A comparison that was never made must not look like one that passed.",
    .when =
        "A new file costs more than one of its kind that is gone, and nothing shows whether it was renamed. Or no tier "
        "and device of its entry is left. Or both the file and drawcost's model changed, and git does not hold the "
        "content that was recorded.",
    .fix = "Review its costs with `drawcost diff`, and then run `drawcost check --update-baseline`.",
    .source = "Our own"};

}  // namespace drawcost::inline rules
