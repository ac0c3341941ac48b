#include "models/pipeline.h"

namespace drawcost {

Pipeline read_pipeline(FactReader& facts) { return {.pixels_per_clock = facts.positive("raster.pixels_per_clock")}; }

}  // namespace drawcost
