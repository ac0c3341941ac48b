#include "tools/report/check/saved_results.h"

#include <algorithm>
#include <map>

#include "jobs/check/baseline/saved_costs.h"

namespace drawcost::inline writers {
namespace {

int small_count(const JsonValue& value) { return static_cast<int>(std::min<std::uint64_t>(value.count(0), 1 << 30)); }

SourceLocation place_of(const JsonValue& entry) {
    return {std::string(entry["file"].text()), small_count(entry["line"])};
}

template <class Enum, class Names, class NameOf = std::identity>
Enum named(const JsonValue& value, const Names& names, NameOf name_of_entry = {}) {
    const auto found = std::ranges::find(names, value.text(), name_of_entry);
    if (found == names.end()) value.fail("is not a name that drawcost knows");
    return static_cast<Enum>(found - names.begin());
}

AssetReport read_asset(const JsonValue& json) {
    AssetReport asset = read_costs(json);
    asset.file = text_of(json["file"]);
    asset.kind = named<AssetKind>(json["kind"], asset_kind_names);
    asset.unpriced = json["unpriced"].text();
    asset.moved_from = json["moved_from"].text();
    asset.accepted_findings = small_count(json["accepted_findings"]);
    asset.fixed_findings = small_count(json["fixed_findings"]);
    for (const JsonValue& fault : json["faults"].items())
        asset.faults.push_back({place_of(fault), text_of(fault["reason"])});
    for (const JsonValue& guess : json["assumptions"].items())
        asset.assumptions.push_back(
            {text_of(guess["kind"]), text_of(guess["message"]), place_of(guess), guess["omission"].flag()});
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

}  // namespace drawcost::inline writers
