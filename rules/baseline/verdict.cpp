#include "rules/baseline/verdict.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "rules/check/judge.h"

namespace drawcost {
namespace {

using RowKey = std::tuple<std::string, std::string, std::string>;
using BeforeAndAfter = std::pair<std::optional<double>, std::optional<double>>;

std::string_view remark_on(Origin origin) {
    switch (origin) {
        case Origin::asset:
        case Origin::advice: return "";
        case Origin::settings: return "; the file is unchanged, and its settings are not";
        case Origin::model: return "; the file is unchanged, and drawcost's model is new";
        case Origin::asset_and_model:
            return "; drawcost's model changed too, and git does not hold the recorded file to price it again";
    }
    return "";
}

double allowance(const Allowances& allowances, const std::string& tier, Measure measure) {
    const auto found = allowances.find({tier, measure == Measure::longest_cycles ? Measure::cycles : measure});
    return found == allowances.end() ? 1 : found->second;
}

bool are_alike(const Finding& a, const Finding& b) { return a.rule == b.rule && a.tier == b.tier; }
bool are_same(const Finding& a, const Finding& b) { return are_alike(a, b) && a.subject == b.subject; }

/// For each of `findings`, its earlier self or null. One whose subject is new takes over from one whose subject is
/// gone, as after renaming an entry point or a material.
std::vector<const Finding*> earlier_selves(const AssetReport& before, const std::vector<Finding>& findings) {
    std::vector<const Finding*> selves(findings.size());
    std::vector<const Finding*> unclaimed;
    for (const Finding& old : before.findings) {
        const auto same = std::ranges::find_if(findings, [&](const Finding& f) { return are_same(f, old); });
        if (same == findings.end())
            unclaimed.push_back(&old);
        else
            selves[static_cast<std::size_t>(same - findings.begin())] = &old;
    }
    for (std::size_t i = 0; i < findings.size(); ++i) {
        const auto distance = [&](const Finding* old) {
            return are_alike(*old, findings[i]) ? std::abs(old->value - findings[i].value) : any_factor;
        };
        const auto nearest = std::ranges::min_element(unclaimed, {}, distance);
        if (selves[i] != nullptr || nearest == unclaimed.end() || !are_alike(**nearest, findings[i])) continue;
        selves[i] = *nearest;
        unclaimed.erase(nearest);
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
    const std::vector<const Finding*> remaining = earlier_selves(before, now.findings);
    std::vector<const Finding*> gone;
    for (const Finding& old : before.findings)
        if (std::ranges::count(remaining, &old) == 0) gone.push_back(&old);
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
            if (values.first != values.second && !repeats)
                changes.push_back({item, tier, device, measure, values.first, values.second, origin});
        }
    }
    return changes;
}

bool is_regression(const CostChange& change, double tolerance) {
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
    std::map<std::pair<Measure, std::string>, const CostChange*> worst;
    for (CostChange& change : asset.changes) {
        if (!is_regression(change, config.tolerance)) continue;
        const double factor = allowance(allowances, change.tier, change.measure);
        if (factor == any_factor || *change.after <= *change.before * factor * (1 + config.tolerance)) {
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

}  // namespace drawcost
