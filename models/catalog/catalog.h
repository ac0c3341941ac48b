#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/toml_value.h"
#include "models/catalog/device_overrides.h"

namespace drawcost::inline models {

struct Device;
struct Gpu;

/// The GPUs and devices that drawcost knows: the built-in files, under those of the user's folders.
/// A model is parsed when it is first asked for, and lives as long as the catalog. Safe to share between threads.
class Catalog {
public:
    /// Each folder may hold `gpus/`, `devices/`, `families/`, `pipelines/` and `platforms/`. An earlier folder wins.
    /// `overrides` apply to every device.
    explicit Catalog(const std::vector<std::string>& user_folders = {}, const DeviceOverrides& overrides = {});
    ~Catalog();

    /// Names match in any letter case. An unknown one is an InputError at `where`, with the nearest name.
    [[nodiscard]] const Gpu& gpu(std::string_view name, const SourceLocation& where = {}) const;
    [[nodiscard]] const Device& device(std::string_view name, const SourceLocation& where = {}) const;

    [[nodiscard]] std::vector<const Device*> devices_with(const Gpu& gpu) const;

    [[nodiscard]] std::vector<std::string> gpu_names() const { return names_in("gpus"); }
    [[nodiscard]] std::vector<std::string> device_names() const { return names_in("devices"); }
    /// The user's model files, which a cached result depends on.
    [[nodiscard]] std::vector<std::string> user_files() const;

private:
    struct File {
        std::string path;
        std::string_view built_in_text;  ///< Empty for a user's file.
    };

    [[nodiscard]] std::vector<std::string> names_in(const std::string& kind) const;
    void add_layers(const std::string& kind, const std::string& name, const SourceLocation& where,
                    std::vector<TomlValue>& layers) const;

    /// By kind, then name. Files of one name stack, so that an override needs only the keys that it changes.
    std::map<std::string, std::map<std::string, std::vector<File>>> files_;
    DeviceOverrides overrides_;
    mutable std::recursive_mutex mutex_;
    mutable std::map<std::string, std::unique_ptr<Gpu>> gpus_;
    mutable std::map<std::string, std::unique_ptr<Device>> devices_;
};

}  // namespace drawcost::inline models
