#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/files/file_source.h"
#include "project/config/project.h"
#include "tools/cli/command.h"

namespace drawcost::inline cli {

/// The project that a command works in: the nearest drawcost.toml, or else the built-in tiers.
class Workspace : public Project {
public:
    /// `start` is the file or folder to search upwards from; empty for the working folder.
    Workspace(const Session& session, const std::string& start, const FileSource& files = FileSource(),
              const DeviceOverrides& overrides = {})
        : Project(ConfigFile::nearest(start, files), session.model_folders, overrides) {}
};

/// Gives each file the project that it lies in. Not for several threads.
class Workspaces {
public:
    explicit Workspaces(const Session& session, const DeviceOverrides& overrides = {})
        : session_(&session), overrides_(overrides) {}

    [[nodiscard]] const Workspace& of(const std::string& file);
    /// For files whose results are added up or compared. Throws InputError when they lie in different projects.
    [[nodiscard]] const Workspace& shared_by(const std::vector<std::string>& files);

private:
    const Session* session_;
    DeviceOverrides overrides_;
    std::map<std::string, Workspace> by_config_;
    std::map<std::string, const Workspace*> by_folder_;
};

}  // namespace drawcost::inline cli
