#pragma once

// The rules' documentation, which is made from their sources.

#include <iosfwd>
#include <span>

#include "rules/rule.h"
#include "tools/report/output/terminal.h"

namespace drawcost::inline writers {

void write_rule_list(const Terminal& out);
void write_rules_json(std::span<const Rule* const> rules, std::ostream& out);
void write_rule_page(const Rule& rule, const Terminal& out);
void write_rule_markdown(const Rule& rule, std::ostream& out);
/// All of docs/reference/rules.md.
void write_rules_manual(std::ostream& out);

}  // namespace drawcost::inline writers
