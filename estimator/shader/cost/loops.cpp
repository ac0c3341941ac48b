#include "estimator/shader/cost/loops.h"

#include <algorithm>

#include "estimator/shader/ir/trip_count.h"

namespace drawcost::shader {
namespace {

/// Whether the tests, all holding, are enough to keep a thread in the loop.
bool is_plain_conjunction(const ir::Graph& graph, ir::Condition stays, std::span<const ir::Condition> tests) {
    return tests.size() == 1 || graph[stays.node].op != Op::phi;
}

LoopInfo describe(const Program& program, BlockId header, const ir::Flags& reads_data) {
    const ir::Graph& graph = program.graph;
    const BlockId latch = program.flow[header].latch;
    LoopInfo loop;
    std::vector<LoopTest> on_data;
    for (const ir::LoopExit& exit : ir::describe_loop(graph, program.flow[header].predecessors[0], latch).exits) {
        loop.exits.push_back(exit.block);
        const ir::Condition stays{exit.condition, !exit.leaves_when};
        const std::vector<ir::Condition> tests = ir::conjuncts_of(graph, program.flow, stays);
        loop.has_other_exits |= !is_plain_conjunction(graph, stays, tests);
        for (const ir::Condition test : tests)
            (reads_data[test.node] ? on_data : loop.tests).push_back({exit.block, test});
    }
    loop.tests.insert(loop.tests.end(), on_data.begin(), on_data.end());
    for (BlockId block = header; block <= latch; ++block)
        for (const BlockId next : graph.blocks[block].next())
            if (next > latch) loop.targets.push_back(next);
    std::ranges::sort(loop.targets);
    loop.has_other_exits |= loop.targets.size() > loop.exits.size();

    for (const NodeId phi : graph.blocks[header].parameters)
        if (program.live[phi] && !reads_data[phi]) loop.counters.push_back(phi);
    for (const LoopTest& test : loop.tests) {
        if (reads_data[test.stays.node]) break;
        for (const NodeId id : ir::backward_slice(graph, program.flow, test.stays.node))
            if (graph[id].op == Op::uniform && std::ranges::count(loop.uniforms, id) == 0) loop.uniforms.push_back(id);
    }
    return loop;
}

}  // namespace

Loops::Loops(const Program& program) {
    const auto is_data = [&](NodeId id) {
        const Op op = program.graph[id].op;
        return !ir::is_arithmetic(op) && op != Op::constant && op != Op::uniform && op != Op::phi;
    };
    for (BlockId header = 0; header < program.flow.size(); ++header) {
        if (!program.flow.is_header(header)) continue;
        if (reads_data.empty()) reads_data = ir::computed_from(program.graph, program.flow, is_data);
        by_header[header] = describe(program, header, reads_data);
    }
}

}  // namespace drawcost::shader
