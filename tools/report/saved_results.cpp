#include "tools/report/saved_results.h"

#include <fmt/core.h>

#include <algorithm>

#include "estimator/import/model/json_document.h"

namespace drawcost {
namespace {

std::string text_of(const JsonValue& value) {
    if (!value) value.fail("is missing");
    return std::string(value.text());
}

int small_count(const JsonValue& value) { return static_cast<int>(std::min<std::uint64_t>(value.count(0), 1 << 30)); }

/// Some are printed as counts.
double cost_of(const JsonValue& value) {
    if (value.number() < 0 || value.number() > 1e19) value.fail("should be from 0 to 1e19");
    return value.number();
}
std::optional<double> cost_if_any(const JsonValue& value) {
    return value ? std::optional(cost_of(value)) : std::nullopt;
}

SourceLocation place_of(const JsonValue& entry) {
    return {std::string(entry["file"].text()), small_count(entry["line"])};
}

template <class Enum, class Names, class NameOf = std::identity>
Enum named(const JsonValue& value, const Names& names, NameOf name_of_entry = {}) {
    const auto found = std::ranges::find(names, value.text(), name_of_entry);
    if (found == names.end()) value.fail("is not a name that drawcost knows");
    return static_cast<Enum>(found - names.begin());
}

CostRow read_row(const JsonValue& json) {
    CostRow row{text_of(json["item"]), text_of(json["tier"]), text_of(json["device"]),
                std::string(json["note"].text())};
    for (const JsonValue& member : json.members()) {
        const auto* const found = std::ranges::find(measures, member.key(), &MeasureInfo::name);
        if (found != measures.end())
            row.figures.push_back({static_cast<Measure>(found - measures.begin()), cost_of(member),
                                   cost_if_any(json["budgets"][member.key()])});
    }
    return row;
}

/// What a baseline and a saved report have in common.
AssetReport read_costs(const JsonValue& json) {
    AssetReport asset{.provenance = {text_of(json["content"]), text_of(json["settings"]), text_of(json["model"])}};
    for (const JsonValue& row : json["costs"].items()) asset.costs.push_back(read_row(row));
    return asset;
}

Finding read_identity(const JsonValue& json) {
    return {.rule = text_of(json["rule"]),
            .subject = text_of(json["subject"]),
            .tier = text_of(json["tier"]),
            .value = json["value"].number()};
}

AssetReport read_asset(const JsonValue& json) {
    AssetReport asset = read_costs(json);
    asset.file = text_of(json["file"]);
    asset.kind = named<AssetKind>(json["kind"], asset_kind_names);
    asset.accepted_findings = small_count(json["accepted_findings"]);
    asset.fixed_findings = small_count(json["fixed_findings"]);
    for (const JsonValue& fault : json["faults"].items())
        asset.faults.push_back({place_of(fault), text_of(fault["reason"])});
    for (const JsonValue& guess : json["assumptions"].items())
        asset.assumptions.push_back({text_of(guess["kind"]), text_of(guess["message"]), place_of(guess)});
    for (const JsonValue& change : json["changes"].items())
        asset.changes.push_back({text_of(change["item"]), text_of(change["tier"]), text_of(change["device"]),
                                 named<Measure>(change["measure"], measures, &MeasureInfo::name),
                                 cost_if_any(change["before"]), cost_if_any(change["after"]),
                                 named<Origin>(change["origin"], origin_names)});
    return asset;
}

TargetSummary read_target(const JsonValue& json) {
    return {text_of(json["tier"]),
            text_of(json["device"]),
            text_of(json["gpu"]),
            {small_count(json["width"]), small_count(json["height"])},
            json["fps"].number(),
            {json["frame_clocks"].number()},
            {json["frame_bytes"].count()},
            json["frame_triangles"].number(),
            {json["pixel_cycles"].number()},
            {json["vertex_cycles"].number()}};
}

}  // namespace

Report read_saved_report(const FileData& file) {
    const JsonDocument document(file.path, file.text(), true);
    const JsonValue root = document.root();
    if (!root.is_object() || !root["shards"] || !root["findings"].is_array() || root["schema"].count(0) != 1)
        throw InputError({file.path}, "is not what 'drawcost check --format json' writes");
    Report report{
        text_of(root["version"]), text_of(root["model"]), {small_count(root["shard"]), small_count(root["shards"])}};
    if (report.shard.count > 1) report.shard.run = text_of(root["run"]);
    for (const JsonValue& target : root["targets"].items()) report.targets.push_back(read_target(target));
    std::map<std::string, std::size_t> by_file;
    for (const JsonValue& asset : root["assets"].items()) {
        report.assets.push_back(read_asset(asset));
        by_file[report.assets.back().file + std::string(asset["kind"].text())] = report.assets.size() - 1;
    }
    for (const JsonValue& json : root["findings"].items()) {
        Finding finding = read_identity(json);
        finding.severity = named<Severity>(json["severity"], severity_names);
        finding.where = place_of(json);
        finding.device = text_of(json["device"]);
        finding.limit = json["limit"].number();
        finding.message = text_of(json["message"]);
        finding.fix = text_of(json["fix"]);
        const auto owner = by_file.find(text_of(json["asset"]) + text_of(json["kind"]));
        if (owner == by_file.end()) json["asset"].fail("is not among the assets");
        report.assets[owner->second].findings.push_back(std::move(finding));
    }
    return report;
}

Baseline read_baseline(const FileData& file) {
    const JsonDocument document(file.path, file.text(), true);
    const JsonValue root = document.root();
    if (!root.is_object() || !root["format"] || !root["assets"].is_object())
        throw InputError({file.path}, "is not a baseline; 'drawcost check --update-baseline' writes one");
    if (root["format"].count() > baseline_format)
        root["format"].fail(fmt::format("is {}, and this drawcost reads up to {}; upgrade it", root["format"].count(),
                                        baseline_format));
    Baseline baseline;
    for (const JsonValue& json : root["assets"].members()) {
        AssetReport& asset = baseline.assets[std::string(json.key())] = read_costs(json);
        for (const JsonValue& finding : json["findings"].items()) asset.findings.push_back(read_identity(finding));
    }
    return baseline;
}

}  // namespace drawcost
