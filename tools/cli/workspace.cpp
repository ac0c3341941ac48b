#include "tools/cli/workspace.h"

#include <fmt/core.h>

#include "base/files/path.h"
#include "project/files/project_tree.h"

namespace drawcost::inline cli {

const Workspace& Workspaces::of(const std::string& file) {
    const Workspace*& known = by_folder_[absolute_path(file + "/..")];
    if (known == nullptr) {
        const std::string config = ConfigFile::nearest(file, FileSource()).path;
        const std::string key = config.empty() ? "" : absolute_path(config);
        known = &by_config_.try_emplace(key, *session_, file, FileSource(), overrides_).first->second;
    }
    return *known;
}

const Workspace& Workspaces::shared_by(const std::vector<std::string>& files) {
    const auto name = [](const Workspace& workspace) {
        return workspace.file().path.empty() ? "the built-in tiers" : workspace.file().path;
    };
    const Workspace& first = of(files.at(0));
    for (const std::string& file : files)
        if (&of(file) != &first)
            throw InputError({file}, fmt::format("is held to {}, and {} to {}; run once for each project",
                                                 name(of(file)), files.front(), name(first)));
    return first;
}

}  // namespace drawcost::inline cli
