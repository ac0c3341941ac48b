#include <algorithm>

#include "jobs/check/asset/check_asset.h"
#include "jobs/price/shader_job.h"
#include "rules/facts/shader_facts.h"

namespace drawcost::inline jobs {
namespace {

/// Where the shader's own file spends most, counting what its lines call.
int dearest_line(const ShaderFacts& shader) {
    const PartCost& part = shader.dearest_part();
    int line = 0;
    Cycles most;
    for (const LineCost& cost : part.lines) {
        if (cost.where.file != shader.module.file || cost.own.bound() + cost.called.bound() <= most) continue;
        most = cost.own.bound() + cost.called.bound();
        line = cost.where.line;
    }
    return line;
}

void judge_module(const ShaderFacts& shader, bool alone, const TierSettings& tier, const Device& device,
                  AssetCheck& check) {
    const ShaderModule& module = shader.module;
    const std::string subject = program_name(module);
    const std::string item = variant_name(module);
    check.judge.run(&Rule::shader, shader, tier, device,
                    {subject, alone ? "" : item, dearest_line(shader), module.has_engine_code});

    UnitCycles units;
    double samples = 0;
    std::ptrdiff_t unbounded_loops = 0;
    for (const PartCost& part : shader.cost.parts) {
        for (const Unit unit : all_units) units[unit] += part.expected.cycles[unit];
        samples += part.expected.texture_samples;
        unbounded_loops += std::ranges::count_if(part.open_loops,
                                                 [](const OpenLoop& loop) { return loop.assumed && !loop.most_trips; });
    }
    const PartCost& dearest = shader.dearest_part();
    const Target target = tier.on(device);
    const Cycles longest = std::max(shader.cycles(), shader.cycles(&PartCost::longest));
    check.add_costs(item, target, name_of(units.busiest()),
                    {{Measure::cycles, shader.cycles().value, shader_budget(shader, target).value},
                     {Measure::arithmetic, units[Unit::arithmetic].value},
                     {Measure::load_store, units[Unit::load_store].value},
                     {Measure::varying, units[Unit::varying].value},
                     {Measure::texture, units[Unit::texture].value},
                     {Measure::registers, static_cast<double>(dearest.registers)},
                     {Measure::occupancy, dearest.occupancy},
                     {Measure::texture_samples, samples},
                     {Measure::longest_cycles, longest.value},
                     {Measure::unbounded_loops, static_cast<double>(unbounded_loops)}});
    check.assume(shader.cost.assumptions);
    if (shader.in_frame && module.stage != Stage::compute && longest > shader.budget(target))
        note_once(check.report.assumptions, {std::string(budgeted_in_frame),
                                             "over budget outside a frame, so the frames that name it decide",
                                             {check.report.file}});
}

/// A bundle holds many shaders, and each variant takes memory and time to load.
void count_variants(const ShaderFile& file, const Target& target, AssetCheck& check) {
    constexpr std::string_view key = "shader=";
    std::map<std::string, double> counts;
    for (const ShaderModule& module : file.modules)
        if (const auto hints = module.hints.find(""); module.stage == Stage::vertex && hints != module.hints.end())
            for (const std::string& hint : hints->second)
                if (hint.starts_with(key)) ++counts[hint.substr(key.size())];
    for (const auto& [name, count] : counts)
        check.add_costs(fmt::format("shader '{}'", name), target, "", {{Measure::variants, count}});
}

/// Tiers that compile alike share one compilation and one graph.
struct TierGroup {
    ShaderJob job;
    std::vector<const TierSettings*> tiers;
};

void check_together(const TierGroup& group, AssetCheck& check) {
    const auto& [job, tiers] = group;
    std::vector<const Gpu*> gpus;
    for (const TierSettings* tier : tiers)
        for (const Device* device : tier->tier->devices) gpus.push_back(device->gpu);
    const PricedShaderFile priced = std::move(price_shader_files({check.report.file}, gpus, job, check.files).front());
    if (priced.error) throw InputError(*priced.error);
    const ShaderFile& file = priced.file;
    const std::vector<std::vector<ShaderCost>>& costs = priced.costs;
    check.report.kind = file.include_only && check.report.costs.empty() ? AssetKind::include : AssetKind::shader;
    for (const FileData& source : check.files.files_read()) check.judge.read_comments(source);

    for (std::size_t i = 0; i < costs.size(); ++i) {
        check.assume(file.modules[i].assumptions);
        auto cost = costs[i].begin();
        for (const TierSettings* tier : tiers)
            for (const Device* device : tier->tier->devices)
                judge_module({file.modules[i], *cost++, check.in_frame}, costs.size() == 1, *tier, *device, check);
    }
    for (const TierSettings* tier : tiers)
        for (const Device* device : tier->tier->devices) count_variants(file, tier->on(*device), check);
}

}  // namespace

void check_shader(AssetCheck& check) {
    std::vector<TierGroup> groups;
    for (const TierSettings& tier : check.tiers) {
        ShaderJob job = shader_job(tier.settings, {.pricing = {.lines = true}});
        const auto alike =
            std::ranges::find_if(groups, [&](const TierGroup& group) { return compile_alike(group.job, job); });
        if (alike == groups.end())
            groups.push_back({std::move(job), {&tier}});
        else
            alike->tiers.push_back(&tier);
    }
    for (const TierGroup& group : groups) check_together(group, check);
}

}  // namespace drawcost::inline jobs
