#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/catalog/catalog.h"
#include "project/config/config.h"

namespace drawcost::inline projects {

/// A drawcost.toml, or the lack of one, with the models that it can name.
/// Tiers are read when first asked for, so a fault in them does not stop a command that names its own GPUs.
class Project {
public:
    /// `model_folders` come before the file's own.
    Project(ConfigFile file, const std::vector<std::string>& model_folders, const DeviceOverrides& overrides = {});

    [[nodiscard]] const Catalog& catalog() const { return catalog_; }
    [[nodiscard]] const ConfigFile& file() const { return file_; }
    [[nodiscard]] const Config& config() const;
    [[nodiscard]] const std::vector<Tier>& tiers() const { return config().tiers; }

    /// Each gives those named, or else the tiers', without repeats.
    [[nodiscard]] std::vector<Tier> tiers(const std::vector<std::string>& names) const;
    [[nodiscard]] std::vector<const Gpu*> gpus(const std::vector<std::string>& names) const;
    [[nodiscard]] std::vector<const Device*> devices(const std::vector<std::string>& names) const;

private:
    ConfigFile file_;
    Catalog catalog_;
    mutable std::optional<Config> config_;
};

}  // namespace drawcost::inline projects
