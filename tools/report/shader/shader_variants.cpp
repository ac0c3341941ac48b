#include <fmt/core.h>

#include <cmath>

#include "tools/report/shader/shader_report.h"

namespace drawcost::inline writers {
namespace {

std::string signed_text(Cycles cycles) {
    const std::string size = thread_cycles_text(Cycles{std::abs(cycles.value)});
    return size == "-" ? "0" : (cycles.value < 0 ? "-" : "+") + size;
}

Table range_table(const PricedShaderFile& file, const VariantGroup& group) {
    Table table{cycle_columns({{"GPU", Align::left}, {"", Align::left}})};
    table.columns.insert(table.columns.end(), {{"registers"}, {"keywords", Align::left}});
    for (const VariantRange& range : group.ranges) {
        const auto add = [&](const std::string& gpu, const char* rank, const VariantCost& cost) {
            std::vector<Cell>& row = table.rows.emplace_back(std::vector<Cell>{gpu, rank});
            add_cycles(row, cost.cycles);
            row.insert(row.end(), {std::to_string(cost.registers), keywords_text(file.file.modules[cost.module])});
        };
        add(range.gpu, "cheapest", range.cheapest);
        if (group.modules.size() > 2) add("", "median", range.median);
        add("", "most expensive", range.dearest);
    }
    return table;
}

Table keyword_table(const VariantGroup& group) {
    Table table{cycle_columns({{"keyword adds", Align::left}, {"GPU", Align::left}})};
    table.columns.insert(table.columns.end(), {{"registers"}, {"busiest unit"}, {"", Align::left}});
    for (std::size_t keyword = 0; keyword < group.ranges.front().keywords.size(); ++keyword) {
        for (const VariantRange& range : group.ranges) {
            const KeywordEffect& effect = range.keywords[keyword];
            const bool is_first = &range == &group.ranges.front();
            const std::string name = effect.keyword + (effect.instead_of.empty() ? "" : " over " + effect.instead_of);
            std::vector<Cell>& row = table.rows.emplace_back(std::vector<Cell>{is_first ? name : "", range.gpu});
            for (const Unit unit : all_units) row.emplace_back(signed_text(effect.mean[unit]));
            const std::string least = signed_text(effect.least);
            const std::string most = signed_text(effect.most);
            row.insert(row.end(), {effect.most_registers == 0 ? "0" : fmt::format("{:+}", effect.most_registers),
                                   {least == most ? most : fmt::format("{} to {}", least, most), Tone::heading},
                                   {is_first && effect.adds_discard ? "discards" : "", Tone::warning}});
        }
    }
    return table;
}

}  // namespace

std::string keywords_text(const ShaderModule& module) {
    std::string text;
    for (const std::string& keyword : module.keywords) text += (text.empty() ? "" : " ") + keyword;
    return text.empty() ? "(none)" : text;
}

void print_variant_tables(const Terminal& out, const PricedShaderFile& file, const VariantGroup& group) {
    out.table(range_table(file, group));
    if (!group.ranges.front().keywords.empty()) out.table(keyword_table(group));
}

}  // namespace drawcost::inline writers
