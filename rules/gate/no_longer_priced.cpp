#include "rules/rule.h"

namespace drawcost::inline rules {

extern const Rule no_longer_priced_rule{
    .name = "no-longer-priced",
    .group = "baseline",
    .severity = Severity::error,
    .summary = "An asset that the baseline prices has no cost now",
    .why = "An asset with no cost can never be over budget, so losing its entry point would let any edit pass.",
    .when = "The baseline records a cost for the file, and it is now unpriced or has no entry point.",
    .fix = "Mend the file, or accept it with `drawcost check --update-baseline`.",
    .source = "Our own"};

}  // namespace drawcost::inline rules
