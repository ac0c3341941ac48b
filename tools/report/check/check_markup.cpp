// Markdown and CSV, each with its own escapes.

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "rules/rule.h"
#include "tools/report/check/check_formats.h"

namespace drawcost::inline writers {
namespace {

/// Keeps a summary within what a pull request comment holds.
constexpr std::size_t most_rows = 50;

std::string csv_text(std::string_view text) {
    std::string safe = printable(text);
    if (safe.find_first_of("=+-@") == 0) safe.insert(safe.begin(), '\'');  // A spreadsheet would run it.
    if (safe.find_first_of(",;\"") == std::string::npos) return safe;
    std::string quoted = "\"";
    for (const char letter : safe) quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
}

std::string what_is_unpriced(const AssetReport& asset) {
    std::string text = asset.unpriced;
    for (const Assumption& assumption : asset.assumptions)
        if (assumption.is_omission) text += (text.empty() ? "" : "; ") + assumption.message;
    return text;
}

}  // namespace

std::string markdown_text(std::string_view text) {
    std::string safe;
    for (const char letter : printable(text)) {
        if (std::string_view("\\`*_[]<>|&~$!").find(letter) != std::string_view::npos) safe += '\\';
        safe += letter;
        // An invisible joiner keeps a forge from making a mention, a reference or a link.
        if (letter == '@' || letter == '#' || safe.ends_with(":/") || safe.ends_with("www")) safe += "&#8288;";
    }
    return safe;
}

void write_markdown_table(const Table& table, std::ostream& out) {
    if (table.rows.empty()) return;
    out << "\n|";
    for (const Column& column : table.columns) out << ' ' << column.title << " |";
    out << "\n|";
    for (const Column& column : table.columns) out << (column.align == Align::left ? "---|" : "--:|");
    for (const std::vector<Cell>& row : std::span(table.rows).first(std::min(table.rows.size(), most_rows))) {
        out << "\n|";
        for (const Cell& cell : row) out << ' ' << markdown_text(cell.text) << " |";
    }
    out << '\n';
    if (table.rows.size() > most_rows) out << "\nAnd " << table.rows.size() - most_rows << " more.\n";
}

void write_check_markdown(const Report& report, std::ostream& out) {
    out << "### drawcost\n\n" << summary_text(totals_of(report)) << '\n';
    Table findings{{{"severity", Align::left},
                    {"place", Align::left},
                    {"rule", Align::left},
                    {"finding", Align::left},
                    {"fix", Align::left}}};
    for (const AssetReport& asset : report.assets)
        for (const ReadFault& fault : asset.faults)
            findings.rows.push_back({"error", fault.where.text(), std::string(unreadable_rule), fault.reason, ""});
    const std::vector<Remark> remarks = remarks_of(report);
    for (const Severity severity : {Severity::error, Severity::warning})
        for (const Remark& remark : remarks)
            if (const Finding& finding = *remark.worst;
                finding.severity == severity &&
                (severity == Severity::error || finding.rule != unpriced_file_rule.name))
                findings.rows.push_back(
                    {std::string(name_of(severity)), finding.where.text(), finding.rule, remark.text, finding.fix});
    write_markdown_table(findings, out);
    write_markdown_table(changes_table(report), out);
    Table unpriced{{{"not priced", Align::left}, {"reason", Align::left}}};
    for (const AssetReport* asset : unpriced_assets(report)) unpriced.rows.push_back({asset->file, asset->unpriced});
    write_markdown_table(unpriced, out);
}

void write_cost_csv(const Report& report, std::ostream& out) {
    out << "file,kind,item,tier,device,note";
    for (const MeasureInfo& measure : measures) out << ',' << measure.name;
    out << ",error,unpriced\n";
    for (const AssetReport& asset : report.assets) {
        const std::string unpriced = csv_text(what_is_unpriced(asset));
        const auto write_row = [&](const CostRow& row, const std::string& error) {
            std::string line =
                fmt::format("{},{},{},{},{},{}", csv_text(asset.file), name_of(asset.kind), csv_text(row.item),
                            csv_text(row.tier), csv_text(row.device), csv_text(row.note));
            for (std::size_t measure = 0; measure < measures.size(); ++measure) {
                const Figure* figure = row.find(static_cast<Measure>(measure));
                line += figure ? fmt::format(",{}", figure->value) : ",";
            }
            out << line << ',' << csv_text(error) << ',' << unpriced << '\n';
        };
        for (const CostRow& row : asset.costs) write_row(row, "");
        if (asset.costs.empty() && asset.faults.empty() && !unpriced.empty()) write_row({}, "");
        for (const ReadFault& fault : asset.faults) write_row({}, InputError(fault.where, fault.reason).what());
    }
}

}  // namespace drawcost::inline writers
