#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "project/config/project.h"
#include "project/files/snapshot.h"

namespace drawcost::inline projects {

struct ProjectFile {
    std::string path;
    const Project* project = nullptr;
    std::string_view why_unlisted;  ///< Set for a folder whose files could not be listed.
};

/// The files of one or more projects. Each file belongs to the nearest drawcost.toml at or above its folder.
class ProjectTree {
public:
    /// `model_folders` serve every project.
    ProjectTree(const Snapshot& files, std::vector<std::string> model_folders)
        : files_(&files), model_folders_(std::move(model_folders)) {}

    [[nodiscard]] const Snapshot& files() const { return *files_; }
    [[nodiscard]] const std::vector<std::string>& model_folders() const { return model_folders_; }
    /// For a file or a folder. Throws InputError when its drawcost.toml is at fault.
    [[nodiscard]] const Project& project_of(const std::string& path);

    /// Every file below `folder`, less what is hidden, what git ignores and what `exclude` names.
    /// Throws InputError for a folder that cannot be listed.
    [[nodiscard]] const std::vector<ProjectFile>& list(const std::string& folder);
    /// The folders and ignore files that the lists so far came from.
    [[nodiscard]] const std::set<std::string>& sources() const { return sources_; }
    /// Whether `exclude`, in the file's project or in one around it, leaves it out.
    [[nodiscard]] bool is_excluded(const std::string& file);

private:
    /// Patterns, and where in an absolute path their folder's name ends.
    struct Filter {
        PathPatterns patterns;
        std::size_t prefix = 0;
    };
    struct Filters {
        std::vector<Filter> ignored;  ///< From the outermost folder inwards.
        std::vector<Filter> excluded;
        std::string repository;          ///< Its top folder, absolute, or empty.
        bool in_ignored_folder = false;  ///< It is entered for the files that git tracks all the same.
    };

    [[nodiscard]] static bool drops(const std::vector<Filter>& filters, std::string_view absolute, bool is_folder);
    void read_ignore_file(const std::string& folder, const char* name, Filters& filters);
    [[nodiscard]] bool is_tracked(const std::string& absolute, const Filters& filters);
    void walk(const std::string& folder, const std::string& absolute, const Project* project, Filters filters,
              std::vector<ProjectFile>& found);

    const Snapshot* files_;
    std::vector<std::string> model_folders_;
    std::map<std::string, std::shared_ptr<const Project>> by_folder_;  ///< Absolute folders; "" for no file at all.
    std::map<std::string, std::vector<ProjectFile>> lists_;
    std::map<std::string, const Repository*> repositories_;
    std::set<std::string> sources_;
};

}  // namespace drawcost::inline projects
