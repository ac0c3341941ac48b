#include "models/catalog/catalog.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "base/text/names.h"
#include "models/catalog/device.h"
#include "models/catalog/device_search.h"
#include "models/catalog/gpu.h"

namespace drawcost::inline models {
namespace {

/// Reads what all devices have, from layers that include the chip's.
Device device_from(Layers layers, const ModelFiles& files, const Catalog& catalog) {
    const TomlValue gpu = required("gpu", layers);
    const std::optional<TomlValue> chip = first_with("chip", layers);
    const TomlValue platform = first_with("platform", layers).value_or(TomlValue("platform", {}, std::string("phone")));
    files.add_layers("platforms", platform, layers);

    FactReader facts(std::move(layers), {"inherits", "title", "aliases", "chip", "gpu", "platform"});
    Device device = read_device(facts);
    device.gpu = &catalog.gpu(gpu.string(), gpu.where());
    device.chip = chip ? lower_case(chip->string()) : "";
    device.facts = facts.finish();
    return device;
}

}  // namespace

Catalog::Catalog(const std::vector<std::string>& user_folders, const DeviceOverrides& overrides)
    : files_(std::make_unique<ModelFiles>(user_folders)), overrides_(overrides) {}

Catalog::~Catalog() = default;

std::vector<std::string> Catalog::gpu_names() const { return files_->names("gpus"); }

std::vector<std::string> Catalog::device_names(std::string_view query) const {
    return query.empty() ? files_->names("devices") : search_names(*files_, "devices", query);
}

std::vector<std::string> Catalog::chip_names(std::string_view query) const {
    return query.empty() ? files_->names("chips") : search_names(*files_, "chips", query);
}

std::vector<std::string> Catalog::user_files() const { return files_->user_files(); }

const Gpu& Catalog::gpu(std::string_view name, const SourceLocation& where) const {
    const std::scoped_lock lock(mutex_);
    const std::string key = lower_case(name);
    if (const auto found = gpus_.find(key); found != gpus_.end()) return *found->second;

    Layers layers = files_->layers("gpus", name, where);
    Gpu gpu{.name = key,
            .title = own_label("title", layers, key),
            .checked_against = own_label("checked_against", layers, "nothing")};
    const TomlValue family = required("family", layers);
    const TomlValue pipeline = required("pipeline", layers);
    files_->add_layers("families", family, layers);
    files_->add_layers("pipelines", pipeline, layers);

    for (const TomlValue& layer : layers)
        if (const TomlValue* platform = layer.find("engine_platform"); platform != nullptr && gpu.platform.empty())
            gpu.platform = platform->string();

    FactReader facts(std::move(layers),
                     {"inherits", "title", "checked_against", "family", "pipeline", "engine_platform"});
    gpu.family = lower_case(family.string());
    gpu.core = read_shader_core(facts);
    gpu.pipeline = read_pipeline(facts);
    gpu.facts = facts.finish();
    return *(gpus_[key] = std::make_unique<Gpu>(std::move(gpu)));
}

bool Catalog::has_device(std::string_view name) const {
    const std::string key = lower_case(name);
    return files_->has("devices", key) || files_->has("chips", key) || files_->has("gpus", key);
}

const Device& Catalog::device(std::string_view name, const SourceLocation& where) const {
    const std::scoped_lock lock(mutex_);
    const std::string key = lower_case(name);
    if (const auto found = devices_.find(key); found != devices_.end()) return *found->second;
    if (has_device(key))
        return *(devices_[key] = std::make_shared<Device>(with_overrides(load_device(key), overrides_)));
    // Most market names are their own name with spaces, which saves reading every row.
    std::string own = key;
    std::ranges::replace(own, ' ', '-');
    if (!has_device(own)) own = name_on_the_market(*files_, name, where);
    return *(devices_[key] = devices_.at(device(own).name));
}

Device Catalog::load_device(const std::string& name) const {
    const bool is_product = files_->has("devices", name);
    if (!is_product && !files_->has("chips", name)) return stand_in_for(gpu(name));
    const std::string kind = is_product ? "devices" : "chips";
    Layers layers = layers_with_chip(*files_, kind, name);
    if (!is_product) layers.push_back(built_in_file("stand-in.toml"));
    Device device = device_from(std::move(layers), *files_, *this);

    const Layers own = files_->layers(kind, name);
    device.name = name;
    device.title = own_label("title", own, name);
    device.aliases = aliases_in(own);
    if (!is_product) {
        device.chip = name;
        device.stand_in = fmt::format("{} is a chip, so its screen is taken to be {}", name, to_text(device.screen));
    }
    return device;
}

const Device* Catalog::built_with(const Gpu& gpu, std::optional<int> cores) const {
    // Phones add nothing to their chips. Boards and cards name their GPU themselves.
    for (const std::string kind : {"chips", "devices"}) {
        std::vector<std::pair<int, std::string>> found;
        for (const std::string& name : kind == "chips" ? files_->names(kind) : files_->names_of_files(kind)) {
            Layers layers = layers_with_chip(*files_, kind, name);
            if (lower_case(required("gpu", layers).string()) != gpu.name) continue;
            const int own = FactReader(std::move(layers), {}).count("hardware.cores");
            found.emplace_back(cores ? std::abs(own - *cores) : -own, name);
        }
        if (!found.empty()) return &device(std::ranges::min(found).second);
    }
    return nullptr;
}

Device Catalog::stand_in_for(const Gpu& gpu) const {
    const Device* model = built_with(gpu, overrides_.cores);
    TomlValue bare = built_in_file("stand-in.toml");
    bare.merge({"", {}, TomlValue::Table{{{"gpu", {}, gpu.name}}}});
    Device device = model ? *model : device_from({bare}, *files_, *this);

    std::string missing;
    if (!overrides_.cores) missing += "cores, ";
    if (!overrides_.clock_mhz) missing += "clock, ";
    if (!overrides_.memory_gb_per_s) missing += "memory, ";
    device.stand_in = fmt::format("{} is only a GPU, so its {}cache, power and screen are {}", gpu.name, missing,
                                  model ? "those of " + model->name : "guessed");
    device.name = gpu.name;
    device.title = gpu.title;
    device.chip.clear();
    device.aliases.clear();
    // These follow from the cores, which may now be others.
    if (overrides_.cores) device.raster_engines = device.rops = 0;
    return device;
}

}  // namespace drawcost::inline models
