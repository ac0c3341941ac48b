#pragma once

// The output of `drawcost report`.

#include <iosfwd>

#include "jobs/report/overview.h"
#include "tools/report/output/terminal.h"

namespace drawcost::inline writers {

/// One page that needs no other file.
void write_overview_html(const Overview& overview, std::ostream& out);
void write_overview_json(const Overview& overview, std::ostream& out);
void write_overview_markdown(const Overview& overview, std::ostream& out);
void print_overview(const Overview& overview, const Terminal& out);

}  // namespace drawcost::inline writers
