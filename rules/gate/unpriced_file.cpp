#include "rules/rule.h"

namespace drawcost::inline rules {

extern const Rule unpriced_file_rule{
    .name = "unpriced-file",
    .group = "coverage",
    .summary = "A file looks like a GPU asset, and has no cost",
    .why = "Nothing holds it to a budget, so a check that passes says nothing about it.",
    .when =
        "It is of a format that drawcost does not read, or it is shader code that no priced shader includes, or its "
        "content is not in this checkout.",
    .fix =
        "Export it to a format that drawcost reads, add it to `exclude`, or accept it with `drawcost check "
        "--update-baseline`.",
    .source = "Our own"};

}  // namespace drawcost::inline rules
