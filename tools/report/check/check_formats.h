#pragma once

// Every way to write the result of a check.

#include <iosfwd>
#include <string>
#include <string_view>

#include "jobs/check/report.h"
#include "tools/report/output/terminal.h"

namespace drawcost::inline writers {

inline constexpr std::string_view check_formats = "text,json,sarif,github,gitlab,markdown,csv";
/// `format` is one of `check_formats`.
void write_check(const Report& report, std::string_view format, const Terminal& out);

/// Compiler-style lines, and a summary. Files that could not be read are left to the caller.
void write_check_text(const Report& report, const Terminal& out);
void write_diff_text(const Report& report, const Terminal& out);
void write_check_json(const Report& report, std::ostream& out);
void write_sarif(const Report& report, std::ostream& out);
void write_gitlab_quality(const Report& report, std::ostream& out);
void write_github_annotations(const Report& report, std::ostream& out);
void write_check_markdown(const Report& report, std::ostream& out);
void write_cost_csv(const Report& report, std::ostream& out);

/// Users' text, made safe for Markdown.
[[nodiscard]] std::string markdown_text(std::string_view text);
/// Escapes each cell, and cuts a long table short.
void write_markdown_table(const Table& table, std::ostream& out);

/// Such as "Checked 12 files: 1 error, 2 warnings."
[[nodiscard]] std::string summary_text(const Totals& totals);
/// The largest first, by share, as rows of text under headings.
[[nodiscard]] Table changes_table(const Report& report);

/// Stands in for a rule's name, where a format lists a file that could not be read among the findings.
inline constexpr std::string_view unreadable_rule = "unreadable-file";

}  // namespace drawcost::inline writers
