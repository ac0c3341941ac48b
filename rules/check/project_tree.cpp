#include "rules/check/project_tree.h"

#include <algorithm>
#include <filesystem>

#include "models/base/names.h"
#include "models/base/text.h"

namespace drawcost {

namespace fs = std::filesystem;

const Project& ProjectTree::project_of(const std::string& path) {
    const fs::path whole = absolute_path(path);
    fs::path folder = is_folder(path) ? whole : whole.parent_path();
    std::shared_ptr<const Project>& known = by_folder_[folder.generic_string()];
    if (known) return *known;
    ConfigFile file = ConfigFile::nearest(path, *files_);
    folder = file.path.empty() ? fs::path() : fs::path(absolute_path(file.path)).parent_path();
    std::shared_ptr<const Project>& owner = by_folder_[folder.generic_string()];
    if (!owner) {
        auto project = std::make_shared<const Project>(std::move(file), model_folders_);
        // The catalog reads these itself, when they are first needed.
        for (const std::string& model : project->catalog().user_files()) {
            files_->boundary().require(model);
            if (files_->tree().empty() && !files_->is_on_disk(model))
                throw InputError({model}, "differs from what is staged; stage it, or put the edit aside");
        }
        owner = std::move(project);
    }
    known = owner;
    return *known;
}

void ProjectTree::read_ignore_file(const std::string& folder, const char* name, Filters& filters) {
    const std::string path = in_folder(folder, name);
    // Nor does git follow a link here.
    if (std::error_code ignored; !FileSource().exists(path) || fs::is_symlink(path, ignored)) return;
    const FileData data = FileSource().load(path);
    std::string_view text = without_byte_order_mark(data.text());
    Filter& filter = filters.ignored.emplace_back(Filter{.prefix = in_folder(folder, "").size()});
    for (const std::string_view line : split(text, '\n')) filter.patterns.add(line);
}

void ProjectTree::walk(const std::string& folder, const std::string& absolute, const Project* project, Filters filters,
                       std::vector<ProjectFile>& found) {
    std::vector<std::pair<std::string, bool>> entries;
    std::error_code error;
    for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator(); at.increment(error)) {
        std::error_code broken_link;
        const bool is_subfolder = at->is_directory(broken_link);
        // A link can lead back up the tree.
        if (!is_subfolder || !at->is_symlink(broken_link))
            entries.emplace_back(at->path().filename().string(), is_subfolder);
    }
    if (error) throw InputError({folder}, "cannot be listed: " + error.message());
    std::ranges::sort(entries);

    read_ignore_file(absolute, ".gitignore", filters);
    if (project == nullptr || std::ranges::binary_search(entries, std::pair(std::string(config_file_name), false))) {
        project = &project_of(folder);
        const Config& config = project->config();
        if (!config.exclude.empty()) filters.excluded.push_back({config.exclude, in_folder(config.folder, "").size()});
    }
    for (const auto& [name, is_subfolder] : entries) {
        if (name.starts_with('.')) continue;
        const std::string whole = in_folder(absolute, name);
        const auto dropped_by = [&, as_folder = is_subfolder](const std::vector<Filter>& list) {
            bool dropped = false;
            for (const Filter& filter : list)
                dropped =
                    filter.patterns.verdict(std::string_view(whole).substr(filter.prefix), as_folder).value_or(dropped);
            return dropped;
        };
        if (dropped_by(filters.ignored) || dropped_by(filters.excluded)) continue;
        std::string path = folder == "." ? name : in_folder(folder, name);
        if (is_subfolder)
            walk(path, whole, project, filters, found);
        else
            found.push_back({std::move(path), project});
    }
}

std::vector<ProjectFile> ProjectTree::list(const std::string& folder) {
    files_->boundary().require(folder);
    const std::string absolute = absolute_path(folder);
    std::string top = repository_of(folder);
    if (top.empty()) top = project_of(folder).config().folder;
    Filters filters;
    if (lies_in(absolute, top)) {
        read_ignore_file(top, ".git/info/exclude", filters);
        for (const std::string_view step : split(std::string_view(absolute).substr(top.size()), '/')) {
            read_ignore_file(top, ".gitignore", filters);
            top = in_folder(top, step);
        }
    }
    std::vector<ProjectFile> found;
    walk(folder, absolute, nullptr, std::move(filters), found);
    return found;
}

bool ProjectTree::is_excluded(const std::string& file) {
    const Config& config = project_of(file).config();
    const std::string own = config.project_path(file);
    const std::vector<std::string_view> steps = split(own, '/');
    const auto is_hidden = [](std::string_view step) { return step.starts_with('.') && step != ".."; };
    if (config.exclude.covers(own) || std::ranges::any_of(steps, is_hidden)) return true;
    if (config.file.path.empty() || config.folder == fs::path(config.folder).root_path()) return false;
    const Config& outer = project_of(config.file.resolve("..")).config();
    return outer.exclude.covers(outer.project_path(file));
}

}  // namespace drawcost
