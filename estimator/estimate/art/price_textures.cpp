#include "estimator/estimate/art/price_textures.h"

#include <set>

#include "base/files/disk.h"
#include "base/process/parallel.h"
#include "estimator/asset/image/filter_cost.h"
#include "estimator/estimate/art/engine_files.h"
#include "estimator/estimate/art/mesh_files.h"
#include "estimator/estimate/art/texture_files.h"
#include "models/catalog/gpu.h"

namespace drawcost::inline estimates {
namespace {

SamplingCost sampling_cost(const TextureLayout& layout, int anisotropy, const Gpu& gpu) {
    const Cycles tap{tap_cost(layout, gpu.pipeline.filter) / gpu.core.samples_per_clock};
    const Cycles trilinear = tap * (layout.levels > 1 ? 2 : 1);
    return {&gpu, tap, trilinear, trilinear * std::min(anisotropy, gpu.pipeline.filter.max_anisotropy)};
}

void price(PricedTexture& texture, const FileData& data, const std::string& owner, const TextureJob& job) {
    const int anisotropy = texture.info.import ? texture.info.import->anisotropy : 1;
    for (const TextureTier& tier : job.tiers) {
        ShippedTexture shipped{tier.name, shipped_texture(texture.info, texture.use, tier.settings_for(owner))};
        for (const Gpu* gpu : tier.gpus) shipped.sampling.push_back(sampling_cost(shipped.layout, anisotropy, *gpu));
        texture.tiers.push_back(std::move(shipped));
    }
    if (texture.info.layout.format.codec == Codec::basis)
        texture.assumptions.push_back(
            {"basis-target", "Basis textures count as transcoded to ETC2 (ETC1S) or to ASTC 4x4 (UASTC)"});
    if (!job.read_pixels || data.bytes.empty()) return;
    try {
        texture.pixels = read_pixel_facts(data);
    } catch (const InputError& error) {
        texture.error = error;
    }
}

std::vector<PricedTexture> price_file(const std::string& path, const TextureJob& job, const FileSource& files) {
    try {
        if (is_model_file(path) || holds_unity_objects(path, files)) {
            const Scene scene = read_scene(path, files);
            std::vector<PricedTexture> textures(scene.images.size());
            parallel_for(textures.size(),
                         [&](std::size_t index) { textures[index] = price_image(scene.images[index], path, job); });
            for (const InputError& error : scene.unread_images)
                textures.push_back({.file = path, .identity = path, .error = error});
            return textures;
        }
        TextureFile file = read_texture(path, files);
        PricedTexture texture{.file = path,
                              .identity = canonical_path(path),
                              .info = std::move(file.info),
                              .use = file.use,
                              .assumptions = std::move(file.assumptions)};
        if (const std::optional<TextureUse> use = job.use_of ? job.use_of(path) : std::nullopt) {
            texture.use = *use;
            std::erase_if(texture.assumptions, [](const Assumption& guess) { return guess.kind == "texture-use"; });
        }
        price(texture, file.data, path, job);
        return {std::move(texture)};
    } catch (const InputError& error) {
        return {{.file = path, .identity = path, .error = error}};
    }
}

}  // namespace

PricedTexture price_image(const Image& image, const std::string& model, const TextureJob& job) {
    PricedTexture texture{.file = image.name,
                          .identity = canonical_path(image.name),
                          .error = image.error,
                          .info = image.info,
                          .use = image.use};
    if (auto assumption = header_only_assumption(image.name, image.info)) texture.assumptions.push_back(*assumption);
    if (!image.error) price(texture, image.data, model, job);
    return texture;
}

std::vector<PricedTexture> price_texture_files(const std::vector<std::string>& paths, const TextureJob& job,
                                               const FileSource& files, const Progress& progress) {
    std::vector<std::vector<PricedTexture>> by_path(paths.size());
    parallel_for_with_progress(paths.size(), progress,
                               [&](std::size_t index) { by_path[index] = price_file(paths[index], job, files); });
    std::vector<PricedTexture> textures;
    std::set<std::string> listed;
    for (std::size_t index = 0; index < paths.size(); ++index)
        for (PricedTexture& texture : by_path[index])
            if (listed.insert(texture.identity).second || texture.file == paths[index] || texture.error)
                textures.push_back(std::move(texture));
    return textures;
}

TextureTotals total_of(std::span<const PricedTexture> textures, const TextureJob& job) {
    TextureTotals totals;
    for (const TextureTier& tier : job.tiers) totals.tiers.emplace_back(tier.name, Bytes{});
    std::set<std::string_view> counted;
    for (const PricedTexture& texture : textures) {
        if (texture.error || !counted.insert(texture.identity).second) continue;
        ++totals.count;
        totals.file_bytes += texture.info.file_bytes;
        totals.gpu_bytes += texture.info.layout.gpu_bytes();
        for (std::size_t tier = 0; tier < texture.tiers.size(); ++tier)
            totals.tiers[tier].second += texture.tiers[tier].layout.gpu_bytes();
    }
    return totals;
}

}  // namespace drawcost::inline estimates
