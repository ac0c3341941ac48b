#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "project/files/recorder.h"

namespace drawcost::inline projects {

/// Files and folders that changed, under every name that links give them.
class ChangeSet {
public:
    ChangeSet(std::span<const std::string> paths, const Snapshot& files);

    /// Whether it is one of them or lies in one, in any letter case.
    [[nodiscard]] bool holds(const std::string& path) const;
    /// An importer that asks about none of them gives the same result before and after the change.
    [[nodiscard]] bool affects(std::span<const Dependency> dependencies) const;
    /// Each as `key_of` gives it: absolute, and in lower case.
    [[nodiscard]] const std::set<std::string, std::less<>>& paths() const { return paths_; }
    /// As they were given.
    [[nodiscard]] const std::vector<std::string>& spellings() const { return spellings_; }
    [[nodiscard]] std::string key_of(const std::string& path) const;
    /// Whether one may be a folder or a link to one, which stands for files of any name.
    [[nodiscard]] bool has_folder() const { return has_folder_; }

private:
    bool has_folder_ = false;
    std::string working_folder_;
    std::vector<std::string> spellings_;
    std::set<std::string, std::less<>> paths_;
};

}  // namespace drawcost::inline projects
