// What Unity built: each mesh, texture and shader variant of a bundle, as it ships.

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "estimator/estimate/art/engine_files.h"
#include "estimator/estimate/art/mesh_files.h"
#include "estimator/estimate/art/texture_files.h"
#include "jobs/check/asset/check_asset.h"
#include "rules/facts/texture_facts.h"

namespace drawcost::inline jobs {
namespace {

/// Names need not differ within a bundle.
class Items {
public:
    std::string name(std::string_view kind, std::string_view own) {
        const std::string item = fmt::format("{} '{}'", kind, own);
        const int count = ++counts_[item];
        return count == 1 ? item : fmt::format("{} #{}", item, count);
    }

private:
    std::map<std::string, int> counts_;
};

void check_image(const Image& image, const std::string& item, AssetCheck& check) {
    const TextureLayout& layout = image.info.layout;
    const TextureFacts facts{image.info, image.use, layout, [] { return std::optional<PixelFacts>(); }};
    for (const TierSettings& tier : check.tiers) {
        for (const Device* device : tier.tier->devices) {
            check.judge.run(&Rule::texture, facts, tier, *device, {item, item});
            check.add_texture_costs(item, tier.on(*device), layout);
        }
    }
}

}  // namespace

bool is_bundled_item(std::string_view item) { return item.starts_with("mesh '") || item.starts_with("texture '"); }

void check_bundle(AssetCheck& check) {
    const std::string& file = check.report.file;
    Scene all = read_scene(file, check.files);
    check.assume(all.assumptions);
    Items items;
    for (const Image& image : all.images)
        check_image(image,
                    items.name("texture", std::string_view(image.name).substr(image.name.find(':', file.size()) + 1)),
                    check);
    for (Mesh& mesh : all.meshes) {
        const std::string item = items.name("mesh", mesh.name);
        check_scene({.file = file,
                     .format = all.format,
                     .engine = all.engine,
                     .engine_makes_lods = true,
                     .meshes = {std::move(mesh)},
                     .placements = {{}},
                     .materials = all.materials},
                    item, check.tiers, check);
    }
    const bool has_art = !check.report.costs.empty();
    if (is_bundle_file(file, check.files)) check_shader(check);
    check.report.kind = has_art || check.report.costs.empty() ? AssetKind::model : AssetKind::shader;
}

}  // namespace drawcost::inline jobs
