// The JSON of a check, of a baseline, and of the formats that forges read. saved_results.cpp reads the first two.

#include <fmt/core.h>

#include <cmath>
#include <ostream>
#include <set>

#include "rules/check/digest.h"
#include "rules/rule.h"
#include "tools/report/check_formats.h"
#include "tools/report/json_parts.h"
#include "tools/report/rule_pages.h"
#include "tools/report/saved_results.h"

namespace drawcost {
namespace {

std::string dumped(const Json& json, int indent = -1) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// Counts print without ".0".
Json number(std::optional<double> value) {
    if (!value) return nullptr;
    return *value == std::floor(*value) && std::abs(*value) < 1e15 ? Json(static_cast<std::int64_t>(*value))
                                                                   : Json(*value);
}

Json row_json(const CostRow& row, bool for_baseline) {
    Json json{{"item", row.item}, {"tier", row.tier}, {"device", row.device}};
    Json budgets = Json::object();
    for (const Figure& figure : row.figures) {
        const MeasureInfo& info = info_of(figure.measure);
        if (info.least_rise || !for_baseline) json[info.name] = number(figure.value);
        if (figure.budget) budgets[info.name] = number(figure.budget);
    }
    if (for_baseline) return json;
    json["note"] = row.note;
    json["budgets"] = std::move(budgets);
    return json;
}

Json asset_json(const AssetReport& asset) {
    Json json{{"file", asset.file},
              {"kind", name_of(asset.kind)},
              {"content", asset.provenance.content},
              {"settings", asset.provenance.settings},
              {"model", asset.provenance.model},
              {"accepted_findings", asset.accepted_findings},
              {"fixed_findings", asset.fixed_findings}};
    if (!asset.faults.empty()) json["error"] = InputError(asset.faults[0].where, asset.faults[0].reason).what();
    for (const char* list : {"faults", "costs", "changes"}) json[list] = Json::array();
    for (const ReadFault& fault : asset.faults)
        json["faults"].push_back({{"file", fault.where.file}, {"line", fault.where.line}, {"reason", fault.reason}});
    for (const CostRow& row : asset.costs) json["costs"].push_back(row_json(row, false));
    for (const CostChange& change : asset.changes)
        json["changes"].push_back({{"item", change.item},
                                   {"tier", change.tier},
                                   {"device", change.device},
                                   {"measure", info_of(change.measure).name},
                                   {"before", number(change.before)},
                                   {"after", number(change.after)},
                                   {"origin", name_of(change.origin)}});
    json["assumptions"] = assumptions_json(asset.assumptions);
    return json;
}

Json finding_json(const Finding& f, const AssetReport& asset) {
    return {{"rule", f.rule},
            {"severity", name_of(f.severity)},
            {"file", f.where.file},
            {"line", f.where.line},
            {"tier", f.tier},
            {"device", f.device},
            {"message", f.message},
            {"fix", f.fix},
            {"value", number(f.value)},
            {"limit", number(f.limit)},
            {"subject", f.subject},
            {"asset", asset.file},
            {"kind", name_of(asset.kind)}};
}

/// A remark or a fault, as forges list them. They take line 1 for a whole file.
struct Notice {
    std::string rule;
    Severity severity = Severity::error;
    SourceLocation where;
    std::string text;
    std::string fingerprint;  ///< It survives moved lines.
};

std::vector<Notice> notices_of(const Report& report) {
    std::vector<Notice> notices;
    for (const AssetReport& asset : report.assets)
        for (const ReadFault& fault : asset.faults)
            notices.push_back({std::string(unreadable_rule), Severity::error, fault.where, fault.reason,
                               digest_text(asset.file + fault.reason)});
    for (const Remark& remark : remarks_of(report)) {
        const Finding& f = *remark.worst;
        notices.push_back({f.rule, f.severity, f.where, remark.text + ". " + f.fix,
                           digest_text(fmt::format("{}\n{}\n{}\n{}", remark.asset->file, f.rule, f.subject, f.tier))});
    }
    for (Notice& notice : notices) notice.where.line = std::max(notice.where.line, 1);
    return notices;
}

std::string uri_of(std::string_view path) {
    std::string uri = path.starts_with('/') ? "file://" : "";
    for (const char letter : path) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool plain = (byte < 0x80 && std::isalnum(byte) != 0) ||
                           std::string_view("/-._~").find(letter) != std::string_view::npos;
        uri += plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
    }
    return uri;
}

/// SARIF reads brackets as links and braces as placeholders.
Json sarif_message(std::string_view text) {
    std::string safe;
    for (const char letter : text) {
        if (letter == '[' || letter == ']') safe += '\\';
        safe.append(letter == '{' || letter == '}' ? 2 : 1, letter);
    }
    return {{"text", safe}};
}

std::string listed(std::string_view key, const std::set<std::string>& lines) {
    std::string text = fmt::format(",\n   \"{}\": [", key);
    for (const std::string& line : lines) text += (text.ends_with('[') ? "\n    " : ",\n    ") + line;
    return text + (lines.empty() ? "]" : "\n   ]");
}

}  // namespace

