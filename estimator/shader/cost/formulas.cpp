#include "estimator/shader/cost/formulas.h"

#include <algorithm>
#include <set>

#include "estimator/shader/cost/control.h"
#include "estimator/shader/ir/trip_range.h"

namespace drawcost::shader {
namespace {

constexpr std::size_t most_variables = 3;
constexpr std::size_t most_terms = 32;

using Point = std::array<double, most_variables>;

bool is_linear(const ir::Graph& graph, NodeId id) {
    switch (graph[id].op) {
        case Op::fmul:
        case Op::imul:
        case Op::shift_left: return graph.is_constant(graph.operand(id, 1));
        case Op::constant:
        case Op::uniform:
        case Op::fadd:
        case Op::iadd:
        case Op::isub:
        case Op::fneg:
        case Op::floor:
        case Op::ceil:
        case Op::trunc:
        case Op::round:
        case Op::resize:
        case Op::float_to_int:
        case Op::float_to_uint:
        case Op::int_to_float:
        case Op::uint_to_float: return true;
        default: return false;
    }
}

/// For a loop that one uniform counts. Its test is linear, but for rounding, which a few values rule out.
std::optional<SymbolicTrips::Line> fit_line(const Program& program, const Loops& loops, BlockId header) {
    const ir::Graph& graph = program.graph;
    const LoopInfo& loop = loops.by_header.at(header);
    if (loop.uniforms.size() != 1 || (loop.tests.size() > 1 && !loops.reads_data[loop.tests[1].stays.node]))
        return std::nullopt;
    const ir::Condition stays = loop.tests[0].stays;
    for (const NodeId id : ir::backward_slice(graph, program.flow, stays.node))
        if (id != stays.node && !is_linear(graph, id) && (graph[id].op != Op::phi || graph[id].block != header))
            return std::nullopt;
    double value = 0;
    ir::RangeAnalysis analysis(graph, program.flow, [&](NodeId id) {
        return id == loop.uniforms[0] ? input_range(program, id, value) : std::nullopt;
    });
    SymbolicTrips::Line line;
    for (const double next : {0, 1, 2, 3, 257}) {
        constexpr double enough = 1 << 16;
        value = next;
        analysis.forget();
        const ir::Range trips = ir::trip_range(analysis, header, stays, enough);
        if (value == 0) line.at_zero = trips.most;
        if (value == 1) line.slope = trips.most - line.at_zero;
        if (!trips.is_exact() || trips.most != line.at_zero + line.slope * value || line.slope <= 0)
            return std::nullopt;
    }
    return line;
}

/// Whether any branch follows a variable or a counter of its loops, other than the tests that `trips` stands for.
bool steers_other_branches(const Program& program, const Loops& loops, const SymbolicTrips& trips,
                           std::span<const NodeId> uniforms) {
    std::set<NodeId> sources;
    for (const auto& [header, line] : trips.by_header)
        sources.insert(loops.by_header.at(header).counters.begin(), loops.by_header.at(header).counters.end());
    sources.insert(uniforms.begin(), uniforms.end());
    const ir::Flags follows = ir::computed_from(program.graph, program.flow, [&](NodeId id) {
        return (program.graph[id].op == Op::phi || program.graph[id].op == Op::uniform) && sources.contains(id);
    });
    for (BlockId block = 0; block < program.flow.size(); ++block) {
        const ir::Block& code = program.graph.blocks[block];
        if (!code.branches() || !follows[code.condition]) continue;
        const auto own = trips.by_header.find(program.flow[block].loop);
        if (own == trips.by_header.end()) return true;
        const LoopInfo& loop = loops.by_header.at(own->first);
        if (std::ranges::count(loop.exits, block) == 0) return true;
        const auto tests =
            std::ranges::count_if(loop.tests, [&](const LoopTest& test) { return follows[test.stays.node].is_set; });
        if (uniforms[own->second.variable] != none && tests > 1) return true;
    }
    return false;
}

/// Whether one count cannot stand for a loop's trips, or "trips" for all the loops that it names.
bool has_unlike_trips(const SymbolicTrips& trips, std::span<const NodeId> uniforms, const FlowPlan& plan) {
    std::set<double> counts;
    for (const LoopRun& run : plan.loops) {
        const auto line = trips.by_header.find(run.header);
        if (line == trips.by_header.end()) continue;
        if (run.trips.size() > 1) return true;
        if (uniforms[line->second.variable] == none) counts.insert(run.trips[0].count);
    }
    return counts.size() > 1;
}

void find_degrees(const ir::Flow& flow, SymbolicTrips& trips) {
    for (const auto& [header, line] : trips.by_header) {
        int degree = 0;
        for (BlockId loop = header; loop != none; loop = flow[loop].outer_loop)
            if (trips.by_header.contains(loop) && trips.by_header.at(loop).variable == line.variable) ++degree;
        trips.variables[line.variable].degree = std::max(trips.variables[line.variable].degree, degree);
    }
}

/// Turns the values of a polynomial at 0, 1, 2 and so on into its coefficients.
std::vector<double> interpolate(std::vector<double> values) {
    std::vector<double> coefficients(values.size());
    for (std::size_t order = 1; order < values.size(); ++order)
        for (std::size_t i = values.size() - 1; i >= order; --i)
            values[i] = (values[i] - values[i - 1]) / static_cast<double>(order);
    // Newton's form, multiplied out from the inside.
    for (std::size_t order = values.size(); order-- > 0;)
        for (std::size_t i = values.size(); i-- > 0;)
            coefficients[i] =
                (i == 0 ? values[order] : coefficients[i - 1]) - static_cast<double>(order) * coefficients[i];
    return coefficients;
}

/// Prices the longest path on a grid that fixes a polynomial, and at far corners that test it. The path's cost is
/// convex in each loop's trips, so a change of way between the two cannot go unseen.
class Fitter {
public:
    Fitter(const SymbolicTrips& trips, const FlowPlan& plan, const PriceLoops& price) : variables_(trips.variables) {
        constexpr double far = 100'000;
        std::vector<Point> corners{{}};
        for (std::size_t axis = 0; axis < variables_.size(); ++axis) {
            const std::size_t size = grid_.size();
            for (int value = 1; value <= variables_[axis].degree; ++value)
                for (std::size_t i = 0; i < size; ++i) grid_.emplace_back(grid_[i]).at(axis) = value;
            for (std::size_t i = corners.size(); i-- > 0;) corners.emplace_back(corners[i]).at(axis) = far;
        }
        points_ = grid_;
        points_.insert(points_.end(), corners.begin() + 1, corners.end());
        std::vector<LoopRun> loops = plan.loops;
        for (const Point& point : points_) {
            for (LoopRun& loop : loops)
                if (const auto line = trips.by_header.find(loop.header); line != trips.by_header.end())
                    loop.trips[0].count = line->second.at_zero + line->second.slope * point.at(line->second.variable);
            costs_.push_back(price(loops));
        }
    }

