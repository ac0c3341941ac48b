#include "estimator/estimate/shader/compare_variants.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace drawcost::inline estimates {
namespace {

using Keywords = std::set<std::string>;

/// The variants that have a keyword, each with the one that differs from it by that keyword alone.
struct Contrast {
    std::string keyword;
    std::string instead_of;
    std::vector<std::pair<std::size_t, std::size_t>> with_and_without;  ///< Positions in the group.
};

/// A dump gives keywords but not which exclude each other, so this works from the variants alone.
class ContrastFinder {
public:
    ContrastFinder(const ShaderFile& file, const std::vector<std::size_t>& modules) {
        for (const std::size_t module : modules) {
            const std::vector<std::string>& keywords = file.modules[module].keywords;
            for (const std::string& keyword : keywords) {
                if (!holders_.contains(keyword)) order_.push_back(keyword);
                holders_[keyword].push_back(variants_.size());
            }
            positions_.try_emplace(Keywords(keywords.begin(), keywords.end()), variants_.size());
            variants_.emplace_back(keywords.begin(), keywords.end());
        }
    }

    [[nodiscard]] std::vector<Contrast> all() const {
        std::vector<Contrast> found;
        for (const std::string& keyword : order_) {
            Contrast contrast = against(keyword, "");
            // One of a set that has no "none" is compared with the first variant's choice.
            for (const std::string& first : variants_.front())
                if (contrast.with_and_without.empty() && first != keyword) contrast = against(keyword, first);
            if (!contrast.with_and_without.empty()) found.push_back(std::move(contrast));
        }
        return found;
    }

private:
    [[nodiscard]] Contrast against(const std::string& keyword, const std::string& other) const {
        Contrast contrast{keyword, other};
        for (const std::size_t with : holders_.at(keyword)) {
            Keywords changed = variants_[with];
            changed.erase(keyword);
            if (!other.empty() && !changed.insert(other).second) continue;
            if (const auto without = positions_.find(changed); without != positions_.end())
                contrast.with_and_without.emplace_back(with, without->second);
        }
        return contrast;
    }

    std::vector<Keywords> variants_;
    std::map<Keywords, std::size_t> positions_;
    std::map<std::string, std::vector<std::size_t>> holders_;
    std::vector<std::string> order_;
};

VariantCost variant_cost(std::size_t module, const ShaderCost& cost) {
    VariantCost sum{module};
    for (const PartCost& part : cost.parts) {
        for (const Unit unit : all_units) sum.cycles[unit] += part.longest.cycles[unit];
        sum.registers = std::max(sum.registers, part.registers);
    }
    return sum;
}

KeywordEffect effect_of(const Contrast& contrast, const std::vector<VariantCost>& costs, const PricedShaderFile& file) {
    const auto discards = [&](const VariantCost& cost) { return file.costs[cost.module].front().traits.discards; };
    KeywordEffect effect{contrast.keyword, contrast.instead_of};
    for (const auto& [with_at, without_at] : contrast.with_and_without) {
        const VariantCost& with = costs[with_at];
        const VariantCost& without = costs[without_at];
        const Cycles change = with.cycles.bound() - without.cycles.bound();
        const int registers = with.registers - without.registers;
        const bool is_first = effect.pairs++ == 0;
        effect.least = is_first ? change : std::min(effect.least, change);
        effect.most = is_first ? change : std::max(effect.most, change);
        effect.most_registers = is_first ? registers : std::max(effect.most_registers, registers);
        effect.adds_discard = effect.adds_discard || (discards(with) && !discards(without));
        for (const Unit unit : all_units) effect.mean[unit] += with.cycles[unit] - without.cycles[unit];
    }
    for (const Unit unit : all_units) effect.mean[unit] = effect.mean[unit] / static_cast<double>(effect.pairs);
    return effect;
}

VariantRange range_on(std::size_t gpu, const PricedShaderFile& file, const std::vector<std::size_t>& modules,
                      const std::vector<Contrast>& contrasts) {
    std::vector<VariantCost> costs;
    costs.reserve(modules.size());
    for (const std::size_t module : modules) costs.push_back(variant_cost(module, file.costs[module][gpu]));
    VariantRange range{file.costs[modules.front()][gpu].gpu};
    for (const Contrast& contrast : contrasts) range.keywords.push_back(effect_of(contrast, costs, file));

    // Many variants tie on the busiest unit; the other units' work then decides.
    std::ranges::sort(costs, {}, [](const VariantCost& cost) {
        Cycles all;
        for (const Unit unit : all_units) all += cost.cycles[unit];
        return std::tuple(cost.cycles.bound().value, all.value, cost.module);
    });
    range.cheapest = costs.front();
    range.median = costs[costs.size() / 2];
    range.dearest = costs.back();
    return range;
}

}  // namespace

std::vector<VariantGroup> compare_variants(const PricedShaderFile& file) {
    std::vector<VariantGroup> groups;
    std::map<std::tuple<std::string, Stage, std::string>, std::size_t> positions;
    for (std::size_t i = 0; i < file.costs.size(); ++i) {
        const ShaderModule& module = file.file.modules[i];
        const auto [position, is_new] =
            positions.try_emplace({module.pass, module.stage, module.entry_point}, groups.size());
        if (is_new) groups.emplace_back();
        groups[position->second].modules.push_back(i);
    }
    for (VariantGroup& group : groups) {
        std::set<std::size_t> programs;
        for (const std::size_t module : group.modules) programs.insert(file.file.first_identical[module]);
        group.distinct_programs = programs.size();
        if (group.modules.size() == 1) continue;
        const std::vector<Contrast> contrasts = ContrastFinder(file.file, group.modules).all();
        for (std::size_t gpu = 0; gpu < file.costs[group.modules.front()].size(); ++gpu)
            group.ranges.push_back(range_on(gpu, file, group.modules, contrasts));
    }
    return groups;
}

}  // namespace drawcost::inline estimates
