#include "jobs/check/asset/judge.h"

#include <algorithm>
#include <cmath>

#include "base/files/path.h"
#include "base/text/names.h"
#include "base/text/text.h"

namespace drawcost::inline jobs {
namespace {

constexpr std::string_view blanks = " \t\r";

std::string_view first_word(std::string_view text) { return text.substr(0, text.find_first_of(" \t\r*,:;(")); }

/// Whether the place is in code that the user cannot edit.
bool is_engines_own(const SourceLocation& where, const Specimen& specimen) {
    return (specimen.has_engine_code && (where.line == 0 || where.file.empty() || where.file.starts_with("engine:"))) ||
           std::ranges::any_of(std::array{"Library/PackageCache/", "/CGIncludes/", "/BuiltInPackages/"},
                               [&](const char* folder) { return where.file.find(folder) != std::string::npos; });
}

}  // namespace

double rounded_figure(double value) { return std::round(value * 1000) / 1000; }

void add_gate_finding(const Rule& rule, Finding finding, const Config& config, AssetReport& asset) {
    Severity severity = Severity::off;
    for (const Tier& tier : config.tiers) {
        if (!finding.tier.empty() && tier.name != finding.tier) continue;
        const Settings settings = config.settings(asset.file, tier);
        const auto set = settings.severities.find(rule.name);
        severity = std::max(severity, set == settings.severities.end() ? rule.severity : set->second);
    }
    if (severity == Severity::off) {
        asset.silenced_rules.emplace_back(rule.name);
        return;
    }
    finding.rule = rule.name;
    finding.severity = severity;
    finding.fix = rule.fix;
    if (finding.where.file.empty()) finding.where = {asset.file};
    asset.findings.push_back(std::move(finding));
}

void Judge::read_comments(const FileData& source) {
    constexpr std::string_view marker = "drawcost:";
    const std::string_view text = source.text();
    SourceLocation where{normal_path(source.path), 1};
    std::size_t counted = 0;
    for (std::size_t at = text.find(marker); at != std::string_view::npos; at = text.find(marker, at + 1)) {
        where.line += static_cast<int>(std::ranges::count(text.substr(counted, at - counted), '\n'));
        counted = at;
        const std::size_t line_start = text.rfind('\n', at) + 1;
        const std::string_view before = trimmed(text.substr(line_start, at - line_start), blanks);
        std::string_view rest = trimmed(text.substr(at, text.find('\n', at) - at).substr(marker.size()), blanks);
        if (!(before.ends_with("//") || before.ends_with("/*")) || !rest.starts_with("ignore")) continue;

        constexpr std::array<std::string_view, 2> verbs{"ignore", "ignore-file"};
        const bool whole_file = index_of_name("comment", first_word(rest), verbs, where) == 1;
        const int line = before.size() == 2 ? where.line + 1 : where.line;  // Alone, it speaks of the next line.
        rest = trimmed(rest.substr(first_word(rest).size()), blanks);
        for (bool more = true; more;) {
            const std::string_view name = first_word(rest);
            if (name.empty()) throw InputError(where, "'drawcost: ignore' needs the name of a rule");
            silences_.push_back({&find_rule(name, where), {where.file, whole_file ? 0 : line}});
            rest = trimmed(rest.substr(name.size()), blanks);
            more = rest.starts_with(',');
            if (more) rest = trimmed(rest.substr(1), blanks);
        }
    }
}

bool Judge::is_silenced(const Rule& rule, const SourceLocation& where) const {
    return std::ranges::any_of(silences_, [&](const Silence& silence) {
        if (silence.rule != &rule) return false;
        // A problem of the whole shader has no line of its own, so a comment anywhere in its file will do.
        if (silence.where.file == normal_path(file_) && (silence.where.line == 0 || where.line == 0)) return true;
        return silence.where.file == normal_path(where.file) &&
               (silence.where.line == 0 || silence.where.line == where.line);
    });
}

void Judge::weigh(const Rule& rule, Severity severity, const Problem& problem, const Target& target,
                  const Specimen& specimen) {
    const auto* const own = std::ranges::find_if(rule.engine_fixes, [&](const EngineFix& fix) {
        return engine_ != Engine::none && fix.engine == engine_ && problem.aspect.ends_with(fix.aspect);
    });
    const bool has_own = own != rule.engine_fixes.end();
    if ((has_own && own->fix.empty()) || (is_engines_own(problem.where, specimen) && rule.severity != Severity::error))
        return;
    const std::string_view fix = problem.fix.empty() ? rule.fix : problem.fix;
    if (is_silenced(rule, problem.where)) {
        silenced_rules_.insert(rule.name);
        return;
    }
    const int line = subject_lines_.try_emplace(specimen.subject, specimen.line).first->second;
    const bool both = !specimen.subject.empty() && !problem.aspect.empty();
    Finding finding{.rule = std::string(rule.name),
                    .severity = severity,
                    .where = problem.where.file.empty() ? SourceLocation{file_, line} : problem.where,
                    .subject = specimen.subject + (both ? ": " : "") + problem.aspect,
                    .tier = target.tier.name,
                    .device = target.device.name,
                    .value = rounded_figure(problem.value),
                    .limit = rounded_figure(problem.limit),
                    .message = specimen.label.empty() ? problem.message : specimen.label + ": " + problem.message,
                    .fix = std::string(has_own ? own->fix : fix)};
    if (finding.where.file != file_) finding.where.file = normal_path(finding.where.file);
    Worst& worst = worst_[{rule.name, finding.subject, &target.tier}];
    if (worst.labels.empty() ||
        badness(finding.value, finding.limit) > badness(worst.finding.value, worst.finding.limit))
        worst.finding = std::move(finding);
    worst.labels.insert(specimen.label);
}

std::vector<Finding> Judge::findings() const {
    std::vector<Finding> list;
    for (const auto& [key, worst] : worst_) {
        list.push_back(worst.finding);
        if (worst.labels.size() > 1) list.back().message += fmt::format("; {} more like it", worst.labels.size() - 1);
    }
    return list;
}

}  // namespace drawcost::inline jobs
