#include <cmath>

#include "tools/report/json.h"
#include "tools/report/shader_report.h"

namespace drawcost {
namespace {

/// Sums of sixty-fourths and thirds pick up noise in their last digits.
double tidy(double value) { return std::round(value * 1e9) / 1e9; }

Json units_json(const UnitCycles& cycles) {
    Json units;
    for (const Unit unit : all_units) units[std::string(name_of(unit))] = tidy(cycles[unit].value);
    return units;
}

Json place_json(const SourceLocation& where) { return {{"file", where.file}, {"line", where.line}}; }

template <class Describe>
Json by_path(const PartCost& part, Describe describe) {
    return {{"total", describe(part.total)},
            {"shortest", describe(part.shortest)},
            {"longest", describe(part.longest)},
            {"divergent_warp", describe(part.warp)},
            {"expected", describe(part.expected)}};
}

Json loop_json(const OpenLoop& loop) {
    Json entry = place_json(loop.where);
    entry["bound_by"] = loop.bound_by;
    entry["trips"] = loop.trips;
    entry["assumed"] = loop.assumed;
    entry["cycles_outside"] = units_json(loop.outside);
    entry["cycles_per_trip"] = units_json(loop.per_trip);
    entry["samples_per_trip"] = loop.samples_per_trip;
    Json& formulas = entry["formulas"] = Json::array();
    for (const Unit unit : all_units)
        if (const std::string formula = loop_formula(loop, unit); !formula.empty()) formulas.push_back(formula);
    if (loop.samples_per_trip > 0) formulas.push_back(sample_formula(loop));
    return entry;
}

Json part_json(const ShaderCost& cost, const PartCost& part) {
    const auto cycles = [&](const PathCost& path) {
        Json units = units_json(path.cycles);
        for (std::size_t i = 0; i < path.pipes.size(); ++i) units[cost.pipe_names[i]] = tidy(path.pipes[i].value);
        return units;
    };
    const auto instructions = [](const PathCost& path) {
        return Json{{"arithmetic", tidy(path.arithmetic_instructions)}, {"all", tidy(path.all_instructions)}};
    };
    Json entry{{"gpu", cost.gpu},
               {"part", name_of(part.part)},
               {"registers", part.registers},
               {"occupancy", part.occupancy},
               {"bound", name_of(part.longest.cycles.busiest())},
               {"cycles", by_path(part, cycles)},
               {"instructions", by_path(part, instructions)},
               {"texture_samples", by_path(part, [](const PathCost& path) { return path.texture_samples; })},
               {"spilled_bytes", part.spilled.value},
               {"share_16_bit", tidy(part.share_16_bit)},
               {"hoisted_instructions", part.hoisted_instructions},
               {"loops", Json::array()},
               {"branches", Json::array()}};
    for (const OpenLoop& loop : part.open_loops) entry["loops"].push_back(loop_json(loop));
    for (const BranchCost& branch : part.branches) {
        Json& item = entry["branches"].emplace_back(place_json(branch.where));
        item["divergent"] = branch.divergent;
        item["cheaper_side"] = tidy(branch.cheaper_side.value);
        item["dearer_side"] = tidy(branch.dearer_side.value);
    }
    for (const LineCost& line : part.lines) {
        Json& item = entry["lines"].emplace_back(place_json(line.where));
        item["cycles"] = units_json(line.own);
        item["called"] = units_json(line.called);
    }
    return entry;
}

Json interface_json(const std::vector<InterfaceUse>& uses) {
    Json list = Json::array();
    for (const InterfaceUse& use : uses)
        list.push_back({{"name", use.name},
                        {"location", use.location},
                        {"components", use.components},
                        {"bytes", use.bytes.value}});
    return list;
}

Json traits_json(const ShaderTraits& traits, Stage stage) {
    Json entry{{"discards", traits.discards},
               {"writes_depth", traits.writes_depth},
               {"side_effects", traits.has_side_effects},
               {"reads_color_buffer", traits.reads_color_buffer},
               {"late_depth_test", stage == Stage::fragment && traits.late_depth_test()},
               {"late_depth_update", stage == Stage::fragment && traits.late_depth_update()},
               {"inputs", interface_json(traits.inputs)},
               {"outputs", interface_json(traits.outputs)}};
    if (stage == Stage::compute) {
        entry["workgroup_size"] = traits.workgroup_size;
        entry["shared_bytes"] = traits.shared_memory.value;
    }
    return entry;
}

Json shader_json(const PricedShaderFile& file, const ShaderModule& module, const std::vector<ShaderCost>& costs) {
    Json entry{{"file", file.path},
               {"stage", name_of(module.stage)},
               {"entry_point", module.entry_point},
               {"dialect", file.file.dialect},
               {"api", name_of(module.api)},
               {"traits", traits_json(costs.front().traits, module.stage)},
               {"keywords", module.keywords},
               {"costs", Json::array()}};
    if (!module.pass.empty()) entry["pass"] = module.pass;
    if (!file.tiers.empty()) entry["tiers"] = file.tiers;
    if (const std::optional<RenderState>& state = module.render_state)
        entry["render_state"] = {{"blend", state->blend},
                                 {"cull", state->cull},
                                 {"depth_test", state->depth_test},
                                 {"depth_write", state->depth_write}};
    std::vector<Assumption> assumptions;
    for (const ShaderCost& cost : costs) {
        for (const PartCost& part : cost.parts) entry["costs"].push_back(part_json(cost, part));
        for (const Assumption& assumption : cost.assumptions) note_once(assumptions, assumption);
    }
    entry["assumptions"] = assumptions_json(assumptions);
    return entry;
}

Json range_json(const PricedShaderFile& file, const VariantRange& range) {
    const auto variant = [&](const VariantCost& cost) {
        return Json{{"keywords", file.file.modules[cost.module].keywords},
                    {"cycles", units_json(cost.cycles)},
                    {"registers", cost.registers}};
    };
    Json entry{{"gpu", range.gpu},
               {"cheapest", variant(range.cheapest)},
               {"median", variant(range.median)},
               {"dearest", variant(range.dearest)},
               {"keywords", Json::array()}};
    for (const KeywordEffect& effect : range.keywords)
        entry["keywords"].push_back({{"keyword", effect.keyword},
                                     {"instead_of", effect.instead_of},
                                     {"pairs", effect.pairs},
                                     {"mean_cycles", units_json(effect.mean)},
                                     {"least_cycles", tidy(effect.least.value)},
                                     {"most_cycles", tidy(effect.most.value)},
                                     {"most_registers", effect.most_registers},
                                     {"adds_discard", effect.adds_discard}});
    return entry;
}

Json variants_json(const PricedShaderFile& file, const VariantGroup& group) {
    const ShaderModule& first = file.file.modules[group.modules.front()];
    Json entry{{"file", file.path},
               {"stage", name_of(first.stage)},
               {"entry_point", first.entry_point},
               {"count", group.modules.size()},
               {"distinct", group.distinct_programs}};
    if (!first.pass.empty()) entry["pass"] = first.pass;
    if (!file.tiers.empty()) entry["tiers"] = file.tiers;
    for (const VariantRange& range : group.ranges) entry["gpus"].push_back(range_json(file, range));
    return entry;
}

}  // namespace

void write_shaders_json(std::ostream& stream, std::span<const PricedShaderFile> files) {
    Json body{{"shaders", Json::array()}, {"variants", Json::array()}, {"skipped", Json::array()}};
    for (const PricedShaderFile& file : files) {
        if (file.error)
            body["shaders"].push_back(error_json(file.path, *file.error));
        else if (file.file.include_only)
            body["skipped"].push_back({{"file", file.path}, {"reason", "include-only"}});
        for (std::size_t i = 0; i < file.costs.size(); ++i)
            body["shaders"].push_back(shader_json(file, file.file.modules[i], file.costs[i]));
        for (const VariantGroup& group : compare_variants(file))
            if (!group.ranges.empty()) body["variants"].push_back(variants_json(file, group));
    }
    write_json(stream, std::move(body));
}

}  // namespace drawcost
