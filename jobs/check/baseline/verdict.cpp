#include "jobs/check/baseline/verdict.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "jobs/check/asset/judge.h"

namespace drawcost::inline jobs {
namespace {

using RowKey = std::tuple<std::string, std::string, std::string>;
using BeforeAndAfter = std::pair<std::optional<double>, std::optional<double>>;

std::string_view remark_on(Origin origin) {
    switch (origin) {
        case Origin::asset:
        case Origin::advice: return "";
        case Origin::settings: return "; the file is unchanged, and its settings are not";
        case Origin::model: return "; only drawcost's new model finds this";
        case Origin::asset_and_model:
            return "; drawcost's model changed too, and git does not hold the recorded file to price it again";
    }
    return "";
}

double allowance(const Allowances& allowances, const std::string& tier, Measure measure) {
    const auto found = allowances.find({tier, measure == Measure::longest_cycles ? Measure::cycles : measure});
    return found == allowances.end() ? 1 : found->second;
}

/// For each of `findings`, its earlier self or null. One whose subject is new takes over from one whose subject is
/// gone, as after renaming an entry point or a material.
std::vector<const Finding*> earlier_selves(const AssetReport& before, const std::vector<Finding>& findings) {
    using RuleAndTier = std::pair<std::string_view, std::string_view>;
    std::map<std::pair<RuleAndTier, std::string_view>, const Finding*> by_subject;
    for (const Finding& old : before.findings) by_subject[{{old.rule, old.tier}, old.subject}] = &old;
    std::vector<const Finding*> selves(findings.size());
    for (std::size_t i = 0; i < findings.size(); ++i)
        if (const auto same = by_subject.extract({{findings[i].rule, findings[i].tier}, findings[i].subject}))
            selves[i] = same.mapped();

    std::map<RuleAndTier, std::multimap<double, const Finding*>> unclaimed;
    for (const auto& [key, old] : by_subject) unclaimed[key.first].emplace(old->value, old);
    for (std::size_t i = 0; i < findings.size(); ++i) {
        std::multimap<double, const Finding*>& alike = unclaimed[{findings[i].rule, findings[i].tier}];
        if (selves[i] != nullptr || alike.empty()) continue;
        const auto no_better = alike.lower_bound(findings[i].value);
        selves[i] = alike.extract(no_better == alike.end() ? std::prev(no_better) : no_better).mapped();
    }
    return selves;
}

/// A baseline may name a rule that a later release has dropped.
const Rule* rule_named(std::string_view name) {
    const auto found = std::ranges::find(all_rules(), name, &Rule::name);
    return found == all_rules().end() ? nullptr : *found;
}

std::string describe(const CostChange& change, const AssetReport& asset, double tolerance) {
    return fmt::format(
        "{}{}{} rose from {} to {}; the baseline{} allows {} more{}", change.item, change.item.empty() ? "" : ": ",
        words_for(change.measure), to_text(change.measure, *change.before), to_text(change.measure, *change.after),
        asset.moved_from.empty() ? "" : " of " + asset.moved_from, percent_text(tolerance), remark_on(change.origin));
}

}  // namespace

std::vector<const Finding*> findings_gone(const AssetReport& before, const AssetReport& now) {
    const std::vector<const Finding*> selves = earlier_selves(before, now.findings);
    const std::set<const Finding*> remaining(selves.begin(), selves.end());
    std::vector<const Finding*> gone;
    for (const Finding& old : before.findings)
        if (!remaining.contains(&old)) gone.push_back(&old);
    return gone;
}

std::vector<std::pair<std::string, SideEffect>> side_effects_of_fixes(const AssetReport& before,
                                                                      const AssetReport& now) {
    std::vector<std::pair<std::string, SideEffect>> effects;
    for (const Finding* old : findings_gone(before, now)) {
        const Rule* rule = rule_named(old->rule);
        if (rule == nullptr || !now.is_priced() || std::ranges::count(now.silenced_rules, old->rule) > 0) continue;
        for (const SideEffect& effect : rule->side_effects)
            if (effect.factor > 1 && old->subject.ends_with(effect.aspect)) effects.emplace_back(old->tier, effect);
    }
    return effects;
}

std::vector<CostChange> changes_between(const AssetReport& before, const AssetReport& after, Origin origin,
                                        std::span<const TargetSummary> targets) {
    std::map<RowKey, std::map<Measure, BeforeAndAfter>> rows;
    for (const auto& [asset, side] :
         {std::pair(&before, &BeforeAndAfter::first), std::pair(&after, &BeforeAndAfter::second)})
        for (const CostRow& row : asset->costs)
            for (const Figure& figure : row.figures)
                if (info_of(figure.measure).least_rise)
                    rows[{row.item, row.tier, row.device}][figure.measure].*side = figure.value;
    std::vector<CostChange> changes;
    for (const auto& [key, figures] : rows) {
        const auto& [item, tier, device] = key;
        if (std::ranges::count(targets, tier, &TargetSummary::tier) == 0) continue;
        const auto expected = figures.find(Measure::cycles);
        for (const auto& [measure, values] : figures) {
            const bool repeats =
                measure == Measure::longest_cycles && expected != figures.end() && values == expected->second;
            const bool is_plain =
                measure == Measure::unbounded_loops && values.first.value_or(0) == values.second.value_or(0);
            if (values.first != values.second && !repeats && !is_plain)
                changes.push_back({item, tier, device, measure, values.first, values.second, origin});
        }
    }
    return changes;
}

bool is_regression(const CostChange& change, double tolerance) {
    // Another model proves other bounds, and the first release recorded none.
    if (change.measure == Measure::unbounded_loops && change.origin == Origin::asset_and_model) return false;
    return change.before && change.after && change.origin != Origin::model &&
           *change.after > *change.before * (1 + tolerance) &&
           *change.after - *change.before >= *info_of(change.measure).least_rise;
}

std::vector<Finding> take_accepted(const AssetReport& before, Origin origin, double tolerance,
                                   const Allowances& allowances, std::vector<Finding>& findings) {
    const std::vector<const Finding*> selves = earlier_selves(before, findings);
    std::vector<Finding> accepted;
    std::vector<Finding> kept;
    for (std::size_t i = 0; i < findings.size(); ++i) {
        Finding& finding = findings[i];
        const std::optional<Measure> follows = find_rule(finding.rule).follows;
        const double factor = (1 + tolerance) * (follows ? allowance(allowances, finding.tier, *follows) : 1);
        if (selves[i] != nullptr && (origin == Origin::model || finding.value <= selves[i]->value * factor)) {
            accepted.push_back(std::move(finding));
            continue;
        }
        if (selves[i] != nullptr) finding.message += "; worse than in the baseline";
        finding.message += remark_on(origin);
        if (origin == Origin::model) finding.severity = Severity::warning;
        kept.push_back(std::move(finding));
    }
    findings = std::move(kept);
    return accepted;
}

void add_regressions(const Config& config, const Allowances& allowances, AssetReport& asset) {
    // A bound on a loop turns the longest path from a guess into a figure, which is no rise.
    std::set<RowKey> newly_bounded;
    for (const CostChange& change : asset.changes)
        if (change.measure == Measure::unbounded_loops && change.after && change.after < change.before)
            newly_bounded.emplace(change.item, change.tier, change.device);
    std::map<std::pair<Measure, std::string>, const CostChange*> worst;
    for (CostChange& change : asset.changes) {
        if (!is_regression(change, config.tolerance)) continue;
        const double factor = allowance(allowances, change.tier, change.measure);
        const bool is_bounded = change.measure == Measure::longest_cycles &&
                                newly_bounded.contains({change.item, change.tier, change.device});
        if (is_bounded || factor == any_factor || *change.after <= *change.before * factor * (1 + config.tolerance)) {
            change.origin = Origin::advice;
            continue;
        }
        const CostChange*& known = worst[{change.measure, change.tier}];
        if (known == nullptr || badness(*change.after, *change.before) > badness(*known->after, *known->before))
            known = &change;
    }
    for (const auto& [key, change] : worst) {
        if (change->measure == Measure::longest_cycles && worst.contains({Measure::cycles, change->tier})) continue;
        add_gate_finding(cost_regression_rule,
                         {.subject = std::string(info_of(change->measure).name),
                          .tier = change->tier,
                          .device = change->device,
                          .value = *change->after,
                          .limit = *change->before,
                          .message = describe(*change, asset, config.tolerance)},
                         config, asset);
    }
}

}  // namespace drawcost::inline jobs
