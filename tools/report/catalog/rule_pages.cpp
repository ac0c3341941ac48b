#include "tools/report/catalog/rule_pages.h"

#include <ostream>
#include <utility>

#include "base/text/names.h"

namespace drawcost::inline writers {
namespace {

constexpr std::size_t page_width = 100;

std::string usual_text(const Threshold& threshold) {
    return threshold.usual ? fmt::format("{}", *threshold.usual) : "-";
}

void write_paragraph(std::string_view title, std::string_view text, const Terminal& out) {
    out.line();
    out.line({{std::string(title), Tone::heading}});
    std::string line = " ";
    for (const std::string_view word : split(text, ' ')) {
        if (line.size() + word.size() >= page_width) out.line({std::exchange(line, " ")});
        line.append(" ").append(word);
    }
    out.line({line});
}

/// Each title with its text. An engine may have one for each thing that the rule finds.
std::vector<std::pair<std::string, std::string_view>> fixes_of(const Rule& rule) {
    std::vector<std::pair<std::string, std::string_view>> fixes{{"Fix", rule.fix}};
    for (const EngineFix& own : rule.engine_fixes)
        if (!own.fix.empty())
            fixes.emplace_back(fmt::format("Fix in {}", engine_names.at(static_cast<std::size_t>(own.engine))),
                               own.fix);
    return fixes;
}

void write_thresholds_markdown(std::span<const Threshold* const> thresholds, std::ostream& out) {
    if (!thresholds.front()) return;
    out << "\n| Budget | Default | Meaning |\n|---|--:|---|\n";
    for (const Threshold* threshold : thresholds)
        if (threshold)
            out << fmt::format("| `{}` | {} | {} |\n", threshold->name, usual_text(*threshold), threshold->meaning);
}

}  // namespace

void write_rule_list(const Terminal& out) {
    Table table{{{"rule", Align::left}, {"group", Align::left}, {"severity", Align::left}, {"finds", Align::left}}};
    for (const Rule* rule : all_rules())
        table.rows.push_back({std::string(rule->name), std::string(rule->group), std::string(name_of(rule->severity)),
                              std::string(rule->summary)});
    out.table(table, 0);
}

void write_rule_page(const Rule& rule, const Terminal& out) {
    out.line({{std::string(rule.name), Tone::heading},
              fmt::format(" ({}, {}): {}", rule.group, name_of(rule.severity), rule.summary)});
    write_paragraph("Why it costs", rule.why, out);
    write_paragraph("When it fires", rule.when, out);
    for (const auto& [title, fix] : fixes_of(rule)) write_paragraph(title, fix, out);
    Table table{{{"", Align::left}, {""}, {"", Align::left}}};
    for (const Threshold* threshold : rule.thresholds)
        if (threshold)
            table.rows.push_back(
                {std::string(threshold->name), usual_text(*threshold), std::string(threshold->meaning)});
    if (!table.rows.empty()) {
        out.line();
        out.line({{"Budgets", Tone::heading}});
        out.table(table);
    }
    std::string silence = fmt::format(
        "Write `{} = \"off\"` under [rules] in drawcost.toml, or in the `rules` of an override.", rule.name);
    if (rule.shader)
        silence += fmt::format(" In a shader, write `// drawcost: ignore {}` on the line or above it.", rule.name);
    write_paragraph("To silence it", silence, out);
    write_paragraph("Source", rule.source, out);
}

void write_rule_markdown(const Rule& rule, std::ostream& out) {
    out << fmt::format("## {}\n\n{}. {}\n\n**Fires when:** {}\n", rule.name, rule.summary, rule.why, rule.when);
    for (const auto& [title, fix] : fixes_of(rule)) out << fmt::format("\n**{}:** {}\n", title, fix);
    write_thresholds_markdown(rule.thresholds, out);
    out << fmt::format("\nSource: {}.\n", rule.source);
}

void write_rules_manual(std::ostream& out) {
    out << "# Rules\n\n`drawcost explain --format markdown` writes this page from the rules' sources. "
           "[Configuration](configuration.md) shows how to set a budget or a severity, and how to silence a rule.\n\n"
           "| Rule | Group | Severity | Finds |\n|---|---|---|---|\n";
    for (const Rule* rule : all_rules())
        out << fmt::format("| [{0}](#{0}) | {1} | {2} | {3} |\n", rule->name, rule->group, name_of(rule->severity),
                           rule->summary);
    out << "\n## Shared budgets\n\nAdvice is given only when it is *notable*: when it saves `notable_share` of the "
           "device's budget for cycles, clocks, vertices or traffic and, in a shader, a tenth of its own cycles. A "
           "fragment shader at ten times its budget gets the error alone.\n";
    write_thresholds_markdown(shared_thresholds(), out);
    for (const Rule* rule : all_rules()) write_rule_markdown(*rule, out << '\n');
}

}  // namespace drawcost::inline writers
