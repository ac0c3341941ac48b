#include <cmath>

#include "tools/report/output/json_output.h"
#include "tools/report/shader/shader_report.h"

namespace drawcost::inline writers {
namespace {

/// Sums of sixty-fourths and thirds pick up noise in their last digits.
double tidy(double value) { return std::round(value * 1e9) / 1e9; }

void add_units(JsonWriter& out, const UnitCycles& cycles) {
    for (const Unit unit : all_units) out.member(name_of(unit), tidy(cycles[unit].value));
}

void put_units(JsonWriter& out, std::string_view key, const UnitCycles& cycles) {
    out.member(key, [&] { add_units(out, cycles); });
}

void add_place(JsonWriter& out, const SourceLocation& where) {
    out.member("file", where.file);
    out.member("line", where.line);
}

template <class Describe>
void put_by_path(JsonWriter& out, std::string_view key, const PartCost& part, Describe describe) {
    out.member(key, [&] {
        out.member("total", describe(part.total));
        out.member("shortest", describe(part.shortest));
        out.member("longest", describe(part.longest));
        out.member("divergent_warp", describe(part.warp));
        out.member("expected", describe(part.expected));
    });
}

void add_loop(JsonWriter& out, const OpenLoop& loop) {
    add_place(out, loop.where);
    out.member("bound_by", loop.bound_by);
    out.member("trips", loop.trips);
    if (loop.most_trips) out.member("most_trips", *loop.most_trips);
    out.member("assumed", loop.assumed);
    put_units(out, "cycles_outside", loop.outside);
    put_units(out, "cycles_per_trip", loop.per_trip);
    out.member("samples_per_trip", loop.samples_per_trip);
    out.member("formulas", loop_formulas(loop));
}

void add_branch(JsonWriter& out, const BranchCost& branch) {
    add_place(out, branch.where);
    out.member("divergent", branch.divergent);
    out.member("cheaper_side", tidy(branch.cheaper_side.value));
    out.member("dearer_side", tidy(branch.dearer_side.value));
}

void add_line(JsonWriter& out, const LineCost& line) {
    add_place(out, line.where);
    put_units(out, "cycles", line.own);
    put_units(out, "called", line.called);
}

void add_part(JsonWriter& out, const ShaderCost& cost, const PartCost& part) {
    out.member("gpu", cost.gpu);
    out.member("part", name_of(part.part));
    out.member("registers", part.registers);
    out.member("occupancy", part.occupancy);
    out.member("bound", name_of(part.longest.cycles.busiest()));
    put_by_path(out, "cycles", part, [&](const PathCost& path) {
        return [&] {
            add_units(out, path.cycles);
            for (std::size_t i = 0; i < path.pipes.size(); ++i)
                out.member(cost.pipe_names[i], tidy(path.pipes[i].value));
        };
    });
    put_by_path(out, "instructions", part, [&](const PathCost& path) {
        return [&] {
            out.member("arithmetic", tidy(path.arithmetic_instructions));
            out.member("all", tidy(path.all_instructions));
        };
    });
    put_by_path(out, "texture_samples", part, [](const PathCost& path) { return path.texture_samples; });
    out.member("spilled_bytes", part.spilled.value);
    out.member("share_16_bit", tidy(part.share_16_bit));
    out.member("hoisted_instructions", part.hoisted_instructions);
    out.each("loops", part.open_loops, add_loop);
    out.each("branches", part.branches, add_branch);
    if (!part.lines.empty()) out.each("lines", part.lines, add_line);
}

void add_interface(JsonWriter& out, const InterfaceUse& use) {
    out.member("name", use.name);
    out.member("location", use.location);
    out.member("components", use.components);
    out.member("bytes", use.bytes.value);
}

void add_traits(JsonWriter& out, const ShaderTraits& traits, Stage stage) {
    out.member("discards", traits.discards);
    out.member("writes_depth", traits.writes_depth);
    out.member("side_effects", traits.has_side_effects);
    out.member("reads_color_buffer", traits.reads_color_buffer);
    out.member("late_depth_test", stage == Stage::fragment && traits.late_depth_test());
    out.member("late_depth_update", stage == Stage::fragment && traits.late_depth_update());
    out.each("inputs", traits.inputs, add_interface);
    out.each("outputs", traits.outputs, add_interface);
    if (stage != Stage::compute) return;
    out.member("workgroup_size", traits.workgroup_size);
    out.member("shared_bytes", traits.shared_memory.value);
}

void add_pass_and_tiers(JsonWriter& out, const PricedShaderFile& file, const ShaderModule& module) {
    if (!module.pass.empty()) out.member("pass", module.pass);
    if (!file.tiers.empty()) out.member("tiers", file.tiers);
}

void add_shader(JsonWriter& out, const PricedShaderFile& file, const ShaderModule& module,
                std::span<const ShaderCost> costs) {
    out.member("file", file.path);
    out.member("stage", name_of(module.stage));
    out.member("entry_point", module.entry_point);
    out.member("dialect", file.file.dialect);
    out.member("api", name_of(module.api));
    out.member("traits", [&] { add_traits(out, costs.front().traits, module.stage); });
    out.member("keywords", module.keywords);
    std::vector<std::pair<const ShaderCost*, const PartCost*>> parts;
    for (const ShaderCost& cost : costs)
        for (const PartCost& part : cost.parts) parts.emplace_back(&cost, &part);
    out.each("costs", parts, [](JsonWriter& item, const auto& part) { add_part(item, *part.first, *part.second); });
    add_pass_and_tiers(out, file, module);
    if (const std::optional<RenderState>& state = module.render_state)
        out.member("render_state", [&] {
            out.member("blend", state->blend);
            out.member("cull", state->cull);
            out.member("depth_test", state->depth_test);
            out.member("depth_write", state->depth_write);
        });
    std::vector<Assumption> assumptions;
    for (const ShaderCost& cost : costs)
        for (const Assumption& assumption : cost.assumptions) note_once(assumptions, assumption);
    out.members({{"assumptions", assumptions_json(assumptions)}});
}

void add_effect(JsonWriter& out, const KeywordEffect& effect) {
    out.member("keyword", effect.keyword);
    out.member("instead_of", effect.instead_of);
    out.member("pairs", effect.pairs);
    put_units(out, "mean_cycles", effect.mean);
    out.member("least_cycles", tidy(effect.least.value));
    out.member("most_cycles", tidy(effect.most.value));
    out.member("most_registers", effect.most_registers);
    out.member("adds_discard", effect.adds_discard);
}

void add_range(JsonWriter& out, const PricedShaderFile& file, const VariantRange& range) {
    const auto put_variant = [&](std::string_view key, const VariantCost& cost) {
        out.member(key, [&] {
            out.member("keywords", file.file.modules[cost.module].keywords);
            put_units(out, "cycles", cost.cycles);
            out.member("registers", cost.registers);
        });
    };
    out.member("gpu", range.gpu);
    put_variant("cheapest", range.cheapest);
    put_variant("median", range.median);
    put_variant("dearest", range.dearest);
    out.each("keywords", range.keywords, add_effect);
}

void add_variants(JsonWriter& out, const PricedShaderFile& file, const VariantGroup& group) {
    const ShaderModule& first = file.file.modules[group.modules.front()];
    out.member("file", file.path);
    out.member("stage", name_of(first.stage));
    out.member("entry_point", first.entry_point);
    out.member("count", group.modules.size());
    out.member("distinct", group.distinct_programs);
    add_pass_and_tiers(out, file, first);
    out.each("gpus", group.ranges, [&](JsonWriter& item, const VariantRange& range) { add_range(item, file, range); });
}

}  // namespace

void write_shaders_json(std::ostream& stream, std::span<const PricedShaderFile> files) {
    std::vector<std::pair<const PricedShaderFile*, std::size_t>> shaders;
    std::vector<std::pair<const PricedShaderFile*, VariantGroup>> variants;
    Json skipped = Json::array();
    for (const PricedShaderFile& file : files) {
        if (file.error)
            shaders.emplace_back(&file, 0);
        else if (file.file.include_only)
            skipped.push_back({{"file", file.path}, {"reason", "include-only"}});
        for (std::size_t i = 0; i < file.costs.size(); ++i) shaders.emplace_back(&file, i);
        if (file.costs.size() < 2) continue;
        for (VariantGroup& group : compare_variants(file))
            if (!group.ranges.empty()) variants.emplace_back(&file, std::move(group));
    }
    const auto add_entry = [&](std::size_t index, JsonWriter& out) {
        const auto [file, module] = shaders[index];
        if (file->error)
            out.members(error_json(file->path, *file->error));
        else
            add_shader(out, *file, file->file.modules[module], file->costs[module]);
    };
    const auto weight = [&](std::size_t index) {
        const auto [file, module] = shaders[index];
        return file->error ? 0 : 2 * file->costs[module].size();
    };
    write_document(stream, [&](JsonWriter& out) {
        out.objects("shaders", shaders.size(), add_entry, weight);
        out.each("variants", variants,
                 [](JsonWriter& item, const auto& group) { add_variants(item, *group.first, group.second); });
        out.members({{"skipped", skipped}});
    });
}

}  // namespace drawcost::inline writers
