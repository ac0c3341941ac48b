#include "estimator/shader/cost/control.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

namespace drawcost::shader {
namespace {

/// By header, the widest of a loop's estimates over the trips of the loops around it.
std::map<BlockId, TripEstimate> widest_estimates(const FlowPlan& plan) {
    std::map<BlockId, TripEstimate> estimates;
    for_each_step(plan, [&](const Region::Step& step) {
        if (step.loop == none) return;
        const TripEstimate& one = plan.loops[step.loop].estimate;
        TripEstimate& all = estimates.try_emplace(step.block, one).first->second;
        all.proven = hull(all.proven, one.proven);
        all.likely = std::max(all.likely, one.likely);
        all.basis = std::max(all.basis, one.basis);
    });
    return estimates;
}

std::string describe_trips(const OpenLoop& loop, const TripEstimate& estimate, const std::string& unknown_uniform) {
    if (estimate.basis == TripBasis::exact)
        return fmt::format("this loop makes {}{} trips with the given {}", estimate.proven.is_exact() ? "" : "up to ",
                           loop.trips, loop.bound_by);
    std::string text =
        unknown_uniform.empty() ? "this loop's end depends on data" : "this loop is bounded by " + loop.bound_by;
    text += fmt::format("; {} trips are assumed", loop.trips);
    if (estimate.basis == TripBasis::defaults) text += ", from the default";
    if (loop.most_trips)
        text += *loop.most_trips == loop.trips
                    ? ", the most that it can make"
                    : fmt::format(", and its limit of {} on the longest path", *loop.most_trips);
    if (!unknown_uniform.empty()) text += fmt::format(" (set them with --assume {}=N)", unknown_uniform);
    return text;
}

void add_open_loops(const Program& program, const Loops& loops, const UniformValues& uniforms, Control& control) {
    std::map<std::tuple<std::string, int, int, std::string>, std::size_t> indices;
    for (const auto& [header, estimate] : widest_estimates(control.longest)) {
        const std::vector<NodeId>& bounds = loops.by_header.at(header).uniforms;
        if (estimate.basis == TripBasis::exact && bounds.empty()) continue;
        OpenLoop loop{.where = program.declarations.locate(program.graph.blocks[header].loop_site),
                      .trips = estimate.likely,
                      .assumed = estimate.basis > TripBasis::limit};
        if (std::isfinite(estimate.proven.most)) loop.most_trips = estimate.proven.most;
        std::string unknown;
        for (const NodeId uniform : bounds) {
            loop.bound_by += (loop.bound_by.empty() ? "" : ", ") + uniform_name(program, uniform);
            if (unknown.empty() && !uniforms.given_for(program, uniform)) unknown = uniform_name(program, uniform);
        }
        note_once(control.assumptions, {"loop-trips", describe_trips(loop, estimate, unknown), loop.where});
        const auto [index, is_new] = indices.try_emplace(
            {loop.where.file, loop.where.line, program.flow[header].loop_depth, loop.bound_by}, indices.size());
        if (is_new) control.open_loops.push_back({std::move(loop)});
        control.open_loops[index->second].headers.push_back(header);
    }
}

/// The loops whose exits differ in the work that follows them, as plain breaks do not.
std::set<BlockId> loops_with_unlike_exits(const Program& program, const Loops& loops) {
    std::set<BlockId> headers;
    if (loops.by_header.empty()) return headers;
    ir::Flags has_work(program.flow.size());
    for (NodeId id = 0; id < program.graph.size(); ++id)
        if (program.live[id]) has_work[program.place[id]] = true;
    for (const auto& [header, loop] : loops.by_header) {
        const std::vector<ir::Block>& blocks = program.graph.blocks;
        for (const BlockId target : loop.targets)
            if (has_work[target] || blocks[target].successors != blocks[loop.targets[0]].successors)
                headers.insert(header);
    }
    return headers;
}

void note_branch_odds(const Program& program, const Loops& loops, Control& control) {
    constexpr std::size_t most_listed = 16;
    const std::set<BlockId> unlike = loops_with_unlike_exits(program, loops);
    std::set<ir::SiteId> sites;
    for_each_step(control.expected(), [&](const Region::Step& step) {
        if (step.next.size() < 2) return;
        const ir::Block& block = program.graph.blocks[step.block];
        if (step.loop == none || unlike.contains(step.block))
            sites.insert(step.loop == none ? block.site : block.loop_site);
    });
    std::set<std::pair<std::string, int>> places;
    for (const ir::SiteId site : sites) {
        SourceLocation where = program.declarations.locate(site);
        places.emplace(std::move(where.file), where.line);
    }
    for (std::size_t listed = 0; const auto& [file, line] : places) {
        const bool is_last = ++listed == most_listed && places.size() > most_listed;
        const std::string subject =
            is_last ? fmt::format("this branch, and of {} later ones,", places.size() - listed) : "a branch";
        control.assumptions.push_back(
            {"branch-odds", fmt::format("each way out of {} is expected equally often", subject), {file, line}});
        if (is_last) break;
    }
}

void note_defaults(const std::map<std::string, double>& read, std::vector<Assumption>& assumptions) {
    constexpr std::size_t most_listed = 8;
    if (read.empty()) return;
    std::string list;
    for (std::size_t listed = 0; const auto& [name, value] : read)
        if (listed++ < most_listed) list += fmt::format("{}{} = {:g}", list.empty() ? "" : ", ", name, value);
    if (read.size() > most_listed) list += fmt::format(" and {} more", read.size() - most_listed);
    assumptions.push_back({"uniform-default", "the expected path takes uniforms at their defaults: " + list});
}

}  // namespace

Control resolve_control(const Program& program, const UniformValues& uniforms) {
    Control control;
    if (program.flow.size() == 1) return control;
    const Loops loops(program);
    control.longest = plan_flow(program, loops, uniforms, Trips::most);
    add_open_loops(program, loops, uniforms, control);

    const auto any_loop = [&](auto test) {
        return std::ranges::any_of(control.longest.loops, test, &LoopRun::estimate);
    };
    if (any_loop([](const TripEstimate& loop) { return loop.basis != TripBasis::exact; }))
        control.own_shortest = plan_flow(program, loops, uniforms, Trips::fewest);
    const auto has_default = [](const ir::Resource& resource) { return !resource.defaults.empty(); };
    if (!uniforms.defaults.empty() || std::ranges::any_of(program.declarations.resources, has_default) ||
        any_loop(
            [](const TripEstimate& loop) { return std::isfinite(loop.proven.most) && loop.likely < loop.proven.most; }))
        control.own_expected = plan_flow(program, loops, uniforms, Trips::likely);

    note_defaults(control.expected().defaults_read, control.assumptions);
    note_branch_odds(program, loops, control);
    control.symbolic_trips = find_symbolic_trips(program, loops, control.longest, control.open_loops);
    return control;
}

}  // namespace drawcost::shader
