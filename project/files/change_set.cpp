#include "project/files/change_set.h"

#include <algorithm>

#include "base/files/path.h"
#include "base/text/names.h"

namespace drawcost::inline projects {

ChangeSet::ChangeSet(std::span<const std::string> paths, const Snapshot& files)
    : working_folder_(absolute_path(".")), spellings_(paths.begin(), paths.end()) {
    for (const std::string& path : paths) {
        paths_.insert(key_of(path));
        has_folder_ = has_folder_ || files.is_folder(path) || (extension_of(path).empty() && !files.exists(path));
    }
    std::vector<std::pair<std::string, std::string>> links;
    for (const auto& [link, target] : files.links()) links.emplace_back(key_of(link), key_of(target));

    // A link to a folder above it gives a file names without end.
    constexpr int most_links_on_a_path = 4;
    std::set<std::string, std::less<>> newest = paths_;
    for (int round = 0; round < most_links_on_a_path && !newest.empty(); ++round) {
        std::set<std::string, std::less<>> aliases;
        for (const auto& [link, target] : links) {
            if (holds(target)) aliases.insert(link);
            const std::string inside = in_folder(target, "");
            for (auto at = newest.lower_bound(inside); at != newest.end() && at->starts_with(inside); ++at)
                aliases.insert(in_folder(link, at->substr(inside.size())));
        }
        std::erase_if(aliases, [&](const std::string& alias) { return !paths_.insert(alias).second; });
        newest = std::move(aliases);
    }
}

std::string ChangeSet::key_of(const std::string& path) const {
    return lower_case(absolute_path(path, working_folder_));
}

bool ChangeSet::holds(const std::string& path) const {
    const std::string key = key_of(path);
    for (std::string_view at = key; !at.empty(); at.remove_suffix(std::min(at.size(), last_part(at).size() + 1)))
        if (paths_.contains(at)) return true;
    return false;
}

bool ChangeSet::affects(std::span<const Dependency> dependencies) const {
    return std::ranges::any_of(dependencies, [this](const Dependency& dependency) {
        return dependency.question != Dependency::Question::project && holds(dependency.path);
    });
}

}  // namespace drawcost::inline projects
