#pragma once

// The output of `drawcost report`.

#include <iosfwd>

#include "rules/overview.h"
#include "tools/report/terminal.h"

namespace drawcost {

/// One page that needs no other file.
void write_overview_html(const Overview& overview, std::ostream& out);
void write_overview_json(const Overview& overview, std::ostream& out);
void write_overview_markdown(const Overview& overview, std::ostream& out);
void print_overview(const Overview& overview, const Terminal& out);

}  // namespace drawcost
