#pragma once

#include <optional>
#include <string>
#include <vector>

#include "estimator/platform/file_source.h"
#include "models/catalog.h"
#include "rules/config.h"
#include "tools/cli/command.h"

namespace drawcost {

/// The project that a command works in: the nearest drawcost.toml, or else the built-in tiers.
/// Tiers are read when first asked for, so a fault in them does not stop a command that names its own GPUs.
class Workspace {
public:
    /// `start` is the file or folder to search upwards from; empty for the working folder.
    Workspace(const Session& session, const std::string& start, const FileSource& files = FileSource(),
              const DeviceOverrides& overrides = {});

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

}  // namespace drawcost
