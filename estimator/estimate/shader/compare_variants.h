#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "estimator/estimate/shader/price_shader_files.h"

namespace drawcost::inline estimates {

/// What ranks a variant on one GPU: its longest path, with the parts of a vertex shader added together.
struct VariantCost {
    std::size_t module = 0;
    UnitCycles cycles;
    int registers = 0;
};

/// The difference between the pairs of variants that differ in one keyword alone.
struct KeywordEffect {
    std::string keyword;
    std::string instead_of;  ///< Empty when it is compared with its absence.
    std::size_t pairs = 0;
    UnitCycles mean;
    Cycles least;  ///< In the cycles of the busiest unit, as is `most`.
    Cycles most;
    int most_registers = 0;
    bool adds_discard = false;
};

struct VariantRange {
    std::string gpu;
    VariantCost cheapest;
    VariantCost median;  ///< Of an even number, the dearer of the middle two.
    VariantCost dearest;
    std::vector<KeywordEffect> keywords;  ///< In the order met. One that never changes alone is left out.
};

/// The variants of one stage and entry point of one pass.
struct VariantGroup {
    std::vector<std::size_t> modules;
    std::size_t distinct_programs = 0;
    std::vector<VariantRange> ranges;  ///< By GPU; empty for a single variant.
};

/// Every priced module is in one group.
[[nodiscard]] std::vector<VariantGroup> compare_variants(const PricedShaderFile& file);

}  // namespace drawcost::inline estimates
