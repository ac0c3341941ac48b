#pragma once

#include <map>
#include <vector>

#include "estimator/shader/cost/program.h"
#include "estimator/shader/ir/conditions.h"

namespace drawcost::shader {

/// Something that must hold, on every trip, for a loop to go on.
struct LoopTest {
    BlockId exit = 0;  ///< The block whose branch leaves when it fails.
    ir::Condition stays;
};

struct LoopInfo {
    std::vector<LoopTest> tests;   ///< Those that read no data come first.
    std::vector<BlockId> exits;    ///< The branches that every trip passes, in order.
    std::vector<BlockId> targets;  ///< Every block outside that it leads to.
    /// Whether it may also end with every test holding, as by a `break` inside an `if`.
    bool has_other_exits = false;
    std::vector<NodeId> counters;  ///< The phis that read no data.
    std::vector<NodeId> uniforms;  ///< Of the tests that read no data.
};

/// What can be said of a program's loops with no value known.
struct Loops {
    explicit Loops(const Program& program);

    std::map<BlockId, LoopInfo> by_header;
    /// By node, in a program with loops: whether it needs more than constants, uniforms and counters.
    ir::Flags reads_data;
};

}  // namespace drawcost::shader
