#pragma once

#include "estimator/asset/shader/shader_module.h"
#include "estimator/shader/cost/shader_cost.h"
#include "rules/rule.h"

namespace drawcost::inline rules {

/// One stage of one variant, on the target's GPU.
struct ShaderFacts {
    const ShaderModule& module;
    const ShaderCost& cost;
    bool in_frame = false;  ///< A frame draws with it, and so knows how much of the screen it covers.

    [[nodiscard]] bool is_fragment() const { return module.stage == Stage::fragment; }
    /// Position and varying parts add up.
    [[nodiscard]] Cycles cycles(PathCost PartCost::* path = &PartCost::expected) const {
        Cycles sum;
        for (const PartCost& part : cost.parts) sum += (part.*path).cycles.bound();
        return sum;
    }
    [[nodiscard]] const PartCost& dearest_part() const {
        const PartCost* dearest = &cost.parts.front();
        for (const PartCost& part : cost.parts)
            if (part.expected.cycles.bound() > dearest->expected.cycles.bound()) dearest = &part;
        return *dearest;
    }
    /// A compute shader is weighed as one thread for each pixel.
    [[nodiscard]] Cycles budget(const Target& target) const {
        return is_fragment() || module.stage == Stage::compute ? target.pixel_cycles() : target.vertex_cycles();
    }
    /// What the dearest part gains when `unit` keeps only the share `left` of its work, until another sets the pace.
    [[nodiscard]] Cycles saving(Unit unit, double left) const {
        UnitCycles after = dearest_part().expected.cycles;
        after[unit] = after[unit] * left;
        return dearest_part().expected.cycles.bound() - after.bound();
    }
    /// Whether `gain` shows both in the frame and in the shader.
    [[nodiscard]] bool notable(Cycles gain, const Target& target) const {
        // One this far over runs once, or needs a new design: tuning it is beside the point.
        if (is_fragment() && cycles() > budget(target) * 10) return false;
        return gain.value > 0 && gain >= budget(target) * target.notable_share() && gain >= cycles() * 0.1;
    }
};

/// What `shader-over-budget` holds it to; infinite where nothing does.
[[nodiscard]] Cycles shader_budget(const ShaderFacts& shader, const Target& target);

}  // namespace drawcost::inline rules
