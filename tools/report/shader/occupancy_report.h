#pragma once

#include <iosfwd>

#include "estimator/estimate/shader/occupancy.h"
#include "tools/report/output/terminal.h"

namespace drawcost::inline writers {

void write_occupancy_json(std::ostream& stream, const Occupancy& result, const Device& device);
void print_occupancy(const Terminal& out, const Occupancy& result, const Device& device);

}  // namespace drawcost::inline writers