void write_check_members(JsonWriter& writer, const Report& report) {
    const Totals totals = totals_of(report);
    Json json{{"version", report.version},
              {"model", report.model},
              {"shard", report.shard.index},
              {"shards", report.shard.count},
              {"summary",
               {{"checked", totals.checked},
                {"unread", totals.unread},
                {"errors", totals.errors},
                {"warnings", totals.warnings}}}};
    if (!report.shard.run.empty()) json["run"] = report.shard.run;
    json["targets"] = Json::array();
    for (const TargetSummary& t : report.targets)
        json["targets"].push_back({{"tier", t.tier},
                                   {"device", t.device},
                                   {"gpu", t.gpu},
                                   {"width", t.resolution.width},
                                   {"height", t.resolution.height},
                                   {"fps", number(t.fps)},
                                   {"frame_clocks", number(t.frame_clocks.value)},
                                   {"frame_bytes", t.frame_bytes.value},
                                   {"frame_triangles", number(t.frame_triangles)},
                                   {"pixel_cycles", number(t.pixel_cycles.value)},
                                   {"vertex_cycles", number(t.vertex_cycles.value)}});
    writer.members(json);
    std::vector<std::pair<const Finding*, const AssetReport*>> findings;
    for (const AssetReport& asset : report.assets)
        for (const Finding& finding : asset.findings) findings.emplace_back(&finding, &asset);
    writer.list("findings", findings.size(),
                [&](std::size_t i) { return finding_json(*findings[i].first, *findings[i].second); });
    writer.list("assets", report.assets.size(), [&](std::size_t i) { return asset_json(report.assets[i]); });
}

void write_check_json(const Report& report, std::ostream& out) {
    JsonWriter::document(out, [&](JsonWriter& writer) { write_check_members(writer, report); });
}

std::string baseline_text(const Baseline& baseline) {
    std::string text = fmt::format("{{\n \"format\": {},\n \"assets\": {{", baseline_format);
    for (const auto& [path, asset] : baseline.assets) {
        std::set<std::string> costs;
        std::set<std::string> findings;
        for (const CostRow& row : asset.costs)
            if (const Json json = row_json(row, true); json.size() > 3) costs.insert(dumped(json));
        for (const Finding& f : asset.findings)
            findings.insert(
                dumped({{"rule", f.rule}, {"subject", f.subject}, {"tier", f.tier}, {"value", number(f.value)}}));
        const Provenance& from = asset.provenance;
        text += fmt::format("{}\n  {}: {{\n   \"content\": {}, \"settings\": {}, \"model\": {}{}{}\n  }}",
                            text.ends_with('{') ? "" : ",", dumped(path), dumped(from.content), dumped(from.settings),
                            dumped(from.model), listed("costs", costs), listed("findings", findings));
    }
    return text + "\n }\n}\n";
}

void write_rules_json(std::span<const Rule* const> rules, std::ostream& out) {
    Json list = Json::array();
    for (const Rule* rule : rules) {
        Json budgets = Json::object();
        for (const Threshold* threshold : rule->thresholds)
            if (threshold) budgets[threshold->name] = number(threshold->usual);
        list.push_back({{"name", rule->name},
                        {"group", rule->group},
                        {"severity", name_of(rule->severity)},
                        {"summary", rule->summary},
                        {"fix", rule->fix},
                        {"budgets", budgets}});
    }
    write_json(out, {{"rules", list}});
}

void write_sarif(const Report& report, std::ostream& out) {
    Json rules =
        Json::array({{{"id", unreadable_rule}, {"shortDescription", sarif_message("A file could not be read")}}});
    std::vector<const Rule*> described(all_rules().begin(), all_rules().end());
    described.push_back(&cost_regression_rule);
    for (const Rule* rule : described)
        rules.push_back({{"id", rule->name},
                         {"shortDescription", sarif_message(rule->summary)},
                         {"fullDescription", sarif_message(rule->why)},
                         {"help", sarif_message(rule->fix)},
                         {"defaultConfiguration", {{"level", name_of(rule->severity)}}}});
    Json results = Json::array();
    for (const Notice& notice : notices_of(report)) {
        const Json place{{"artifactLocation", {{"uri", uri_of(notice.where.file)}}},
                         {"region", {{"startLine", notice.where.line}}}};
        results.push_back({{"ruleId", notice.rule},
                           {"level", name_of(notice.severity)},
                           {"message", sarif_message(notice.text)},
                           {"locations", Json::array({{{"physicalLocation", place}}})},
                           {"partialFingerprints", {{"drawcost/v1", notice.fingerprint}}}});
    }
    const Json run{{"tool", {{"driver", {{"name", "drawcost"}, {"version", report.version}, {"rules", rules}}}}},
                   {"invocations", Json::array({{{"executionSuccessful", totals_of(report).unread == 0}}})},
                   {"results", results}};
    out << dumped({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                   {"version", "2.1.0"},
                   {"runs", Json::array({run})}},
                  1)
        << '\n';
}

void write_gitlab_quality(const Report& report, std::ostream& out) {
    Json list = Json::array();
    for (const Notice& notice : notices_of(report))
        list.push_back({{"description", notice.text},
                        {"check_name", notice.rule},
                        {"fingerprint", notice.fingerprint},
                        {"severity", notice.severity == Severity::error ? "major" : "minor"},
                        {"location", {{"path", notice.where.file}, {"lines", {{"begin", notice.where.line}}}}}});
    out << dumped(list, 1) << '\n';
}

}  // namespace drawcost
