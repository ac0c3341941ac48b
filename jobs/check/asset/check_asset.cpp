#include "jobs/check/asset/check_asset.h"

#include <cmath>

#include "estimator/estimate/art/engine_files.h"
#include "estimator/estimate/art/mesh_files.h"
#include "estimator/estimate/art/texture_files.h"
#include "estimator/estimate/frame/frame_files.h"
#include "estimator/estimate/shader/shader_files.h"

namespace drawcost::inline jobs {

std::optional<AssetKind> kind_of(const std::string& path) {
    if (is_texture_file(path)) return AssetKind::texture;
    if (is_shader_path(path)) return AssetKind::shader;
    if (is_model_file(path)) return AssetKind::model;
    if (is_frame_file(path)) return AssetKind::frame;
    return std::nullopt;
}

bool is_import_file(const std::string& path) { return path.ends_with(".meta") || path.ends_with(".import"); }

void AssetCheck::add_costs(const std::string& item, const Target& target, std::string_view note,
                           std::initializer_list<Figure> figures) {
    report.costs.push_back({item, target.tier.name, target.device.name, std::string(note), figures});
    for (Figure& figure : report.costs.back().figures) {
        figure.value = rounded_figure(figure.value);
        if (figure.budget && std::isinf(*figure.budget)) figure.budget.reset();
        if (figure.budget) figure.budget = rounded_figure(*figure.budget);
    }
}

void AssetCheck::add_texture_costs(const std::string& item, const Target& target, const TextureLayout& shipped) {
    add_costs(item, target, shipped.format.name,
              {{Measure::width, static_cast<double>(shipped.width)},
               {Measure::height, static_cast<double>(shipped.height)},
               {Measure::levels, static_cast<double>(shipped.levels)},
               {Measure::texture_bytes, shipped.gpu_bytes().real()}});
}

void AssetCheck::assume(std::span<const Assumption> assumptions) {
    for (const Assumption& assumption : assumptions) note_once(report.assumptions, assumption);
}

AssetReport check_asset(const std::string& file, AssetKind kind, std::span<const TierSettings> tiers,
                        const Recorder& files, bool in_frame) {
    constexpr std::array by_kind{check_shader, check_model, check_texture, check_frame};
    AssetCheck check{tiers,
                     files,
                     in_frame,
                     Judge(file, is_bundle_file(file, files) ? Engine::unity : project_around(file, files).engine),
                     {.file = file, .kind = kind}};
    try {
        (kind != AssetKind::frame && is_project_resource(file, files)
             ? check_resource
             : by_kind.at(static_cast<std::size_t>(kind)))(check);
    } catch (const InputError& error) {
        const SourceLocation where = error.where().file.empty() ? SourceLocation{file} : error.where();
        if (error.kind() == ErrorKind::unsupported)
            check.report.unpriced = where.file == file ? error.reason() : error.what();
        else
            check.report.faults.push_back({where, error.reason()});
    } catch (const std::exception& error) {
        check.report.faults.push_back({{file}, error.what()});
    }
    check.report.findings = check.judge.findings();
    check.report.silenced_rules = check.judge.silenced_rules();
    return std::move(check.report);
}

}  // namespace drawcost::inline jobs
