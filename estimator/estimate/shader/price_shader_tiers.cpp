#include "estimator/estimate/shader/price_shader_tiers.h"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "base/process/progress.h"

namespace drawcost::inline estimates {
namespace {

/// Some tiers that get one result.
struct Outcome {
    ShaderTier tier;  ///< With the GPUs of all of them.
    std::vector<std::string> names;
    std::vector<PricedShaderFile> files;
};

auto inputs_of(const ShaderJob& job) {
    const ShaderImportOptions& o = job.import;
    return std::tie(o.include_folders, o.defines, o.stage, o.glsl_version, o.api, o.specialization, o.dialect,
                    o.prelude, o.entry_point, o.variants, o.platform, o.engine, job.pricing.assumed);
}

bool is_same_code(const PricedShaderFile& a, const PricedShaderFile& b) {
    if (a.error || b.error) return a.error && b.error && std::string_view(a.error->what()) == b.error->what();
    return std::ranges::equal(a.file.modules, b.file.modules, [](const ShaderModule& x, const ShaderModule& y) {
        return std::tie(x.spirv, x.specialization, x.uniform_defaults, x.api, x.keywords) ==
               std::tie(y.spirv, y.specialization, y.uniform_defaults, y.api, y.keywords);
    });
}

void absorb(Outcome& into, const Outcome& other) {
    into.names.insert(into.names.end(), other.names.begin(), other.names.end());
    for (std::size_t gpu = 0; gpu < other.tier.gpus.size(); ++gpu) {
        if (std::ranges::count(into.tier.gpus, other.tier.gpus[gpu]) > 0) continue;
        into.tier.gpus.push_back(other.tier.gpus[gpu]);
        for (std::size_t file = 0; file < other.files.size(); ++file)
            for (std::size_t module = 0; module < other.files[file].costs.size(); ++module)
                into.files[file].costs[module].push_back(other.files[file].costs[module][gpu]);
    }
}

template <class AreAlike>
void merge(std::vector<Outcome>& outcomes, AreAlike are_alike) {
    for (Outcome& outcome : std::exchange(outcomes, {})) {
        const auto like =
            std::ranges::find_if(outcomes, [&](const Outcome& known) { return are_alike(known, outcome); });
        if (like == outcomes.end())
            outcomes.push_back(std::move(outcome));
        else
            absorb(*like, outcome);
    }
}

std::vector<PricedShaderFile> price_together(const std::vector<std::string>& paths,
                                             const std::vector<ShaderTier>& tiers, bool one_program,
                                             const FileSource& files) {
    std::vector<Outcome> outcomes;
    outcomes.reserve(tiers.size());
    for (const ShaderTier& tier : tiers) outcomes.push_back({tier, {tier.name}});
    merge(outcomes, [](const Outcome& a, const Outcome& b) { return compile_alike(a.tier.job, b.tier.job); });
    for (auto& [tier, names, priced] : outcomes) {
        tier.job.one_program = one_program;
        tier.job.keeps_code = true;
        priced = price_shader_files(paths, tier.gpus, tier.job, files);
    }
    merge(outcomes, [](const Outcome& a, const Outcome& b) {
        return a.tier.job.pricing.assumed == b.tier.job.pricing.assumed &&
               std::ranges::equal(a.files, b.files, is_same_code);
    });

    std::vector<PricedShaderFile> results;
    for (Outcome& outcome : outcomes) {
        for (PricedShaderFile& file : outcome.files) {
            if (outcomes.size() > 1) file.tiers = outcome.names;
            file.forget_code();
            results.push_back(std::move(file));
        }
    }
    return results;
}

}  // namespace

bool compile_alike(const ShaderJob& a, const ShaderJob& b) { return inputs_of(a) == inputs_of(b); }

std::vector<PricedShaderFile> price_shader_tiers(
    const std::vector<std::string>& paths, const std::function<std::vector<ShaderTier>(const std::string&)>& tiers_of,
    bool one_program, const Progress& progress, const FileSource& files) {
    if (one_program) return price_together(paths, tiers_of(paths.front()), true, files);
    std::vector<std::vector<PricedShaderFile>> by_path(paths.size());
    parallel_for_with_progress(paths.size(), progress, [&](std::size_t i) {
        by_path[i] = price_together({paths[i]}, tiers_of(paths[i]), false, files);
    });
    std::vector<PricedShaderFile> results;
    for (std::vector<PricedShaderFile>& some : by_path) std::ranges::move(some, std::back_inserter(results));
    return results;
}

}  // namespace drawcost::inline estimates
