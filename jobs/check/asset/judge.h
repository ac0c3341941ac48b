#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "base/files/file_source.h"
#include "jobs/check/report.h"
#include "project/config/config.h"
#include "rules/rule.h"

namespace drawcost::inline jobs {

/// A tier, and what the configuration says of one file on it.
struct TierSettings {
    const Tier* tier = nullptr;
    Settings settings;
    const Catalog* catalog = nullptr;     ///< For a frame that names its own devices.
    std::span<const Tier> project_tiers;  ///< All of them, whichever are being checked.

    [[nodiscard]] Target on(const Device& device) const { return {*tier, device, settings.budgets}; }
};

/// The part of an asset that the rules are shown.
struct Specimen {
    std::string subject;           ///< Specimens that share it compete for one finding, as a shader's variants do.
    std::string label;             ///< Starts the message; empty when the file says enough.
    int line = 0;                  ///< Stands for the whole specimen.
    bool has_engine_code = false;  ///< Only the user's own lines and the budgets can be at fault.
};

/// Runs the rules on one asset, and keeps the worst problem of each rule, subject and tier.
class Judge {
public:
    Judge(std::string file, Engine engine) : file_(std::move(file)), engine_(engine) {}

    /// Obeys the source's `drawcost: ignore` comments. Throws InputError for one that names no known rule.
    void read_comments(const FileData& source);

    template <class Facts>
    void run(Rule::Check<Facts> Rule::* check, const Facts& facts, const TierSettings& tier, const Device& device,
             const Specimen& specimen = {}) {
        for (const Rule* rule : all_rules()) {
            const auto set = tier.settings.severities.find(rule->name);
            const bool is_set = set != tier.settings.severities.end();
            if (!(rule->*check)) continue;
            if (is_set && set->second == Severity::off) {
                silenced_rules_.insert(rule->name);
                continue;
            }
            Problems problems;
            (rule->*check)(facts, tier.on(device), problems);
            for (const Problem& problem : problems) {
                const Severity usual = problem.advice ? Severity::warning : rule->severity;
                weigh(*rule, is_set ? set->second : usual, problem, tier.on(device), specimen);
            }
        }
    }

    [[nodiscard]] std::vector<Finding> findings() const;
    [[nodiscard]] std::vector<std::string> silenced_rules() const {
        return {silenced_rules_.begin(), silenced_rules_.end()};
    }

private:
    struct Silence {
        const Rule* rule = nullptr;
        SourceLocation where;  ///< With no line for the whole file.
    };
    struct Worst {
        Finding finding;
        std::set<std::string> labels;
    };

    [[nodiscard]] bool is_silenced(const Rule& rule, const SourceLocation& where) const;
    void weigh(const Rule& rule, Severity severity, const Problem& problem, const Target& target,
               const Specimen& specimen);

    std::string file_;
    Engine engine_;
    std::vector<Silence> silences_;
    std::set<std::string_view> silenced_rules_;
    std::map<std::string, int> subject_lines_;  ///< One for all tiers, so that their findings read as one.
    std::map<std::tuple<std::string_view, std::string, const Tier*>, Worst> worst_;
};

/// Adds a finding of one of the rules that have no check of their own, as severe as the settings for its tier say. One
/// with no tier takes the most severe. It gets the rule's name and fix, and the asset's file where it has no place.
void add_gate_finding(const Rule& rule, Finding finding, const Config& config, AssetReport& asset);

/// To a thousandth, so that a figure reads well and survives being saved.
[[nodiscard]] double rounded_figure(double value);

}  // namespace drawcost::inline jobs
