#include "rules/check/check_asset.h"

#include <cmath>

#include "estimator/frame_files.h"
#include "estimator/mesh_files.h"
#include "estimator/shader_files.h"
#include "estimator/texture_files.h"

namespace drawcost {

std::optional<AssetKind> kind_of(const std::string& path) {
    if (is_texture_file(path)) return AssetKind::texture;
    if (is_shader_file(path, FileSource())) return AssetKind::shader;
    if (is_model_file(path)) return AssetKind::model;
    if (is_frame_file(path)) return AssetKind::frame;
    return std::nullopt;
}

void AssetCheck::add_costs(const std::string& item, const Target& target, std::string_view note,
                           std::initializer_list<Figure> figures) {
    report.costs.push_back({item, target.tier.name, target.device.name, std::string(note), figures});
    for (Figure& figure : report.costs.back().figures) {
        figure.value = rounded_figure(figure.value);
        if (figure.budget && std::isinf(*figure.budget)) figure.budget.reset();
        if (figure.budget) figure.budget = rounded_figure(*figure.budget);
    }
}

void AssetCheck::assume(std::span<const Assumption> assumptions) {
    for (const Assumption& assumption : assumptions) note_once(report.assumptions, assumption);
}

AssetReport check_asset(const std::string& file, AssetKind kind, std::span<const TierSettings> tiers,
                        const Recorder& files, bool in_frame) {
    constexpr std::array by_kind{check_shader, check_model, check_texture, check_frame};
    AssetCheck check{tiers, files, in_frame, Judge(file), {.file = file, .kind = kind}};
    try {
        by_kind.at(static_cast<std::size_t>(kind))(check);
    } catch (const InputError& error) {
        check.report.faults.push_back(
            {error.where().file.empty() ? SourceLocation{file} : error.where(), error.reason()});
    } catch (const std::exception& error) {
        check.report.faults.push_back({{file}, error.what()});
    }
    check.report.findings = check.judge.findings();
    return std::move(check.report);
}

}  // namespace drawcost
