#pragma once

// The library's front door for what textures cost as each tier ships them.

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/files/file_source.h"
#include "base/process/progress.h"
#include "estimator/asset/assumption.h"
#include "estimator/asset/image/texture_settings.h"

namespace drawcost::inline models {
struct Gpu;
}  // namespace drawcost::inline models

namespace drawcost::inline assets {
struct Image;
}  // namespace drawcost::inline assets

namespace drawcost::inline estimates {

struct TextureTier {
    std::string name;
    /// For a texture file, or for the textures of a model.
    std::function<TextureSettings(const std::string& file)> settings_for;
    std::vector<const Gpu*> gpus;
};

/// Of the texture unit of one core, for one sample.
struct SamplingCost {
    const Gpu* gpu = nullptr;
    Cycles bilinear;
    Cycles trilinear;    ///< The same as bilinear for a texture without mips.
    Cycles anisotropic;  ///< At worst, with the import file's anisotropy; the same as trilinear with none.
};

struct ShippedTexture {
    std::string tier;
    TextureLayout layout;
    std::vector<SamplingCost> sampling;
};

struct PricedTexture {
    std::string file;
    std::string identity;  ///< The same for every path to one file.
    std::optional<InputError> error;
    TextureInfo info;
    TextureUse use = TextureUse::color;
    std::optional<PixelFacts> pixels;
    std::vector<ShippedTexture> tiers;
    std::vector<Assumption> assumptions;
};

struct TextureJob {
    std::vector<TextureTier> tiers;
    /// What the project says that a texture file is for, in place of a guess. May be unset.
    std::function<std::optional<TextureUse>(const std::string& file)> use_of;
    bool read_pixels = false;
};

/// In the order of `paths`. A model stands for the textures that it uses, less those already listed.
[[nodiscard]] std::vector<PricedTexture> price_texture_files(const std::vector<std::string>& paths,
                                                             const TextureJob& job, const FileSource& files,
                                                             const Progress& progress = {});
[[nodiscard]] PricedTexture price_image(const Image& image, const std::string& model, const TextureJob& job);

struct TextureTotals {
    std::size_t count = 0;
    Bytes file_bytes;
    Bytes gpu_bytes;
    std::vector<std::pair<std::string, Bytes>> tiers;
};

/// Counts each texture once, and leaves out those that could not be read.
[[nodiscard]] TextureTotals total_of(std::span<const PricedTexture> textures, const TextureJob& job);

}  // namespace drawcost::inline estimates
