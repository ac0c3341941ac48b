#pragma once

// The rules' documentation, which is made from their sources.

#include <iosfwd>
#include <span>

#include "rules/rule.h"
#include "tools/report/terminal.h"

namespace drawcost {

void write_rule_list(const Terminal& out);
void write_rules_json(std::span<const Rule* const> rules, std::ostream& out);
void write_rule_page(const Rule& rule, const Terminal& out);
void write_rule_markdown(const Rule& rule, std::ostream& out);
/// All of docs/reference/rules.md.
void write_rules_manual(std::ostream& out);

}  // namespace drawcost
