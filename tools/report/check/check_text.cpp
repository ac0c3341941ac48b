#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "rules/rule.h"
#include "tools/report/check/check_formats.h"

namespace drawcost::inline writers {
namespace {

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

void write_remark(const Remark& remark, const Terminal& out) {
    const Finding& finding = *remark.worst;
    out.line({{finding.where.text() + ": ", Tone::heading},
              {fmt::format("{}: ", name_of(finding.severity)),
               finding.severity == Severity::error ? Tone::bad : Tone::warning},
              remark.text,
              {fmt::format(" [{}]", finding.rule), Tone::faint}});
}

/// A project may have hundreds of unpriced files, so they come first and share one fix.
void write_remarks(const Report& report, const Terminal& out) {
    const auto write_fix = [&](std::string_view fix) { out.line({{"    fix: ", Tone::faint}, std::string(fix)}); };
    const auto is_unpriced = [](const Remark& remark) { return remark.worst->rule == unpriced_file_rule.name; };
    const std::vector<Remark> remarks = remarks_of(report);
    std::map<std::string_view, std::size_t> by_reason;
    for (const Remark& remark : remarks)
        if (is_unpriced(remark)) ++by_reason[remark.text];
    std::map<std::string_view, std::size_t> met;
    for (const Remark& remark : remarks) {
        if (!is_unpriced(remark)) continue;
        constexpr std::size_t named = 10;
        const std::size_t all = by_reason[remark.text];
        const std::size_t place = ++met[remark.text];
        const bool is_cut = all > 2 * named && remark.worst->severity != Severity::error;
        if (!is_cut || place <= named) write_remark(remark, out);
        if (is_cut && place == named)
            out.line({{fmt::format("    and {} more for the same reason, which --format json lists",
                                   with_commas(all - named)),
                       Tone::faint}});
    }
    if (std::ranges::any_of(remarks, is_unpriced)) write_fix(unpriced_file_rule.fix);
    for (const Remark& remark : remarks) {
        if (is_unpriced(remark)) continue;
        write_remark(remark, out);
        write_fix(remark.worst->fix);
    }
}

/// Sentences, each after a space, on what has no cost.
std::string coverage_text(const Totals& totals) {
    std::string text;
    if (totals.unread > 0) text += fmt::format(" {} could not be read.", counted(totals.unread, "file"));
    if (totals.unpriced > 0)
        text +=
            fmt::format(" {} {} not priced.", counted(totals.unpriced, "file"), totals.unpriced == 1 ? "was" : "were");
    if (totals.partly_priced > 0)
        text += fmt::format(" {} of those checked {} priced only in part.", with_commas(totals.partly_priced),
                            totals.partly_priced == 1 ? "was" : "were");
    if (totals.unused > 0)
        text += fmt::format(" {} that the game does not load {} not judged.", counted(totals.unused, "file"),
                            totals.unused == 1 ? "was" : "were");
    if (totals.not_drawn > 0)
        text += fmt::format(" Nothing in {} counts as drawn, going by names such as _collider.",
                            counted(totals.not_drawn, "model"));
    if (totals.header_only > 0)
        text += fmt::format(" The pixels of {} could not be decoded, so only the header was judged.",
                            counted(totals.header_only, "image"));
    return text;
}

double share_of(const CostChange& change) {
    return change.before && change.after && *change.before > 0 ? *change.after / *change.before - 1 : 0;
}

Cell change_cell(const CostChange& change) {
    if (!change.before || !change.after) return change.after ? "added" : "removed";
    if (*change.before == 0) return {"from 0", Tone::bad};
    return {fmt::format("{:+.1f}%", share_of(change) * 100), share_of(change) > 0 ? Tone::bad : Tone::good};
}

}  // namespace

std::string summary_text(const Totals& totals) {
    std::string text = fmt::format("Checked {}: {}, {}.", counted(totals.checked, "file"),
                                   counted(totals.errors, "error"), counted(totals.warnings, "warning"));
    text += coverage_text(totals);
    if (totals.accepted + totals.fixed > 0)
        text += fmt::format(" The baseline accepts {}", counted(totals.accepted, "finding")) +
                (totals.fixed > 0 ? fmt::format(", and lists {} now gone.", totals.fixed) : ".");
    if (totals.not_in_baseline > 0)
        text += fmt::format(" Only budgets hold {} that the baseline lacks; record with --update-baseline.",
                            counted(totals.not_in_baseline, "file"));
    if (totals.moved_by_model > 0)
        text += fmt::format(" A new drawcost model moved the costs of {}; record them with --update-baseline.",
                            counted(totals.moved_by_model, "unchanged file"));
    if (totals.raised_by_advice > 0)
        text +=
            fmt::format(" Fixes that findings asked for raised the costs of {}; record them with --update-baseline.",
                        counted(totals.raised_by_advice, "file"));
    return text;
}

Table changes_table(const Report& report) {
    std::vector<std::pair<const AssetReport*, const CostChange*>> changes;
    for (const AssetReport& asset : report.assets)
        for (const CostChange& change : asset.changes) changes.emplace_back(&asset, &change);
    std::ranges::sort(changes, {},
                      [](const auto& entry) { return std::pair(-std::abs(share_of(*entry.second)), entry); });

    Table table{{{"file", Align::left},
                 {"tier", Align::left},
                 {"device", Align::left},
                 {"measure", Align::left},
                 {"before"},
                 {"after"},
                 {"change"},
                 {"from", Align::left}}};
    for (const auto& [asset, change] : changes) {
        const auto figure = [measure = change->measure](std::optional<double> value) {
            return value ? to_text(measure, *value) : "-";
        };
        table.rows.push_back({asset->file + (change->item.empty() ? "" : " (" + change->item + ")"), change->tier,
                              change->device, std::string(info_of(change->measure).name), figure(change->before),
                              figure(change->after), change_cell(*change), std::string(name_of(change->origin))});
    }
    return table;
}

void write_check_text(const Report& report, const Terminal& out) {
    write_remarks(report, out);
    const Totals totals = totals_of(report);
    const Tone tone = totals.warnings + totals.unpriced > 0 ? Tone::warning : Tone::good;
    out.line({{summary_text(totals), totals.errors + totals.unread > 0 ? Tone::bad : tone}});
}

void write_diff_text(const Report& report, const Terminal& out) {
    const Table table = changes_table(report);
    if (!table.rows.empty()) out.table(table, 0);
    write_remarks(report, out);
    const auto changed =
        std::ranges::count_if(report.assets, [](const AssetReport& asset) { return !asset.changes.empty(); });
    const Totals totals = totals_of(report);
    out.line({{fmt::format("Costs changed in {}. Findings: {} new or worse, {} gone.{}",
                           counted(static_cast<std::size_t>(changed), "file"), totals.errors + totals.warnings,
                           totals.fixed, coverage_text(totals)),
               Tone::heading}});
}

void write_check(const Report& report, std::string_view format, const Terminal& out) {
    if (format == "text") write_check_text(report, out);
    if (format == "json") write_check_json(report, out.stream());
    if (format == "sarif") write_sarif(report, out.stream());
    if (format == "github") write_github_annotations(report, out.stream());
    if (format == "gitlab") write_gitlab_quality(report, out.stream());
    if (format == "markdown") write_check_markdown(report, out.stream());
    if (format == "csv") write_cost_csv(report, out.stream());
}

}  // namespace drawcost::inline writers
