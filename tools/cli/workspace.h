#pragma once

#include "estimator/platform/file_source.h"
#include "rules/project.h"
#include "tools/cli/command.h"

namespace drawcost {

/// The project that a command works in: the nearest drawcost.toml, or else the built-in tiers.
class Workspace : public Project {
public:
    /// `start` is the file or folder to search upwards from; empty for the working folder.
    Workspace(const Session& session, const std::string& start, const FileSource& files = FileSource(),
              const DeviceOverrides& overrides = {})
        : Project(ConfigFile::nearest(start, files), session.model_folders, overrides) {}
};

}  // namespace drawcost
