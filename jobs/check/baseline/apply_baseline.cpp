#include "jobs/check/baseline/apply_baseline.h"

#include <algorithm>
#include <set>

#include "base/files/path.h"
#include "base/process/parallel.h"
#include "jobs/check/asset/check_asset.h"
#include "jobs/check/baseline/alignment.h"
#include "jobs/check/baseline/renames.h"
#include "jobs/check/baseline/verdict.h"
#include "jobs/check/coverage.h"
#include "jobs/check/project_check.h"
#include "models/catalog/device.h"

namespace drawcost::inline jobs {
namespace {

Origin origin_of(const Provenance& before, const Provenance& after) {
    const bool new_model = before.model != after.model;
    if (before.content != after.content) return new_model ? Origin::asset_and_model : Origin::asset;
    if (before.settings != after.settings) return Origin::settings;
    return new_model ? Origin::model : Origin::asset;
}

/// What a frame pays for a rise in one of its parts.
Measure in_frame(Measure measure) {
    if (measure == Measure::cycles) return Measure::clocks;
    return measure == Measure::texture_bytes ? Measure::bandwidth_bytes : measure;
}

class Comparison {
public:
    Comparison(const Baseline& baseline, History& history, ProjectTree& tree, ResultCache& cache, ProjectReport& part)
        : baseline_(baseline),
          history_(history),
          tree_(tree),
          cache_(cache),
          project_(*part.project),
          config_(project_.config()),
          targets_(part.report.targets),
          checker_(project_, project_.tiers(), tree.files(), cache),
          is_from_other_model_(std::ranges::any_of(baseline.assets, [this](const Baseline::Entry& entry) {
              return !entry.second.costs.empty() && entry.second.provenance.model != checker_.model();
          })) {}

    /// Its own entry, or that of the file that it was.
    [[nodiscard]] const Baseline::Entry* entry_of(const AssetReport& asset);
    /// Safe to call from several threads, as are all that are const.
    void compare(const Baseline::Entry* entry, CheckedAsset& now) const;
    void warn_if_it_may_be_renamed(AssetReport& asset);

private:
    [[nodiscard]] bool is_checked(const std::string& tier) const {
        return std::ranges::count(targets_, tier, &TargetSummary::tier) > 0;
    }
    [[nodiscard]] std::optional<AssetReport> under_todays_model(const AssetReport& recorded,
                                                                const CheckedAsset& now) const;
    [[nodiscard]] AssetReport with_former_devices(const AssetReport& before, AssetReport now) const;
    [[nodiscard]] Allowances allowances_for(const AssetReport& before, const CheckedAsset& now) const;
    void allow_for_other_file(const Baseline::Entry& entry, bool is_other_stage, AssetKind kind,
                              Allowances& allowances) const;
    void allow(const std::string& tier, Measure measure, double factor, Allowances& allowances) const;
    void hold_to_price_of_fix(const CheckedAsset& now, AssetReport& before, Allowances& allowances) const;
    [[nodiscard]] std::optional<CostChange> first_rise(const AssetReport& before, const AssetReport& after) const;
    void compare_costs(const AssetReport& before, Origin origin, const Allowances& allowances,
                       AssetReport& asset) const;
    void say_not_applied(std::string subject, std::string message, AssetReport& asset) const;
    void say_if_no_longer_priced(const AssetReport& before, AssetReport& asset) const;
    [[nodiscard]] const std::set<const Baseline::Entry*>& claimed_entries();

