#include "project/files/boundary.h"

#include <algorithm>
#include <filesystem>

#include "base/files/disk.h"
#include "base/files/file_source.h"
#include "base/files/path.h"
#include "base/text/names.h"
#include "project/config/config.h"

namespace drawcost::inline projects {
namespace {

namespace fs = std::filesystem;

/// The innermost repository and the outermost project on the way to `folder`. A link within either ends the way.
std::vector<std::string> marked_folders(const std::string& folder) {
    std::string repository;
    std::string project;
    std::vector<std::string> way{folder};
    while (!is_root_folder(way.front())) way.insert(way.begin(), folder_of(way.front()));
    for (const std::string& at : way) {
        if (!(repository.empty() && project.empty()) && is_link(at)) break;
        if (FileSource().exists(in_folder(at, ".git"))) repository = at;
        if (project.empty() && FileSource().exists(in_folder(at, config_file_name))) project = at;
    }
    std::vector<std::string> folders{repository, project};
    std::erase(folders, "");
    return folders;
}

}  // namespace

Boundary Boundary::around(const std::vector<std::string>& paths) {
    Boundary boundary;
    std::set<std::string> seen;
    for (const std::string& path : paths.empty() ? std::vector<std::string>{"."} : paths) {
        const std::string start = absolute_path(is_folder(path) ? path : path + "/..");
        if (!seen.insert(start).second) continue;
        std::vector<std::string> projects = marked_folders(start);
        if (projects.empty()) {
            const std::string working = absolute_path(".");
            const bool is_below = !is_absolute_path(path) && !is_root_folder(working) && lies_in(start, working);
            projects.push_back(is_below ? working : start);
        }
        boundary.projects_.insert(projects.begin(), projects.end());
    }
    for (const std::string& project : boundary.projects_) boundary.allow(project);
    return boundary;
}

void Boundary::allow(const std::string& folder) { roots_.insert(absolute_path(canonical_path(folder))); }

void Boundary::allow_named(const std::string& path) {
    if (!is_in_project(path)) allow(path);
}

bool Boundary::is_in_project(const std::string& path) const {
    const std::string whole = absolute_path(path);
    return std::ranges::any_of(projects_, [&](const std::string& project) { return lies_in(whole, project); });
}

void Boundary::require(const std::string& path, const std::string& name) const {
    if (roots_.empty()) return;
    // Links can make a path that opens, and yet is too long to resolve.
    std::error_code error;
    const std::string real = fs::weakly_canonical(fs::absolute(path.empty() ? "." : path), error).generic_string();
    if (error) throw InputError({name}, "cannot be read: " + error.message());
    const auto root = std::ranges::find_if(roots_, [&](const std::string& folder) { return lies_in(real, folder); });
    if (root == roots_.end())
        throw InputError({name}, "lies outside the project, and was not opened; --allow-folder lets a folder in");
    // Forges leave their tokens there.
    if (std::ranges::count(split(lower_case(real.substr(root->size())), '/'), ".git") > 0)
        throw InputError({name}, "lies in git's own folder, and was not opened");
}

std::string Boundary::text() const {
    std::string text;
    for (const std::string& root : roots_) text.append(root).append("\n");
    return text;
}

}  // namespace drawcost::inline projects
