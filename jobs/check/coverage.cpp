#include "jobs/check/coverage.h"

#include <map>

#include "estimator/estimate/art/engine_files.h"
#include "estimator/estimate/art/mesh_files.h"
#include "estimator/estimate/art/texture_files.h"
#include "estimator/estimate/shader/shader_files.h"
#include "estimator/import/capture/capture_files.h"
#include "jobs/check/asset/check_asset.h"
#include "project/files/unread_formats.h"

namespace drawcost::inline jobs {
namespace {

bool is_read_as(AssetKind kind, const std::string& path, const Snapshot& files) {
    if (kind == AssetKind::model) return !is_other_than_model(path, files);
    if (kind == AssetKind::frame) return !is_other_than_capture(path, files);
    if (kind != AssetKind::shader) return kind != AssetKind::other;
    // Asking git for each of a large repository's sources would take minutes.
    return !(is_source_code(path) && files.is_outside_checkout(path)) && is_shader_file(path, files);
}

}  // namespace

std::optional<AssetKind> kind_met_in_folder(const std::string& path) {
    if (const std::optional<AssetKind> kind = kind_of(path)) return kind;
    return may_be_unread_format(path) || may_be_bundle_file(path) ? std::optional(AssetKind::other) : std::nullopt;
}

std::optional<AssetKind> kind_by_content(const std::string& path, const Snapshot& files) {
    if (is_imported_svg(path, files)) return AssetKind::texture;
    if (is_bundle_file(path, files)) return AssetKind::model;
    if (const std::optional<AssetKind> kind = kind_of(path); kind && is_read_as(*kind, path, files)) return kind;
    return unread_format_of(path, files).empty() ? std::nullopt : std::optional(AssetKind::other);
}

std::optional<CheckedAsset> check_if_asset(const std::string& file, AssetKind kind, const ProjectCheck& checker,
                                           const Snapshot& files) {
    // A script's shader, and a shader that one of the project's frame files names, are no engine's to load.
    const bool is_engines = kind != AssetKind::frame && !is_source_code(file) && !is_built_file(file, files) &&
                            checker.frames_naming(file).empty();
    if (const Shipping shipping = is_engines ? use_of_file(file, files).shipping : Shipping::ships;
        shipping != Shipping::ships) {
        if (!kind_by_content(file, files)) return std::nullopt;
        const char* why = shipping == Shipping::unused
                              ? "no scene, resource, script or setting that the game loads names it"
                              : "the engine leaves it out of the game";
        return CheckedAsset{{.file = file, .kind = AssetKind::unused, .assumptions = {{"unused", why, {file}}}},
                            {{.path = file}}};
    }
    if (kind != AssetKind::frame && is_project_resource(file, files)) {
        CheckedAsset asset = checker.check(file, AssetKind::model);
        const bool holds_nothing =
            asset.report.costs.empty() && asset.report.faults.empty() && asset.report.unpriced.empty();
        return holds_nothing ? std::nullopt : std::optional(std::move(asset));
    }
    if (is_imported_svg(file, files)) return checker.check(file, AssetKind::texture);
    if (is_read_as(kind, file, files)) return checker.check(file, kind);
    const std::string_view reason = unread_format_of(file, files);
    if (reason.empty()) return std::nullopt;
    return CheckedAsset{{.file = file, .kind = AssetKind::other, .unpriced = std::string(reason)}, {{.path = file}}};
}

void add_coverage_findings(const Config& config, AssetReport& asset) {
    if (!asset.faults.empty()) return;
    if (!asset.unpriced.empty())
        add_gate_finding(unpriced_file_rule, {.value = 1, .message = asset.unpriced}, config, asset);
    if (asset.kind == AssetKind::frame) return;  // Its verdict says so.
    std::map<std::string, std::vector<const Assumption*>> by_kind;
    for (const Assumption& assumption : asset.assumptions)
        if (assumption.is_omission) by_kind[assumption.kind].push_back(&assumption);
    for (const auto& [kind, omissions] : by_kind) {
        std::string message;
        for (const Assumption* omission : omissions) message += (message.empty() ? "" : "; ") + omission->message;
        add_gate_finding(partly_priced_rule,
                         {.where = omissions.front()->where,
                          .subject = kind,
                          .value = static_cast<double>(omissions.size()),
                          .message = std::move(message)},
                         config, asset);
    }
}

}  // namespace drawcost::inline jobs