    const Baseline& baseline_;
    History& history_;
    ProjectTree& tree_;
    ResultCache& cache_;
    const Project& project_;
    const Config& config_;
    std::span<const TargetSummary> targets_;
    ProjectCheck checker_;
    bool is_from_other_model_;
    std::optional<Renames> renames_;
    std::optional<std::set<const Baseline::Entry*>> claimed_;
};

const Baseline::Entry* Comparison::entry_of(const AssetReport& asset) {
    if (asset.kind == AssetKind::unused) return nullptr;
    if (const auto own = baseline_.assets.find(baseline_key(asset, config_)); own != baseline_.assets.end())
        return &*own;
    if (asset.kind == AssetKind::include) return nullptr;
    if (!renames_) renames_.emplace(baseline_, config_, tree_.files(), history_);
    return renames_->find(asset);
}

/// Empty where the recorded figures serve, and where git cannot give what they came from.
std::optional<AssetReport> Comparison::under_todays_model(const AssetReport& recorded, const CheckedAsset& now) const {
    const Provenance& today = now.report.provenance;
    if (!now.report.is_priced()) return std::nullopt;
    // This release may be the first that reads its format.
    if (recorded.costs.empty()) return is_from_other_model_ ? history_.price_unrecorded(recorded) : std::nullopt;
    const bool is_unchanged =
        has_recorded_content(now, recorded, tree_.files()) && recorded.provenance.settings == today.settings;
    if (recorded.provenance.model == today.model || is_unchanged) return std::nullopt;
    return history_.price_again(recorded, now.dependencies);
}

/// A tier that kept none of its devices is priced on the former ones too.
AssetReport Comparison::with_former_devices(const AssetReport& before, AssetReport now) const {
    for (Tier tier : config_.tiers) {
        std::set<std::string> former;
        for (const CostRow& row : before.costs)
            if (row.tier == tier.name && project_.catalog().has_device(row.device)) former.insert(row.device);
        const auto is_kept = [&](const CostRow& row) { return row.tier == tier.name && former.contains(row.device); };
        if (former.empty() || std::ranges::any_of(now.costs, is_kept) || !is_checked(tier.name)) continue;
        tier.devices.clear();
        for (const std::string& name : former) tier.devices.push_back(&project_.catalog().device(name));
        const AssetReport there =
            ProjectCheck(project_, {tier}, tree_.files(), cache_).check(now.file, now.kind).report;
        std::ranges::copy_if(there.costs, std::back_inserter(now.costs), is_kept);
    }
    return now;
}

void Comparison::allow(const std::string& tier, Measure measure, double factor, Allowances& allowances) const {
    for (const Tier& each : config_.tiers)
        if (double& known = allowances.try_emplace({each.name, measure}, 1).first->second;
            tier.empty() || tier == each.name)
            known = std::max(known, factor);
}

void Comparison::allow_for_other_file(const Baseline::Entry& entry, bool is_other_stage, AssetKind kind,
                                      Allowances& allowances) const {
    const AssetReport other = asset_of_key(entry.first, config_);
    if (entry.second.findings.empty() || entry.second.costs.empty()) return;
    AssetReport before = entry.second;
    align_tiers(config_.tiers, before);
    AssetReport now = checker_.check(other.file, other.kind).report;
    add_coverage_findings(config_, now);
    for (const auto& [tier, effect] : side_effects_of_fixes(before, now))
        if (!is_other_stage || effect.reaches_other_stages)
            allow(tier, kind == AssetKind::frame ? in_frame(effect.measure) : effect.measure, effect.factor,
                  allowances);
}

/// A fix may be in the asset, in a file that it uses, or in another stage of its program.
Allowances Comparison::allowances_for(const AssetReport& before, const CheckedAsset& now) const {
    Allowances allowances;
    const AssetReport& asset = now.report;
    for (const auto& [tier, effect] : side_effects_of_fixes(before, asset))
        allow(tier, effect.measure, effect.factor, allowances);
    const std::string own = baseline_key(asset, config_);
    for (const Dependency& dependency : now.dependencies) {
        const auto used = dependency.was_read() ? baseline_.assets.find(config_.project_path(dependency.path))
                                                : baseline_.assets.end();
        if (used != baseline_.assets.end() && used->first != own)
            allow_for_other_file(*used, false, asset.kind, allowances);
    }
    const std::string stem = own.substr(0, own.find('.', folder_prefix(own).size())) + '.';
    for (auto other = baseline_.assets.lower_bound(stem);
         other != baseline_.assets.end() && other->first.starts_with(stem); ++other)
        if (asset.kind == AssetKind::shader && other->first != own)
            allow_for_other_file(*other, true, asset.kind, allowances);
    return allowances;
}

std::optional<CostChange> Comparison::first_rise(const AssetReport& before, const AssetReport& after) const {
    for (const CostChange& change : changes_between(before, after, Origin::asset, targets_))
        if (is_regression(change, config_.tolerance)) return change;
    return std::nullopt;
}

/// A fix excuses the commit that made it, and none after that.
void Comparison::hold_to_price_of_fix(const CheckedAsset& now, AssetReport& before, Allowances& allowances) const {
    if (std::ranges::none_of(allowances, [](const auto& entry) { return entry.second > 1; })) return;
    const std::vector<AssetReport> versions = history_.versions_since(now);
    const auto fixed = std::ranges::find_if(
        versions, [&](const AssetReport& version) { return first_rise(before, version).has_value(); });
    if (fixed == versions.end() || !first_rise(*fixed, now.report)) return;
    before.costs = fixed->costs;
    allowances.clear();
}

void Comparison::say_not_applied(std::string subject, std::string message, AssetReport& asset) const {
    add_gate_finding(baseline_not_applied_rule,
                     {.subject = std::move(subject), .value = 1, .message = std::move(message)}, config_, asset);
}

void Comparison::compare_costs(const AssetReport& before, Origin origin, const Allowances& allowances,
                               AssetReport& asset) const {
    const bool may_differ = asset.is_priced() && before.provenance != asset.provenance && origin != Origin::model;
    const AssetReport now = may_differ ? with_former_devices(before, asset) : asset;
    asset.changes = changes_between(before, now, origin, targets_);
    const std::size_t other_findings = asset.findings.size();
    add_regressions(config_, allowances, asset);
    if (before.costs.empty() || !asset.is_priced() || before.provenance.content == asset.provenance.content ||
        asset.findings.size() > other_findings)
        return;
    const auto is_recorded = [&](const CostRow& row) {
        return std::ranges::any_of(before.costs, [&](const CostRow& old) {
            return old.item == row.item && old.tier == row.tier && old.device == row.device;
        });
    };
    if (std::ranges::none_of(now.costs, is_recorded))
        say_not_applied("tiers", "has changed, and the baseline has no cost for these stages, tiers and devices",
                        asset);
    else if (origin == Origin::asset_and_model)
        say_not_applied("model",
                        "has changed, and so has drawcost's model, which may hide a rise; git does not hold the "
                        "recorded file to price it again",
                        asset);
}

void Comparison::say_if_no_longer_priced(const AssetReport& before, AssetReport& asset) const {
    if (before.costs.empty() || before.provenance.content == asset.provenance.content ||
        std::ranges::count(before.findings, unpriced_file_rule.name, &Finding::rule) > 0)
        return;
    const std::string reason = asset.unpriced.empty() ? "has no entry point" : asset.unpriced;
    add_gate_finding(no_longer_priced_rule, {.value = 1, .message = "has a cost in the baseline, and now " + reason},
                     config_, asset);
}

void Comparison::compare(const Baseline::Entry* entry, CheckedAsset& now) const {
    AssetReport& asset = now.report;
    if (!asset.unpriced.empty() && tree_.files().is_outside_checkout(asset.file)) return;
    AssetReport recorded = entry ? entry->second : AssetReport();
    recorded.file = asset.file;
    recorded.kind = asset.kind;
    if (entry != nullptr && entry->first != baseline_key(asset, config_))
        asset.moved_from = recorded.file = asset_of_key(entry->first, config_).file;
    const std::optional<AssetReport> repriced = under_todays_model(recorded, now);
    if (entry == nullptr && !repriced) {
        asset.changes = changes_between({}, asset, Origin::asset, targets_);
        for (Finding& finding : asset.findings)
            if (is_from_other_model_ && finding.severity == Severity::error)
                finding.message +=
                    "; the baseline lacks this file, and the drawcost that wrote it may not have read it";
        return;
    }
    if (has_recorded_content(now, recorded, tree_.files())) recorded.provenance.content = asset.provenance.content;
    align_tiers(config_.tiers, recorded);
    AssetReport before = repriced.value_or(recorded);
    if (repriced) {
        add_coverage_findings(config_, before);
        align_tiers(config_.tiers, before);
    }
    align_items(asset, before);

    const Origin origin = origin_of(before.provenance, asset.provenance);
    const bool is_edited = before.provenance != asset.provenance && origin != Origin::model;
    Allowances allowances = is_edited ? allowances_for(before, now) : Allowances();
    hold_to_price_of_fix(now, before, allowances);
    asset.fixed_findings =
        static_cast<int>(std::ranges::count_if(findings_gone(recorded, asset), [&](const Finding* gone) {
            return gone->tier.empty() || is_checked(gone->tier);
        }));

    std::vector<Finding> accepted = take_accepted(before, origin, config_.tolerance, allowances, asset.findings);
    asset.accepted_findings = static_cast<int>(accepted.size());
    if (repriced) {  // What only the new model finds is shown, as it is for a file that did not change.
        asset.accepted_findings = static_cast<int>(take_accepted(recorded, Origin::model, 0, {}, accepted).size());
        std::ranges::move(accepted, std::back_inserter(asset.findings));
    }
    if (!asset.is_priced()) say_if_no_longer_priced(before, asset);
    compare_costs(before, origin, allowances, asset);
}

/// Of the whole project, since a hook or a shard sees only some of its files.
const std::set<const Baseline::Entry*>& Comparison::claimed_entries() {
    if (claimed_) return *claimed_;
    claimed_.emplace();
    for (const ProjectFile& file : tree_.list(config_.file.resolve("."))) {
        const std::optional<AssetKind> kind = kind_of(file.path);
        if (!kind || file.project != &project_ || baseline_.assets.contains(config_.project_path(file.path))) continue;
        if (const std::optional<CheckedAsset> other = check_if_asset(file.path, *kind, checker_, tree_.files()))
            claimed_->insert(entry_of(other->report));
    }
    return *claimed_;
}

void Comparison::warn_if_it_may_be_renamed(AssetReport& asset) {
    for (const Baseline::Entry* entry : renames_->gone(asset.kind)) {
        AssetReport before = entry->second;
        align_tiers(config_.tiers, before);
        align_items(asset, before);
        const std::optional<CostChange> rise = first_rise(before, asset);
        if (!rise || claimed_entries().contains(entry)) continue;
        say_not_applied(
            std::string(may_be_renamed),
            fmt::format("is not in the baseline, and {} is gone; if that was renamed, {} rose from {} to {}",
                        asset_of_key(entry->first, config_).file, words_for(rise->measure),
                        to_text(rise->measure, *rise->before), to_text(rise->measure, *rise->after)),
            asset);
        return;
    }
}

}  // namespace

void apply_baseline(const Baseline& baseline, History& history, ProjectTree& tree, ResultCache& cache,
                    ProjectReport& part) {
    Comparison comparison(baseline, history, tree, cache, part);
    std::vector<AssetReport>& assets = part.report.assets;
    std::vector<const Baseline::Entry*> entries(assets.size());
    for (std::size_t i = 0; i < assets.size(); ++i)
        if (assets[i].faults.empty()) entries[i] = comparison.entry_of(assets[i]);
    parallel_for(assets.size(), [&](std::size_t i) {
        if (!assets[i].faults.empty()) return;
        CheckedAsset now{std::move(assets[i]), std::move(part.dependencies[i])};
        comparison.compare(entries[i], now);
        assets[i] = std::move(now.report);
        part.dependencies[i] = std::move(now.dependencies);
    });
    for (std::size_t i = 0; i < assets.size(); ++i)
        if (entries[i] == nullptr && assets[i].is_priced()) comparison.warn_if_it_may_be_renamed(assets[i]);
    cache.trim();
}

void add_removed_assets(const Baseline& baseline, std::span<const std::string> paths, const Snapshot& files,
                        ProjectReport& part) {
    std::set<std::string> moved;
    for (const AssetReport& asset : part.report.assets) moved.insert(asset.moved_from);
    for (const auto& [key, before] : baseline.assets) {
        const std::string file = asset_of_key(key, part.project->config()).file;
        if (moved.contains(file) || !lies_in_any(absolute_path(file), paths) || !is_gone(file, files)) continue;
        part.report.assets.push_back({.file = file,
                                      .kind = AssetKind::removed,
                                      .changes = changes_between(before, {}, Origin::asset, part.report.targets)});
        part.dependencies.emplace_back();
    }
}

}  // namespace drawcost::inline jobs
