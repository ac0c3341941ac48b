// The JSON of a check, which saved_results.cpp reads again.

#include <cmath>
#include <ostream>

#include "rules/rule.h"
#include "tools/report/catalog/rule_pages.h"
#include "tools/report/check/check_formats.h"
#include "tools/report/output/json_parts.h"

namespace drawcost::inline writers {
namespace {

/// Counts print without ".0".
Json number(std::optional<double> value) {
    if (!value) return nullptr;
    return *value == std::floor(*value) && std::abs(*value) < 1e15 ? Json(static_cast<std::int64_t>(*value))
                                                                   : Json(*value);
}

Json row_json(const CostRow& row) {
    Json json{{"item", row.item}, {"tier", row.tier}, {"device", row.device}};
    Json budgets = Json::object();
    for (const Figure& figure : row.figures) {
        const MeasureInfo& info = info_of(figure.measure);
        json[info.name] = number(figure.value);
        if (figure.budget) budgets[info.name] = number(figure.budget);
    }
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
    if (!asset.unpriced.empty()) json["unpriced"] = asset.unpriced;
    if (!asset.moved_from.empty()) json["moved_from"] = asset.moved_from;
    for (const char* list : {"faults", "costs", "changes"}) json[list] = Json::array();
    for (const ReadFault& fault : asset.faults)
        json["faults"].push_back({{"file", fault.where.file}, {"line", fault.where.line}, {"reason", fault.reason}});
    for (const CostRow& row : asset.costs) json["costs"].push_back(row_json(row));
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
                {"unpriced", totals.unpriced},
                {"partly_priced", totals.partly_priced},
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
    json["unpriced"] = Json::array();
    for (const AssetReport* asset : unpriced_assets(report))
        json["unpriced"].push_back({{"file", asset->file}, {"reason", asset->unpriced}});
    writer.members(json);
    std::vector<std::pair<const Finding*, const AssetReport*>> findings;
    for (const AssetReport& asset : report.assets)
        for (const Finding& finding : asset.findings) findings.emplace_back(&finding, &asset);
    writer.list("findings", findings.size(),
                [&](std::size_t i) { return finding_json(*findings[i].first, *findings[i].second); });
    writer.list("assets", report.assets.size(), [&](std::size_t i) { return asset_json(report.assets[i]); });
}

void write_check_json(const Report& report, std::ostream& out) {
    write_document(out, [&](JsonWriter& writer) { write_check_members(writer, report); });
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

}  // namespace drawcost::inline writers
