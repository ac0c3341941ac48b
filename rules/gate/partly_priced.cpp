#include "rules/rule.h"

namespace drawcost::inline rules {

extern const Rule partly_priced_rule{
    .name = "partly-priced",
    .group = "coverage",
    .summary = "An asset's cost lacks a part that matters",
    .why = "The figure is too low by an unknown amount, so staying within a budget proves little.",
    .when =
        "A shader or a model was priced without something that the GPU would run or draw, such as an engine's lighting "
        "or a missing include.",
    .fix = "Supply what is missing, or accept it with `drawcost check --update-baseline`.",
    .source = "Our own",
    .side_effects = {{{Measure::cycles, any_factor}, {Measure::texture_bytes, any_factor}}}};

}  // namespace drawcost::inline rules