    template <class Figure>
    [[nodiscard]] Formula fit(Figure figure) const {
        std::vector<double> factors(grid_.size());
        for (std::size_t i = 0; i < factors.size(); ++i) factors[i] = figure(costs_[i]);
        for (std::size_t axis = 0, stride = 1; axis < variables_.size(); ++axis) {
            std::vector<double> values(static_cast<std::size_t>(variables_[axis].degree) + 1);
            for (std::size_t first = 0; first < grid_.size(); ++first) {
                if (grid_[first].at(axis) != 0) continue;
                for (std::size_t i = 0; i < values.size(); ++i) values[i] = factors[first + i * stride];
                values = interpolate(values);
                for (std::size_t i = 0; i < values.size(); ++i) factors[first + i * stride] = values[i];
            }
            stride *= values.size();
        }
        for (double& factor : factors)
            if (std::abs(factor) < 1e-9) factor = 0;
        for (std::size_t i = grid_.size(); i < points_.size(); ++i)
            if (std::abs(value_at(points_[i], factors) - figure(costs_[i])) > 1e-8 * figure(costs_[i])) return {};
        return terms_of(factors);
    }

private:
    [[nodiscard]] double value_at(const Point& point, std::span<const double> factors) const {
        double sum = 0;
        for (std::size_t i = 0; i < grid_.size(); ++i) {
            double term = factors[i];
            for (std::size_t axis = 0; axis < variables_.size(); ++axis)
                term *= std::pow(point.at(axis), grid_[i].at(axis));
            sum += term;
        }
        return sum;
    }

