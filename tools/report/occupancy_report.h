#pragma once

#include <iosfwd>

#include "estimator/occupancy.h"
#include "tools/report/terminal.h"

namespace drawcost {

void write_occupancy_json(std::ostream& stream, const Occupancy& result, const Device& device);
void print_occupancy(const Terminal& out, const Occupancy& result, const Device& device);

}  // namespace drawcost