    [[nodiscard]] Formula terms_of(std::span<const double> factors) const {
        Formula terms;
        for (std::size_t i = 0; i < grid_.size(); ++i) {
            if (factors[i] == 0) continue;
            std::vector<std::string>& names = terms.emplace_back(factors[i]).variables;
            for (std::size_t axis = 0; axis < variables_.size(); ++axis)
                names.insert(names.end(), static_cast<std::size_t>(grid_[i].at(axis)), variables_[axis].name);
        }
        return terms.empty() || terms.back().variables.empty() ? Formula{} : terms;
    }

    std::span<const SymbolicTrips::Variable> variables_;
    std::vector<Point> grid_{{}};  ///< A point's coordinates are also the powers of one term.
    std::vector<Point> points_;    ///< The grid, and then the corners.
    std::vector<PathCost> costs_;
};

}  // namespace

std::optional<SymbolicTrips> find_symbolic_trips(const Program& program, const Loops& loops, const FlowPlan& plan,
                                                 std::span<const SourceLoop> open) {
    constexpr std::size_t most_loops = 64;
    SymbolicTrips trips;
    std::vector<NodeId> uniforms;  // By variable; none for "trips".
    for (std::size_t index = 0; index < open.size(); ++index) {
        for (const BlockId header : open[index].headers) {
            const std::optional<SymbolicTrips::Line> line = fit_line(program, loops, header);
            if (!line && std::exchange(trips.counted_loop, index).value_or(index) != index) return std::nullopt;
            const NodeId uniform = line ? loops.by_header.at(header).uniforms[0] : none;
            const auto variable = static_cast<std::size_t>(std::ranges::find(uniforms, uniform) - uniforms.begin());
            if (variable == most_variables || trips.by_header.size() == most_loops) return std::nullopt;
            if (variable == uniforms.size()) {
                uniforms.push_back(uniform);
                trips.variables.push_back({line ? uniform_name(program, uniform) : "trips"});
            }
            (trips.by_header[header] = line.value_or(SymbolicTrips::Line{})).variable = variable;
        }
    }
    find_degrees(program.flow, trips);
    std::size_t terms = 1;
    std::set<std::string_view> names;
    for (const auto& [name, degree] : trips.variables) {
        terms *= static_cast<std::size_t>(degree) + 1;
        if (!names.insert(name).second) return std::nullopt;
    }
    if (terms == 1 || terms > most_terms || has_unlike_trips(trips, uniforms, plan) ||
        steers_other_branches(program, loops, trips, uniforms))
        return std::nullopt;
    return trips;
}

PathFormulas fit_formulas(const SymbolicTrips& trips, const FlowPlan& plan, const PriceLoops& price) {
    const Fitter fitter(trips, plan, price);
    PathFormulas formulas{.samples = fitter.fit([](const PathCost& cost) { return cost.texture_samples; })};
    for (const Unit unit : all_units)
        formulas.cycles.at(static_cast<std::size_t>(unit)) =
            fitter.fit([&](const PathCost& cost) { return cost.cycles[unit].value; });
    return formulas;
}

}  // namespace drawcost::shader
